package cli

import (
	"cmp"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam/internal/serve/keys"
	"github.com/loam-memory/loam/memory"
)

func (a *app) keys() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "keys (create | list | revoke)",
		Short: "Make, list and revoke a server's API keys",
		Long:  "Make, list and revoke a server's API keys. Run it where the store can be opened.",
	}
	cmd.AddCommand(a.createKey(), a.listKeys(), a.revokeKey())
	return a.command(cmd, 0, 0, func([]string) error { return usagef("say what to do: create, list or revoke") })
}

// withKeys makes a command's work run with the store's keys open.
func (a *app) withKeys(work func(ring *keys.Ring, args []string) error) func([]string) error {
	return func(args []string) error {
		a.noteLocal()
		ring, err := keys.Open(a.ctx, a.settings.Store)
		if err != nil {
			return err
		}
		return errors.Join(work(ring, args), ring.Close())
	}
}

func (a *app) createKey() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "create",
		Short: "Make a key, and print it once",
		Long: `Make a key, and print it once: only its hash is stored.

It fixes --tenant, --agent and --user. Without --user it has no user, and so no
private memories. --scope confines it.`,
		Example: `  loam keys create --user ana --agent claude-code
  loam keys create --agent ci --role reader --scope repo/acme/api
  loam keys create --agent support-app --service`,
	}
	key := keys.Key{Role: memory.Writer}
	choiceFlag(cmd, "role", []memory.Role{memory.Reader, memory.Writer, memory.Admin}, "the `role`: reader, writer (the default) or admin", func(r memory.Role) { key.Role = r })
	cmd.Flags().BoolVar(&key.Service, "service", false, "let each request name its user, for an app with many")

	return a.command(cmd, 0, 0, a.withKeys(func(ring *keys.Ring, _ []string) error {
		// The user and scope in the environment are those of whoever runs this, not the key's.
		key.Tenant, key.Agent = a.settings.Tenant, cmp.Or(a.settings.Agent, "api")
		key.User, key.Scope = *cmp.Or(ifGiven(cmd, "user", &a.settings.User), new("")), *cmp.Or(ifGiven(cmd, "scope", &a.settings.scope), new(""))
		if cmd.Flags().Changed("scope") && key.Scope == "" {
			return usagef("--scope is empty; leave it out for a key that is not confined")
		}
		key, token, err := ring.Create(a.ctx, key)
		if err != nil {
			return err
		}
		return a.print(map[string]string{"id": key.ID, "key": token}, func() {
			a.notef("made the %s key %s; it is shown only now. Set it as LOAM_API_KEY", key.Role, key.ID)
			a.out.printf("%s\n", token)
		})
	}))
}

func (a *app) listKeys() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the keys of every tenant", Example: "  loam keys list"}
	return a.command(cmd, 0, 0, a.withKeys(func(ring *keys.Ring, _ []string) error {
		all, err := ring.List(a.ctx)
		if err != nil {
			return err
		}
		return a.print(map[string][]keys.Key{"keys": all}, func() { a.out.keys(all...) })
	}))
}

func (a *app) revokeKey() *cobra.Command {
	cmd := &cobra.Command{Use: "revoke ID", Short: "End a key, on every node at once", Example: "  loam keys revoke 7hq2m4x9c1ab"}
	return a.command(cmd, 1, 1, a.withKeys(func(ring *keys.Ring, args []string) error {
		key, err := ring.Revoke(a.ctx, args[0])
		if err != nil {
			return err
		}
		return a.print(key, func() { a.out.keys(key) })
	}))
}

func (p *printer) keys(all ...keys.Key) {
	rows := [][]string{{"id", "tenant", "user", "agent", "role", "scope", "created", "revoked"}}
	for _, k := range all {
		user, revoked := cmp.Or(k.User, "-"), "-"
		if k.Service {
			user = "(any)"
		}
		if !k.RevokedAt.IsZero() {
			revoked = k.RevokedAt.Format(time.DateOnly)
		}
		rows = append(rows, []string{k.ID, k.Tenant, user, k.Agent, string(k.Role), cmp.Or(k.Scope, "-"), k.CreatedAt.Format(time.DateOnly), revoked})
	}
	p.table(rows)
}
