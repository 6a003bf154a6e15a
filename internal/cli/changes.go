package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/describe/timeline"
	"github.com/loam-memory/loam/memory"
)

func newChangesCommand(g *globals) *cobra.Command {
	var query loam.ChangeQuery
	cmd := &cobra.Command{
		Use:   "changes",
		Short: "List the facts that were added, corrected and retracted, by whom and why",
		Example: `  loam changes --since 7d
  loam changes --since 2026-03-01 --scope / --subtree --json`,
		RunE: g.inWorkspace(func(ctx context.Context, conn *connection, _ []string) error {
			return runChanges(ctx, g.term, conn, query)
		}),
	}
	timeFlag(cmd, &query.Since, "since", past, "list the changes from this `time` on (default 7d)")
	intFlag(cmd, &query.Limit, "limit", memory.MaxResults, "the `number` of changes to list (default 50)")
	cmd.Flags().BoolVar(&query.Subtree, "subtree", false, "include the scopes below this one")
	return cmd
}

func runChanges(ctx context.Context, term *terminal, conn *connection, query loam.ChangeQuery) error {
	query.Scope = conn.workspace.Scope
	log, err := conn.engine.Changes(ctx, conn.caller, query)
	if err != nil {
		return err
	}
	return term.print(log, func() {
		for _, change := range log.Changes {
			printChange(term.out, change)
		}
		if log.More {
			term.notef("there are earlier changes; raise --limit, to at most %d", memory.MaxResults)
		} else if len(log.Changes) == 0 {
			term.notef("no fact of %s changed in that time", query.Scope)
		}
	})
}

func printChange(p *printer, c loam.Change) {
	const indent = 4
	what := string(c.Kind)
	if actor := timeline.Actor(c.Actor); actor != "" {
		what += " by " + actor
	}
	if c.Reason != "" {
		what += ": " + c.Reason
	}
	p.printf("%s  %s\n", p.paint(dim, formatTime(c.Time)), p.paint(bold, oneLine(what)))
	printFact := func(label string, m memory.Memory) {
		p.printf("%*s%s  %s%s\n", indent, "", p.paint(cyan, m.ID), label, clip(labelledText(m), 200))
	}
	if c.Replacement == nil {
		printFact("", c.Memory)
		return
	}
	printFact("was: ", c.Memory)
	printFact("now: ", *c.Replacement)
}
