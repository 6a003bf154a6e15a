package cli

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/spf13/cobra"
)

// globals is what every command of one process shares. Its methods wrap a run function as a
// cobra RunE, and prepare what that function needs. Run functions are not given the globals.
type globals struct {
	term     *terminal
	settings *settings

	// argumentsParsed is set once a command starts. An error before then is wrong usage.
	argumentsParsed bool
	// hookEvent is the name of the event that the hook command has read, for its log.
	hookEvent atomic.Pointer[string]
}

// A runE is the type of [cobra.Command.RunE].
type runE = func(cmd *cobra.Command, args []string) error

// withSettings resolves the settings, and calls work. It opens nothing.
func (g *globals) withSettings(work func(ctx context.Context, args []string) error) runE {
	return func(cmd *cobra.Command, args []string) error {
		g.argumentsParsed = true
		g.settings.syncs = cmd.Name() == "sync" || cmd.Flags().Changed("offline")
		if err := g.settings.resolve(cmd.Flags()); err != nil {
			return err
		}
		recordIfStoreEmptied(g.settings)
		return work(cmd.Context(), args)
	}
}

// withEngine calls work with a connection, which it closes afterwards.
func (g *globals) withEngine(work func(ctx context.Context, conn *connection, args []string) error) runE {
	return g.withSettings(func(ctx context.Context, args []string) error {
		conn, err := connect(ctx, g.term, g.settings)
		if err != nil {
			return err
		}
		conn.useCheckout(".", func() string {
			found, _ := findWorkspace(ctx, g.settings, ".") // then only the facts that have anchors are checked
			return found.Scope
		})
		err = work(ctx, conn, args)
		return errors.Join(err, conn.close(ctx, g.term))
	})
}

// inWorkspace is withEngine for a command that works in the current folder's scope. It sets conn.workspace.
func (g *globals) inWorkspace(work func(ctx context.Context, conn *connection, args []string) error) runE {
	return g.withSettings(func(ctx context.Context, args []string) error {
		conn, err := connectInWorkspace(ctx, g.term, g.settings, ".")
		if err != nil {
			return err
		}
		conn.workspace.ClaimPinned(ctx)
		err = work(ctx, conn, args)
		return errors.Join(err, conn.close(ctx, g.term))
	})
}

// needsSubcommand is the RunE of a command that only groups others.
func (g *globals) needsSubcommand(advice string) runE {
	return g.withSettings(func(context.Context, []string) error { return usagef("%s", advice) })
}
