package cli

import (
	"cmp"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/loam-memory/loam/client"
	"github.com/loam-memory/loam/internal/coding/workspace"

	"github.com/loam-memory/loam/memory"
)

// settings combine the flags, the environment and the config file, in that order of precedence.
type settings struct {
	config
	scope    string
	home     string // Loam's own folder, or "" if there is none
	logLevel slog.Level

	// explicitTenant and explicitUser are Tenant and User before the defaults were applied.
	explicitTenant string
	explicitUser   string

	// client is how a server is called, apart from the key. worksOffline lets a command go on with a
	// repository's usual scope if the server cannot be asked about it.
	client       client.Options
	worksOffline bool

	// syncs says that the command syncs a store with a server, so it may be given both.
	syncs bool

	flags *pflag.FlagSet
}

func addSettingFlags(flags *pflag.FlagSet) {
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

// learns reports whether facts are learned from captured and imported conversations.
func (s *settings) learns() bool { return workspace.IsOn(cmp.Or(s.Learn, "on")) }

// overridable returns the settings that a variable, or a flag of that name, can set.
func (s *settings) overridable() map[string]*string {
	return map[string]*string{
		"scope":              &s.scope,
		"store":              &s.Store,
		"server":             &s.Server,
		"api_key":            &s.APIKey,
		"tenant":             &s.Tenant,
		"user":               &s.User,
		"agent":              &s.Agent,
		"session":            &s.Session,
		"log":                &s.Log,
		"capture":            &s.Capture,
		"learn":              &s.Learn,
		"embedder":           &s.Embedder,
		"embedder_model":     &s.EmbedderModel,
		"embedder_api_key":   &s.EmbedderAPIKey,
		"llm":                &s.LLM,
		"llm_model":          &s.LLMModel,
		"llm_api_key":        &s.LLMAPIKey,
		"llm_apply_verdicts": &s.LLMApplyVerdicts,
		"summariser":         &s.Summariser,
		"summariser_model":   &s.SummariserModel,
		"summariser_api_key": &s.SummariserAPIKey,
	}
}

// resolve fills in the settings, once the flags have been parsed.
func (s *settings) resolve(flags *pflag.FlagSet) error {
	s.flags = flags
	var homeErr error
	s.home, homeErr = findHome()
	if homeErr == nil {
		if err := s.load(s.configFile()); err != nil {
			return err
		}
		s.Store = cmp.Or(s.Store, s.defaultStore())
	}
	savedStore := s.Store
	for name, value := range s.overridable() {
		*value = cmp.Or(env(name), *value)
		if s.flagGiven(name) {
			*value = strings.TrimSpace(flags.Lookup(name).Value.String())
		}
	}
	bothGiven := s.flagGiven("store") && s.flagGiven("server")
	if bothGiven && !s.syncs {
		return usagef("give --store or --server, not both")
	}
	if s.storeOutranksServer() && !bothGiven {
		s.Server = ""
	}
	if expandHome(s.Store) != savedStore { // only the saved store is the server's local copy
		s.SyncServer = ""
	}
	s.explicitTenant = s.Tenant
	s.explicitUser = s.User
	if s.Tenant == "" && !s.flagGiven("tenant") {
		s.Tenant = "default"
	}
	if s.User == "" && !s.flagGiven("user") {
		s.User = loginName()
	}
	if s.logLevel.UnmarshalText([]byte(cmp.Or(s.Log, "warn"))) != nil {
		return usagef("unknown log level %q; use debug, info, warn or error", s.Log)
	}
	if err := s.checkApplyVerdicts(); err != nil {
		return err
	}
	s.Store = expandHome(s.Store)
	if s.Store == "" {
		return homeErr
	}
	return nil
}

// flagGiven reports whether a flag was typed on the command line.
func (s *settings) flagGiven(name string) bool { return s.flags.Changed(name) }

// storeOutranksServer reports whether the store was set by a source of higher precedence than
// the server was. When one source sets both, the server is used.
func (s *settings) storeOutranksServer() bool {
	if s.flagGiven("store") {
		return true
	}
	return !s.flagGiven("server") && env("store") != "" && env("server") == ""
}

// env returns the variable of a setting: LOAM_API_KEY for "api_key".
func env(name string) string { return strings.TrimSpace(os.Getenv("LOAM_" + strings.ToUpper(name))) }

// caller returns who the command acts as.
func (s *settings) caller() memory.Caller {
	caller := memory.Caller{Tenant: s.Tenant, User: s.User, Agent: cmp.Or(s.Agent, "cli"), Session: s.Session, Zone: time.Local}
	if s.Server != "" {
		// The key says who is calling. A name is sent only if the user set it, so that the server can check it.
		caller.Tenant = s.explicitTenant
		caller.User = s.explicitUser
	}
	return caller
}

// cacheDir returns "" if there is no folder for Loam.
func (s *settings) cacheDir() string {
	if s.home == "" {
		return ""
	}
	return filepath.Join(s.home, "cache")
}

func (s *settings) configFile() string { return filepath.Join(s.home, "config.yaml") }

func (s *settings) defaultStore() string { return filepath.Join(s.home, "loam.db") }

func (s *settings) backupDir() string { return filepath.Join(s.home, "backups") }

// backendName returns the server or else the store, without any password.
func (s *settings) backendName() string { return cmp.Or(s.Server, s.storeName()) }

// absoluteBackendName is backendName with a store's path made absolute, so that two can be compared.
func (s *settings) absoluteBackendName() string {
	if abs, err := filepath.Abs(s.Store); err == nil && s.Server == "" && s.storeIsPath() {
		return abs
	}
	return s.backendName()
}
