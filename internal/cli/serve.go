package cli

import (
	"cmp"
	"errors"
	"log/slog"
	"time"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam/internal/serve/server"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

func (a *app) serve() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve a store to a team, over HTTP and MCP",
		Long: `Serve a store over HTTP: a REST API under /v1, and MCP at /mcp. It applies the
retention rules daily, and lints weekly if that is configured.
Several servers can share a PostgreSQL store.

Until a key has been made, it listens on loopback only and needs none.`,
		Example: `  loam serve
  loam keys create --user ana --agent claude-code && loam serve --addr :7437`,
	}
	cfg, megabytes := server.Config{Version: version()}, 512
	flags := cmd.Flags()
	flags.StringVar(&cfg.Addr, "addr", "127.0.0.1:7437", "the `host:port` to listen on")
	flags.StringVar(&cfg.Certificate, "tls-cert", "", "PEM `file` of a certificate chain, to speak TLS")
	flags.StringVar(&cfg.PrivateKey, "tls-key", "", "PEM `file` of its private key")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	flags.Float64Var(&cfg.Rate, "rate", 500, "`requests` a second for each key, or 0 for no limit")
	intFlag(cmd, &megabytes, "index-memory", 1<<20, "`MiB` of indexes to keep in memory (default 512)")

	return a.command(cmd, 0, 0, func([]string) (err error) {
		if !(cfg.Rate >= 0) {
			return usagef("--rate cannot be negative")
		}
		s := &a.settings
		if s.Log == "" {
			s.level = slog.LevelInfo
		}
		cfg.Store, a.longRunning = s.Store, true
		if cfg.Engine, err = a.options(); err != nil {
			return err
		}
		if cfg.Summariser, err = s.newSummariser(); err != nil {
			return err
		}
		cfg.Engine.IndexMemory = int64(megabytes) << 20
		cfg.Engine.Logger = slog.New(slog.NewJSONHandler(a.err.w, &slog.HandlerOptions{Level: s.level}))
		cfg.Local = memory.Caller{Tenant: s.Tenant, User: s.User, Agent: cmp.Or(s.Agent, "http")}
		cfg.Retention = func() (policy.Retention, error) { return s.rules(time.Now()) }
		if _, err := cfg.Retention(); err != nil {
			return err
		}
		if opts, err := s.lintOptions(); err != nil {
			return err
		} else if len(opts.Targets) > 0 {
			cfg.Lint, cfg.LintSchedule = s.lintOptions, s.Lint.Schedule
		}
		node, err := server.Listen(a.ctx, cfg)
		if err != nil {
			return err
		}
		err = a.print(map[string]string{"url": node.URL()}, func() { a.out.printf("Serving %s at %s\n", inert(s.storeName()), node.URL()) })
		return errors.Join(err, node.Serve(a.ctx))
	})
}
