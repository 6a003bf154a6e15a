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

	"github.com/loam-memory/loam/internal/serve/signin"
	"github.com/loam-memory/loam/memory"
)

// config is what config.yaml may hold. It is read from Loam's own folder alone,
// so no file in a repository can choose a store, a server or a model.
type config struct {
	Store       string `yaml:"store"`
	Server      string `yaml:"server"`
	SyncServer  string `yaml:"sync_server"`
	APIKey      string `yaml:"api_key"`
	Tenant      string `yaml:"tenant"`
	User        string `yaml:"user"`
	Agent       string `yaml:"agent"`
	Session     string `yaml:"session"`
	Log         string `yaml:"log"`
	Capture     string `yaml:"capture"`
	Learn       string `yaml:"learn"`
	KeepSecrets bool   `yaml:"keep_secrets"`

	Embedder              string `yaml:"embedder"`
	EmbedderModel         string `yaml:"embedder_model"`
	EmbedderAPIKey        string `yaml:"embedder_api_key"`
	EmbedderQueryPrefix   string `yaml:"embedder_query_prefix"`
	EmbedderPassagePrefix string `yaml:"embedder_passage_prefix"`

	LLM              string `yaml:"llm"`
	LLMModel         string `yaml:"llm_model"`
	LLMAPIKey        string `yaml:"llm_api_key"`
	LLMApplyVerdicts string `yaml:"llm_apply_verdicts"`

	Summariser       string `yaml:"summariser"`
	SummariserModel  string `yaml:"summariser_model"`
	SummariserAPIKey string `yaml:"summariser_api_key"`

	Retention retentionConfig `yaml:"retention"`
	Lint      lintConfig      `yaml:"lint"`
	SignIn    *signin.Config  `yaml:"sign_in"`
}

// storeIsPath reports whether the store is named by a path, and not a URL.
func (c *config) storeIsPath() bool {
	return filepath.IsAbs(c.Store) || !strings.Contains(c.Store, ":")
}

// storeName returns the store as it may be shown.
func (c *config) storeName() string { return withoutCredentials(c.Store) }

// withoutCredentials drops the parts of a URL that can hold a password. It returns any other name unchanged.
func withoutCredentials(name string) string {
	scheme, _, isURL := strings.Cut(name, "://")
	if !isURL {
		return name
	}
	if u, err := url.Parse(name); err == nil {
		return scheme + "://" + u.Host + u.Path
	}
	return scheme + "://…"
}

// load reads a config file, if it exists. Relative paths in it are relative to its folder.
func (c *config) load(path string) error {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	data, err = io.ReadAll(decoded(bytes.NewReader(data)))
	if err != nil {
		return err
	}
	if err := c.parse(data); err != nil {
		return fmt.Errorf("%s: %s", path, yaml.FormatError(err, false, false))
	}
	c.Store = expandHome(c.Store)
	if c.Store != "" && c.storeIsPath() && !filepath.IsAbs(c.Store) {
		c.Store = filepath.Join(filepath.Dir(path), c.Store)
	}
	if strings.HasPrefix(c.Embedder, ".") {
		c.Embedder = filepath.Join(filepath.Dir(path), c.Embedder)
	}
	return nil
}

func (c *config) parse(data []byte) error {
	file, err := parser.ParseBytes(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), 0)
	if err != nil {
		return err
	}
	for _, doc := range file.Docs {
		if doc.Body == nil {
			continue
		}
		numbersToStrings(doc.Body)
		if err := yaml.NodeToValue(doc.Body, c, yaml.Strict()); err != nil {
			return err
		}
	}
	return nil
}

// rereadConfig returns the config file as it is now, without the flags and the environment.
func (s *settings) rereadConfig() (config, error) {
	var c config
	if s.home == "" {
		return c, nil
	}
	if err := c.load(s.configFile()); err != nil {
		return c, memory.Errorf(memory.ErrInvalid, "%w", err)
	}
	return c, nil
}

// numbersToStrings keeps numbers as they were typed, since the tag 007 and the scope 1.10 are names.
func numbersToStrings(body ast.Node) {
	for _, node := range ast.Filter(ast.MappingValueType, body) {
		pair := node.(*ast.MappingValueNode)
		switch pair.Value.Type() {
		case ast.IntegerType, ast.FloatType, ast.InfinityType, ast.NanType:
			pair.Value = ast.String(pair.Value.GetToken())
		default:
		}
	}
}
