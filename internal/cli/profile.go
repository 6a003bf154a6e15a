package cli

import (
	"context"
	"math"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/describe"
	"github.com/loam-memory/loam/policy"
)

func newProfileCommand(g *globals) *cobra.Command {
	var query loam.ProfileQuery
	cmd := &cobra.Command{
		Use:   "profile",
		Short: "Show your standing instructions and personal facts",
		Long: `Show your standing instructions and personal facts, whether they were learned from
what you said or remembered. 'loam supersede' corrects one, and 'loam retract' removes
one for good.`,
		Example: "  loam profile\n  loam profile --budget 200 --json",
		RunE: g.inWorkspace(func(ctx context.Context, conn *connection, _ []string) error {
			return runProfile(ctx, g.term, conn, query)
		}),
	}
	intFlag(cmd, &query.Budget, "budget", math.MaxInt32, "the most `tokens` of text (default 1000)")
	return cmd
}

func runProfile(ctx context.Context, term *terminal, conn *connection, query loam.ProfileQuery) error {
	query.Scope = conn.workspace.Scope
	conn.catchUpToRead(ctx, query.Scope, false)
	profile, err := conn.engine.Profile(ctx, conn.caller, query)
	if err != nil {
		return err
	}
	scope := policy.NormalizeScope(query.Scope)
	return term.print(profile, func() {
		for _, m := range profile.Memories {
			term.out.memoryParagraph(m, scope)
		}
		switch {
		case profile.Omitted > 0:
			term.notef("%s did not fit; raise --budget", describe.Number(profile.Omitted, "fact", "facts"))
		case len(profile.Memories) == 0:
			term.notef("nothing is known about you in scope %s", scope)
		}
	})
}
