package cli

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"math"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam/internal/serve/server"
	"github.com/loam-memory/loam/memory"
)

type serveOptions struct {
	addr           string
	tlsCert        string
	tlsKey         string
	rate           float64
	indexMemoryMiB int
}

func newServeCommand(g *globals) *cobra.Command {
	opts := serveOptions{indexMemoryMiB: 512}
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve a store to a team, over HTTP and MCP",
		Long: `Serve a store over HTTP: a REST API under /v1, and MCP at /mcp. It applies the
retention rules daily, and lints weekly if that is configured.
Several servers can share a PostgreSQL store.

With a sign_in section in config.yaml, people sign in through your identity provider.
Without one, and until a key has been made, it listens on loopback only and needs no key.`,
		Example: `  loam serve
  loam keys create --user ana --agent claude-code && loam serve --addr :7437`,
		RunE: g.withSettings(func(ctx context.Context, _ []string) error {
			return runServe(ctx, g.term, g.settings, opts)
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.addr, "addr", "127.0.0.1:7437", "the `host:port` to listen on")
	flags.StringVar(&opts.tlsCert, "tls-cert", "", "PEM `file` of a certificate chain, to speak TLS")
	flags.StringVar(&opts.tlsKey, "tls-key", "", "PEM `file` of its private key")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	flags.Float64Var(&opts.rate, "rate", 500, "`requests` a second for each key or person, or 0 for no limit")
	intFlag(cmd, &opts.indexMemoryMiB, "index-memory", 1<<20, "`MiB` of indexes to keep in memory (default 512)")
	return cmd
}

func runServe(ctx context.Context, term *terminal, s *settings, opts serveOptions) error {
	cfg, err := serverConfig(term, s, opts)
	if err != nil {
		return err
	}
	node, err := server.Listen(ctx, cfg)
	if err != nil {
		return err
	}
	err = term.print(map[string]string{"url": node.URL()}, func() {
		term.out.printf("Serving %s at %s\n", sanitise(s.storeName()), node.URL())
	})
	return errors.Join(err, node.Serve(ctx))
}

func serverConfig(term *terminal, s *settings, opts serveOptions) (cfg server.Config, err error) {
	if opts.rate < 0 || math.IsNaN(opts.rate) {
		return cfg, usagef("--rate cannot be negative")
	}
	cfg = server.Config{
		Version:     version(),
		Store:       s.Store,
		Addr:        opts.addr,
		Certificate: opts.tlsCert,
		PrivateKey:  opts.tlsKey,
		Rate:        opts.rate,
		Local:       memory.Caller{Tenant: s.Tenant, User: s.User, Agent: cmp.Or(s.Agent, "http")},
		Retention:   s.readRetention,
	}
	cfg.Engine, err = engineOptions(term, s, embedInBackground)
	if err != nil {
		return cfg, err
	}
	level := s.logLevel
	if s.Log == "" {
		level = slog.LevelInfo
	}
	cfg.Engine.Logger = slog.New(slog.NewJSONHandler(term.err.w, &slog.HandlerOptions{Level: level}))
	cfg.Engine.IndexMemory = int64(opts.indexMemoryMiB) << 20
	cfg.Summariser, err = s.newSummariser()
	if err != nil {
		return cfg, err
	}
	cfg.Issuer, err = s.newIssuer()
	if err != nil {
		return cfg, err
	}

	// The server reads these sections before each pass. Reading them now reports a mistake at once.
	if _, err := s.readRetention(); err != nil {
		return cfg, err
	}
	lint, err := s.readLintOptions()
	if err != nil {
		return cfg, err
	}
	if len(lint.Targets) > 0 {
		cfg.Lint = s.readLintOptions
		cfg.LintSchedule = s.Lint.Schedule
	}
	return cfg, nil
}
