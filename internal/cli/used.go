package cli

import "github.com/spf13/cobra"

func (a *app) used() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "used ID...",
		Short: "Report that memories were relied on",
		Long: `Report that memories were relied on, which makes them rank higher.

It counts once for each agent and session, or without a session, once a day.`,
		Example:           "  loam used 7hq2m4x9c1ab --agent reviewer --session pr-412",
		ValidArgsFunction: a.completeID,
	}
	return a.command(cmd, 1, -1, a.withEngine(func(ids []string) error {
		memories, err := a.engine.MarkUsed(a.ctx, a.caller(), ids...)
		if err != nil {
			return err
		}
		return a.printMemories(memories)
	}))
}
