package cli

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/search/text"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

func (a *app) recall() *cobra.Command {
	var q loam.Query
	cmd := &cobra.Command{
		Use:   "recall [QUERY]",
		Short: "Find the memories that answer a question",
		Long: `Find the memories that answer a question, in this scope and those above it.

A query is plain words, with no syntax. Speakers and dates in it count. Without
one, the answer is the most salient facts.`,
		Example: `  loam recall "which database do we use for orders?"
  loam recall "what did Ana decide in March?" --explain
  loam recall "which database?" --as-of 2026-01-31
  loam recall deploy --tag ops --budget 500 --json`,
	}
	intFlag(cmd, &q.Limit, "limit", memory.MaxResults, "the `number` of results (default 10)")
	intFlag(cmd, &q.Budget, "budget", math.MaxInt32, "the most `tokens` that the results may take")
	filterFlags(cmd, &q.Filter)
	cmd.Flags().BoolVar(&q.Explain, "explain", false, "show each signal's share of the score")
	cmd.Flags().BoolVar(&q.Rerank, "rerank", false, "have a second model reorder the best; slower, and better on conversations")

	return a.command(cmd, 0, -1, a.inScope(func(args []string) (err error) {
		if q.Text, err = a.text(args); err != nil {
			return err
		}
		q.Scope = a.workspace.Scope
		answer, err := a.engine.Recall(a.ctx, a.caller(), q)
		if err != nil {
			return err
		}
		defer a.noteDamaged(answer.Damaged)
		return a.print(answer, func() {
			a.out.results(answer.Results, q)
			if answer.WordsOnly != "" {
				a.notef("answered by words alone: %s", answer.WordsOnly)
			} else if answer.Backlog > 0 && a.local != nil {
				a.notef("%s found by words alone until 'loam model embed' is run", count(answer.Backlog, "memory here is", "memories here are"))
			}
			if answer.Archived > 0 {
				a.notef("%s too; --all includes what is archived", count(answer.Archived, "archived memory matches", "archived memories match"))
			}
			if answer.Omitted > 0 {
				a.notef("%s left out to fit the budget", count(answer.Omitted, "result", "results"))
			} else if len(answer.Results)+answer.Archived == 0 {
				a.noteEmpty(q.Filter)
			}
		})
	}))
}

func (a *app) noteEmpty(f loam.Filter) {
	scope := policy.NormalizeScope(f.Scope)
	if a.fresh {
		a.notef("nothing found: the store %s did not exist until now", a.settings.Store)
		return
	}
	if f.Subtree && scope == policy.RootScope {
		a.notef("nothing found in any scope")
		return
	}
	a.notef("nothing found in scope %s; '--scope / --subtree' looks in every scope", cmp.Or(scope, "of the key"))
}

// results prints what a query found. A long text is shown by its best passage,
// unless a budget has decided its length already.
func (p *printer) results(results []loam.Result, q loam.Query) {
	const longest = 600
	weights := text.Weights(q.Text)
	for _, r := range results {
		var notes []string
		if q.Budget == 0 && len(r.Text) > longest {
			r.Text, r.Cut = text.Passage(r.Text, weights, func(s string) bool { return len(s) <= longest }), true
		}
		if r.Cut {
			notes = append(notes, "cut; see all of it with: loam show "+r.ID)
		}
		if r.Via != "" {
			notes = append(notes, "an earlier version matches: loam history "+r.ID)
		}
		if q.Explain {
			notes = append(notes, explain(r))
		}
		p.paragraph(r.Memory, policy.NormalizeScope(q.Scope), notes...)
	}
}

func explain(r loam.Result) string {
	names := slices.Sorted(maps.Keys(r.Signals))
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(r.Signals[b], r.Signals[a]) })
	for i, name := range names {
		names[i] = fmt.Sprintf("%s %.0f%%", name, 100*r.Signals[name]/max(r.Score, 1e-9))
	}
	return fmt.Sprintf("score %.2f: %s", r.Score, strings.Join(names, ", "))
}
