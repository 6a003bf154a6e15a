package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/coding/anchor"
	"github.com/loam-memory/loam/memory"
)

type listOptions struct{ loam.Listing }

func newListCommand(g *globals) *cobra.Command {
	var opts listOptions
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List memories, newest first",
		Example: `  loam list --kind fact --after 7d
  loam list --scope / --subtree --of-agent claude-code --json`,
		RunE: g.inWorkspace(func(ctx context.Context, conn *connection, _ []string) error {
			return runList(ctx, g.term, conn, opts)
		}),
	}
	intFlag(cmd, &opts.Limit, "limit", memory.MaxResults, "the `number` on a page (default 50)")
	cmd.Flags().StringVar(&opts.Cursor, "cursor", "", "go on from a page's `next`")
	filterFlags(cmd, &opts.Filter)
	return cmd
}

func runList(ctx context.Context, term *terminal, conn *connection, opts listOptions) error {
	opts.Scope = conn.workspace.Scope
	page, err := conn.engine.List(ctx, conn.caller, opts.Listing)
	if err != nil {
		return err
	}
	anchor.CheckPage(ctx, conn.checkout, opts.Filter, page)
	defer noteDamaged(term, page.Damaged)
	return term.print(page, func() {
		term.out.memoryLines(page.Memories)
		if page.Next != "" {
			term.notef("for more, add --cursor %s", page.Next)
		} else if len(page.Memories) == 0 {
			noteNothingFound(ctx, term, conn, opts.Filter)
		}
	})
}
