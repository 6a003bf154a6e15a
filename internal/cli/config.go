package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"

	"github.com/loam-memory/loam/memory"
)

// config is what config.yaml may hold. It is read from Loam's own folder alone,
// so no file in a repository can choose a store or server.
type config struct {
	Store       string `yaml:"store"`
	Server      string `yaml:"server"`
	APIKey      string `yaml:"api_key"`
	Tenant      string `yaml:"tenant"`
	User        string `yaml:"user"`
	Agent       string `yaml:"agent"`
	Session     string `yaml:"session"`
	Log         string `yaml:"log"`
	Capture     string `yaml:"capture"`
	KeepSecrets bool   `yaml:"keep_secrets"`

	Embedder              string `yaml:"embedder"`
	EmbedderModel         string `yaml:"embedder_model"`
	EmbedderAPIKey        string `yaml:"embedder_api_key"`
	EmbedderQueryPrefix   string `yaml:"embedder_query_prefix"`
	EmbedderPassagePrefix string `yaml:"embedder_passage_prefix"`

	Summariser       string `yaml:"summariser"`
	SummariserModel  string `yaml:"summariser_model"`
	SummariserAPIKey string `yaml:"summariser_api_key"`

	Retention retention  `yaml:"retention"`
	Lint      lintConfig `yaml:"lint"`
}

// isPath reports whether the store is named by a path, and not a URL.
func (c *config) isPath() bool { return filepath.IsAbs(c.Store) || !strings.Contains(c.Store, ":") }

// storeName returns the store as it may be shown: a URL can hold a password.
func (c *config) storeName() string {
	scheme, _, isURL := strings.Cut(c.Store, "://")
	if !isURL {
		return c.Store
	}
	if u, err := url.Parse(c.Store); err == nil {
		return scheme + "://" + u.Host + u.Path
	}
	return scheme + "://…"
}

func (c *config) load(path string) error {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		data, err = io.ReadAll(decoded(bytes.NewReader(data)))
	}
	if err != nil {
		return err
	}
	file, err := parser.ParseBytes(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), 0)
	for i := 0; err == nil && i < len(file.Docs); i++ {
		if body := file.Docs[i].Body; body != nil {
			keepSpelling(body)
			err = yaml.NodeToValue(body, c, yaml.Strict())
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %s", path, yaml.FormatError(err, false, false))
	}
	if c.Store = expandHome(c.Store); c.Store != "" && c.isPath() && !filepath.IsAbs(c.Store) {
		c.Store = filepath.Join(filepath.Dir(path), c.Store)
	}
	if strings.HasPrefix(c.Embedder, ".") {
		c.Embedder = filepath.Join(filepath.Dir(path), c.Embedder)
	}
	return nil
}

// reread returns the config file as it is now.
func (s *settings) reread() (c config, _ error) {
	if s.home == "" {
		return c, nil
	}
	if err := c.load(s.file()); err != nil {
		return c, memory.Errorf(memory.ErrInvalid, "%w", err)
	}
	return c, nil
}

// keepSpelling has numbers read as they were typed: a tag 007 or a scope 1.10 is a name.
func keepSpelling(body ast.Node) {
	for _, node := range ast.Filter(ast.MappingValueType, body) {
		pair := node.(*ast.MappingValueNode)
		switch pair.Value.Type() {
		case ast.IntegerType, ast.FloatType, ast.InfinityType, ast.NanType:
			pair.Value = ast.String(pair.Value.GetToken())
		default:
		}
	}
}
