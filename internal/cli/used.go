package cli

import (
	"context"

	"github.com/spf13/cobra"
)

func newUsedCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:   "used ID...",
		Short: "Report that memories were relied on",
		Long: `Report that memories were relied on, which makes them rank higher.

It counts once for each agent and session, or without a session, once a day.`,
		Example:           "  loam used 7hq2m4x9c1ab --agent reviewer --session pr-412",
		Args:              argCount(1, unlimited),
		ValidArgsFunction: completeID(g),
		RunE: g.withEngine(func(ctx context.Context, conn *connection, ids []string) error {
			return runUsed(ctx, g.term, conn, ids)
		}),
	}
}

func runUsed(ctx context.Context, term *terminal, conn *connection, ids []string) error {
	memories, err := conn.engine.MarkUsed(ctx, conn.caller, ids...)
	if err != nil {
		return err
	}
	return printMemories(term, memories)
}
