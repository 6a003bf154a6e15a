package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam/internal/serve/keys"
	"github.com/loam-memory/loam/memory"
)

func newKeysCommand(g *globals) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "keys (create | list | revoke)",
		Short: "Make, list and revoke a server's API keys",
		Long:  "Make, list and revoke a server's API keys. Run it where the store can be opened.",
		RunE:  g.needsSubcommand("say what to do: create, list or revoke"),
	}
	cmd.AddCommand(newCreateKeyCommand(g), newListKeysCommand(g), newRevokeKeyCommand(g))
	return cmd
}

// withKeys calls work with the store's keys open.
func withKeys(g *globals, work func(ctx context.Context, ring *keys.Ring, args []string) error) runE {
	return g.withSettings(func(ctx context.Context, args []string) error {
		noteServerIgnored(g.term, g.settings)
		ring, err := keys.Open(ctx, g.settings.Store)
		if err != nil {
			return err
		}
		err = work(ctx, ring, args)
		return errors.Join(err, ring.Close())
	})
}

type createKeyOptions struct {
	role    memory.Role
	service bool
}

func newCreateKeyCommand(g *globals) *cobra.Command {
	opts := createKeyOptions{role: memory.Writer}
	cmd := &cobra.Command{
		Use:   "create",
		Short: "Make a key, and print it once",
		Long: `Make a key, and print it once: only its hash is stored.

It fixes --tenant, --agent and --user. Without --user it has no user, and so no
private memories. --scope confines it.`,
		Example: `  loam keys create --user ana --agent claude-code
  loam keys create --agent ci --role reader --scope repo/acme/api
  loam keys create --agent support-app --service`,
		RunE: withKeys(g, func(ctx context.Context, ring *keys.Ring, _ []string) error {
			return runCreateKey(ctx, g.term, g.settings, ring, opts)
		}),
	}
	roles := []memory.Role{memory.Reader, memory.Writer, memory.Admin}
	choiceFlag(cmd, "role", roles, "the `role`: reader, writer (the default) or admin", func(r memory.Role) { opts.role = r })
	cmd.Flags().BoolVar(&opts.service, "service", false, "let each request name its user, for an app with many")
	return cmd
}

func runCreateKey(ctx context.Context, term *terminal, s *settings, ring *keys.Ring, opts createKeyOptions) error {
	key := keys.Key{Tenant: s.Tenant, Agent: cmp.Or(s.Agent, "api"), Role: opts.role, Service: opts.service}
	// Only flags set the key's user and scope. Those in the environment belong to whoever runs this command.
	if s.flagGiven("user") {
		key.User = s.User
	}
	if s.flagGiven("scope") {
		if s.scope == "" {
			return usagef("--scope is empty; leave it out for a key that is not confined")
		}
		key.Scope = s.scope
	}
	key, token, err := ring.Create(ctx, key)
	if err != nil {
		return err
	}
	return term.print(map[string]string{"id": key.ID, "key": token}, func() {
		term.notef("made the %s key %s; it is shown only now. Set it as LOAM_API_KEY", key.Role, key.ID)
		term.out.printf("%s\n", token)
	})
}

func newListKeysCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "List the keys of every tenant",
		Example: "  loam keys list",
		RunE: withKeys(g, func(ctx context.Context, ring *keys.Ring, _ []string) error {
			return runListKeys(ctx, g.term, ring)
		}),
	}
}

func runListKeys(ctx context.Context, term *terminal, ring *keys.Ring) error {
	all, err := ring.List(ctx)
	if err != nil {
		return err
	}
	return term.print(map[string][]keys.Key{"keys": all}, func() { printKeys(term.out, all...) })
}

func newRevokeKeyCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:     "revoke ID",
		Short:   "End a key, on every node at once",
		Example: "  loam keys revoke 7hq2m4x9c1ab",
		Args:    argCount(1, 1),
		RunE: withKeys(g, func(ctx context.Context, ring *keys.Ring, args []string) error {
			return runRevokeKey(ctx, g.term, ring, args[0])
		}),
	}
}

func runRevokeKey(ctx context.Context, term *terminal, ring *keys.Ring, id string) error {
	key, err := ring.Revoke(ctx, id)
	if err != nil {
		return err
	}
	return term.print(key, func() { printKeys(term.out, key) })
}

func printKeys(p *printer, all ...keys.Key) {
	rows := [][]string{{"id", "tenant", "user", "agent", "role", "scope", "created", "revoked"}}
	for _, k := range all {
		user := cmp.Or(k.User, "-")
		if k.Service {
			user = "(any)"
		}
		created := formatDay(k.CreatedAt)
		revoked := "-"
		if !k.RevokedAt.IsZero() {
			revoked = formatDay(k.RevokedAt)
		}
		rows = append(rows, []string{k.ID, k.Tenant, user, k.Agent, string(k.Role), cmp.Or(k.Scope, "-"), created, revoked})
	}
	p.table(rows)
}
