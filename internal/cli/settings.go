package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"net/url"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"github.com/spf13/pflag"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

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

// settings are what flags, the environment and the config file come to, in that
// order of precedence.
type settings struct {
	config
	scope string
	home  string
	level slog.Level
	named memory.Caller // the tenant and user, before their defaults
}

func (s *settings) register(flags *pflag.FlagSet) {
	flags.String("scope", "", "scope to work in, such as repo/acme/api, or / for the whole team (default: this repository's)")
	flags.String("store", "", "SQLite file, postgres:// URL or inmem: (default: loam.db in $LOAM_HOME)")
	flags.String("server", "", "URL of a team server, in place of a store; the key goes in $LOAM_API_KEY")
	flags.String("tenant", "", `tenant, a wall that nothing crosses (default "default")`)
	flags.String("user", "", "user, who owns private memories (default: your login name)")
	flags.String("agent", "", `agent that writes and uses memories (default "cli")`)
	flags.String("session", "", "conversation, which owns working memories")
	flags.String("embedder", "", "none, a model's name or folder, or the URL of an OpenAI-compatible API (default: the model last pulled)")
	flags.String("log", "", `least level to log: debug, info, warn or error (default "warn")`)
}

func (s *settings) resolve(flags *pflag.FlagSet) error {
	var homeErr error
	if s.home, homeErr = home(); homeErr == nil {
		if err := s.load(s.file()); err != nil {
			return err
		}
		s.Store = cmp.Or(s.Store, filepath.Join(s.home, "loam.db"))
	}
	for name, value := range map[string]*string{
		"scope": &s.scope, "store": &s.Store, "server": &s.Server, "api_key": &s.APIKey,
		"tenant": &s.Tenant, "user": &s.User, "agent": &s.Agent, "session": &s.Session, "log": &s.Log, "capture": &s.Capture,
		"embedder": &s.Embedder, "embedder_model": &s.EmbedderModel, "embedder_api_key": &s.EmbedderAPIKey,
		"summariser": &s.Summariser, "summariser_model": &s.SummariserModel, "summariser_api_key": &s.SummariserAPIKey,
	} {
		*value = cmp.Or(env(name), *value)
		if flags.Changed(name) {
			*value = strings.TrimSpace(flags.Lookup(name).Value.String())
		}
	}
	// A store beats a server only from higher up.
	switch {
	case flags.Changed("store") && flags.Changed("server"):
		return usagef("give --store or --server, not both")
	case flags.Changed("store"), !flags.Changed("server") && env("store") != "" && env("server") == "":
		s.Server = ""
	}
	s.named = memory.Caller{Tenant: s.Tenant, User: s.User}
	if s.Tenant == "" && !flags.Changed("tenant") {
		s.Tenant = "default"
	}
	if s.User == "" && !flags.Changed("user") {
		s.User = login()
	}
	if s.level.UnmarshalText([]byte(cmp.Or(s.Log, "warn"))) != nil {
		return usagef("unknown log level %q; use debug, info, warn or error", s.Log)
	}
	if s.Store = expandHome(s.Store); s.Store == "" {
		return homeErr
	}
	return nil
}

func env(name string) string { return strings.TrimSpace(os.Getenv("LOAM_" + strings.ToUpper(name))) }

func (s *settings) file() string { return filepath.Join(s.home, "config.yaml") }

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

// decoded reads text that may start with a byte order mark, and so be UTF-16.
func decoded(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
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

// home returns the folder for the store, caches and config file.
func home() (string, error) {
	if dir := os.Getenv("LOAM_HOME"); dir != "" {
		return filepath.Abs(expandHome(dir))
	}
	data := os.Getenv("XDG_DATA_HOME")
	if runtime.GOOS == "windows" {
		data = os.Getenv("LOCALAPPDATA")
	}
	if !filepath.IsAbs(data) {
		dir, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("cannot find a folder for the store (%w); set LOAM_HOME", err)
		}
		if data = filepath.Join(dir, ".local", "share"); runtime.GOOS == "darwin" {
			data = filepath.Join(dir, "Library", "Application Support")
		}
	}
	return filepath.Join(data, "loam"), nil
}

// expandHome does for "~/" what a shell would have, had the path come through one.
func expandHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if dir, err := os.UserHomeDir(); err == nil {
			return filepath.Join(dir, rest)
		}
	}
	return path
}

func login() string {
	if u, err := user.Current(); err == nil && u.Username != "" {
		return u.Username[strings.LastIndexByte(u.Username, '\\')+1:]
	}
	return cmp.Or(os.Getenv("USER"), os.Getenv("USERNAME"), fmt.Sprint("uid", os.Getuid()))
}
