package cli

import (
	"context"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/describe"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

type reviewOptions struct {
	loam.ReviewQuery
	list bool
}

func newReviewCommand(g *globals) *cobra.Command {
	var opts reviewOptions
	cmd := &cobra.Command{
		Use:   "review",
		Short: "Settle the facts that look outdated, stale, repeated or disputed",
		Long: `Settle likely updates and duplicates, facts whose code has moved or gone, and contested facts.

On a terminal it shows one item at a time, and takes a single key. Otherwise it
lists them, for 'loam review accept' and 'loam review dismiss'. Nothing changes
until an item is accepted. It also offers to share the instructions that were
learned from what you said, and to archive the facts whose lines were removed from
an imported page.`,
		Example: `  loam review
  loam review --scope / --subtree --json`,
		RunE: g.inWorkspace(func(ctx context.Context, conn *connection, _ []string) error {
			return runReview(ctx, g.term, conn, opts)
		}),
	}
	intFlag(cmd, &opts.Limit, "limit", memory.MaxResults, "the `number` of items (default 50)")
	cmd.Flags().BoolVar(&opts.Subtree, "subtree", false, "include the scopes below")
	cmd.Flags().BoolVar(&opts.list, "list", false, "only list the items, even on a terminal")
	cmd.AddCommand(
		newSettleCommand(g, "accept", "Do what each item proposes: replace, correct, retract, archive or share its fact", engine.Accept),
		newSettleCommand(g, "dismiss", "Keep the facts of each item as they are, and do not ask again", engine.Dismiss),
	)
	return cmd
}

func runReview(ctx context.Context, term *terminal, conn *connection, opts reviewOptions) error {
	opts.Scope = conn.workspace.Scope
	conn.catchUp(ctx, core.CatchUp{Scope: opts.Scope, Subtree: opts.Subtree, Patience: 10 * time.Second, Persist: true})
	review, err := conn.engine.Review(ctx, conn.caller, opts.ReviewQuery)
	if err != nil {
		return err
	}
	if len(review.Items) > 0 && !term.json && !opts.list && term.out.isTerminal && isTerminal(term.stdin) {
		return stepThrough(ctx, term, conn, opts.ReviewQuery, review)
	}
	return term.print(review, func() {
		for _, item := range review.Items {
			printItem(term.out, item, opts.Scope)
			term.out.printf("\n")
		}
		switch {
		case len(review.Items) == 0:
			term.out.printf("Nothing waits for review in %s.\n", sanitise(policy.NormalizeScope(opts.Scope)))
		case review.More:
			term.notef("more items wait; settle these, or raise --limit")
		default:
			term.notef("settle each with 'loam review accept ITEM' or 'loam review dismiss ITEM'; the first ITEM is %s", review.Items[0].ID)
		}
	})
}

func printItem(p *printer, item loam.ReviewItem, scope string) {
	p.printf("%s  %s\n", p.paint(bold, item.ID), p.paint(yellow, describe.ItemTitle(item)))
	for _, m := range item.Memories {
		p.memoryParagraph(m, policy.NormalizeScope(scope))
	}
	if why := describe.WhyListed(item); why != "" {
		p.printf("%*s%s\n", textColumn, "", p.paint(dim, p.wrap(why, textColumn)))
	}
	if len(item.Memories) == 2 {
		printReachWarning(p, item.Memories[0], item.Memories[1])
	}
}

// printSettled prints an item's facts as they now are, and any copy that settling it made.
func printSettled(ctx context.Context, term *terminal, conn *connection, item loam.ReviewItem) {
	last := item.Memories[len(item.Memories)-1]
	if item.Kind == loam.ReviewShare && last.Status == memory.Superseded {
		term.out.printf("Shared %s as:\n", last.ID)
	} else {
		term.out.memoryLines(item.Memories)
	}
	// A copy shares a fact, takes an older fact's key, or brings back what lost a conflict.
	if last.Status != memory.Superseded && item.Kind != loam.ReviewConflict {
		return
	}
	first := item.Memories[0].ID
	lineage, _ := conn.engine.History(ctx, conn.caller, first) // the item is settled either way
	for _, m := range lineage.Memories {
		followsFirst := slices.ContainsFunc(m.Links, func(l memory.Link) bool { return l.To == first })
		if followsFirst && m.Status.Current() && m.ID != last.ID {
			term.out.memoryLine(m)
		}
	}
}

// A settleFunc is an engine's Accept or Dismiss.
type settleFunc func(e engine, ctx context.Context, c memory.Caller, items []string, reason string) (loam.Review, error)

func newSettleCommand(g *globals, name, short string, settle settleFunc) *cobra.Command {
	var reason string
	cmd := &cobra.Command{
		Use:     name + " ITEM...",
		Short:   short,
		Example: "  loam review " + name + " 7hq2m4x9c1ab-9d3kfe02wq7t",
		Args:    argCount(1, unlimited),
		RunE: g.withEngine(func(ctx context.Context, conn *connection, items []string) error {
			settled, err := settle(conn.engine, ctx, conn.caller, items, reason)
			if err != nil {
				return err
			}
			return g.term.print(settled, func() {
				for _, item := range settled.Items {
					printSettled(ctx, g.term, conn, item)
				}
			})
		}),
	}
	reasonFlag(cmd, &reason)
	return cmd
}
