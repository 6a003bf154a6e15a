package cli

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/describe"
	"github.com/loam-memory/loam/internal/search/text"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

type recallOptions struct{ loam.Query }

func newRecallCommand(g *globals) *cobra.Command {
	var opts recallOptions
	cmd := &cobra.Command{
		Use:        "recall [QUERY]",
		SuggestFor: []string{"search", "find", "query", "ask"},
		Short:      "Find the memories that answer a question",
		Long: `Find the memories that answer a question, in this scope and those above it.

A query is plain words, with no syntax. Speakers and dates in it count. Without
one, the answer is the most salient facts.`,
		Example: `  loam recall "which database do we use for orders?"
  loam recall "what did Ana decide in March?" --explain
  loam recall "which database?" --as-of 2026-01-31
  loam recall deploy --tag ops --budget 500 --json`,
		Args: argCount(0, unlimited),
		RunE: g.inWorkspace(func(ctx context.Context, conn *connection, args []string) error {
			return runRecall(ctx, g.term, conn, opts, args)
		}),
	}
	intFlag(cmd, &opts.Limit, "limit", memory.MaxResults, "the `number` of results (default 10)")
	intFlag(cmd, &opts.Budget, "budget", math.MaxInt32, "the most `tokens` that the results may take")
	filterFlags(cmd, &opts.Filter)
	cmd.Flags().BoolVar(&opts.Explain, "explain", false, "show each signal's share of the score")
	cmd.Flags().BoolVar(&opts.Rerank, "rerank", false, "have a second model reorder the best; slower, and better on conversations")
	return cmd
}

func runRecall(ctx context.Context, term *terminal, conn *connection, opts recallOptions, args []string) (err error) {
	query := opts.Query
	query.Scope = conn.workspace.Scope
	query.Text, err = term.readText(args)
	if err != nil {
		return err
	}
	conn.catchUpToRead(ctx, query.Scope, query.Subtree)
	answer, err := conn.engine.Recall(ctx, conn.caller, query)
	if err != nil {
		return err
	}
	defer noteDamaged(term, answer.Damaged)
	return term.print(answer, func() {
		printResults(term.out, answer.Results, query)
		noteRecallGaps(ctx, term, conn, answer, query.Filter)
	})
}

// noteRecallGaps says what an answer may lack, and why.
func noteRecallGaps(ctx context.Context, term *terminal, conn *connection, answer loam.Recalled, filter loam.Filter) {
	if answer.WordsOnly != "" {
		term.notef("answered by words alone: %s", answer.WordsOnly)
	} else if answer.Backlog > 0 && !conn.isRemote() {
		term.notef("%s found by words alone until 'loam model embed' is run", describe.Number(answer.Backlog, "memory here is", "memories here are"))
	}
	if answer.Archived > 0 {
		term.notef("%s too; --all includes what is archived", describe.Number(answer.Archived, "archived memory matches", "archived memories match"))
	}
	if answer.Omitted > 0 {
		term.notef("%s left out to fit the budget", describe.Number(answer.Omitted, "result", "results"))
	} else if len(answer.Results)+answer.Archived == 0 {
		noteNothingFound(ctx, term, conn, filter)
	}
}

// printResults prints what a query found. Of a long text it shows only the best passage,
// unless the query has a budget, which has set the lengths already.
func printResults(p *printer, results []loam.Result, q loam.Query) {
	const maxTextBytes = 600
	weights := text.Weights(q.Text)
	for _, r := range results {
		if q.Budget == 0 && len(r.Text) > maxTextBytes {
			r.Text = text.Passage(r.Text, weights, func(s string) bool { return len(s) <= maxTextBytes })
			r.Cut = true
		}
		var notes []string
		if r.Cut {
			notes = append(notes, "cut; see all of it with: loam show "+r.ID)
		}
		if r.Via != "" {
			notes = append(notes, "an earlier version matches: loam history "+r.ID)
		}
		if q.Explain {
			notes = append(notes, explainScore(r))
		}
		p.memoryParagraph(r.Memory, policy.NormalizeScope(q.Scope), notes...)
	}
	printLegend(p, describe.Legend(results))
}

// explainScore lists each signal's share of a result's score.
func explainScore(r loam.Result) string {
	var shares []string
	for _, share := range describe.Shares(r) {
		shares = append(shares, share.String())
	}
	return fmt.Sprintf("score %.2f: %s", r.Score, strings.Join(shares, ", "))
}

func printLegend(p *printer, legend []describe.Signal) {
	if len(legend) == 0 {
		return
	}
	width := 0
	for _, signal := range legend {
		width = max(width, len(signal.Label)+2)
	}
	p.printf("\n")
	for _, signal := range legend {
		p.printf("%-*s%s\n", width, signal.Label, p.paint(dim, p.wrap(signal.Meaning, width)))
	}
}
