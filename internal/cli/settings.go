package cli

import (
	"cmp"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/loam-memory/loam/memory"
)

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

// overridable returns the settings that a variable, or a flag of that name, can set.
func (s *settings) overridable() map[string]*string {
	return map[string]*string{
		"scope": &s.scope, "store": &s.Store, "server": &s.Server, "api_key": &s.APIKey,
		"tenant": &s.Tenant, "user": &s.User, "agent": &s.Agent, "session": &s.Session, "log": &s.Log, "capture": &s.Capture,
		"embedder": &s.Embedder, "embedder_model": &s.EmbedderModel, "embedder_api_key": &s.EmbedderAPIKey,
		"summariser": &s.Summariser, "summariser_model": &s.SummariserModel, "summariser_api_key": &s.SummariserAPIKey,
	}
}

func (s *settings) resolve(flags *pflag.FlagSet) error {
	var homeErr error
	if s.home, homeErr = home(); homeErr == nil {
		if err := s.load(s.file()); err != nil {
			return err
		}
		s.Store = cmp.Or(s.Store, filepath.Join(s.home, "loam.db"))
	}
	for name, value := range s.overridable() {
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

// cacheDir returns "" if there is no folder for Loam.
func (s *settings) cacheDir() string {
	if s.home == "" {
		return ""
	}
	return filepath.Join(s.home, "cache")
}

func (s *settings) file() string { return filepath.Join(s.home, "config.yaml") }

// where returns the server or else the store, as it may be shown.
func (s *settings) where() string {
	if abs, err := filepath.Abs(s.Store); err == nil && s.Server == "" && s.isPath() {
		return abs
	}
	return cmp.Or(s.Server, s.storeName())
}
