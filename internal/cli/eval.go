package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam/internal/eval"
	"github.com/loam-memory/loam/memory"
)

type evalOptions struct {
	limit  int
	rerank bool
}

func newEvalCommand(g *globals) *cobra.Command {
	opts := evalOptions{limit: 10}
	cmd := &cobra.Command{
		Use:   "eval QUESTIONS",
		Short: "Measure how well recall finds labelled evidence",
		Long: `Measure how well recall finds labelled evidence in the store.

QUESTIONS is JSON Lines, and names each memory that answers a question by its ref or id:

  {"scope": "chat/1", "query": "Where did Ana move?", "refs": ["m12"], "group": "places"}

With an embedder, the backlog is embedded first.`,
		Example:           "  loam import memories.jsonl && loam eval questions.jsonl --limit 5",
		Args:              argCount(1, 1),
		ValidArgsFunction: completeFiles,
		RunE: g.inWorkspace(func(ctx context.Context, conn *connection, args []string) error {
			return runEval(ctx, g.term, conn, opts, args[0])
		}),
	}
	intFlag(cmd, &opts.limit, "limit", memory.MaxResults, "the `number` of results to score, k (default 10)")
	cmd.Flags().BoolVar(&opts.rerank, "rerank", false, "recall with the reranker")
	return cmd
}

func runEval(ctx context.Context, term *terminal, conn *connection, opts evalOptions, file string) error {
	in, _, err := term.openInput(file)
	if err != nil {
		return err
	}
	defer in.Close()
	questions, err := eval.Read(in)
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	for i := range questions {
		questions[i].Scope = conn.workspace.Resolve(questions[i].Scope)
	}
	if conn.hasEmbedder() {
		if _, err := embedAll(ctx, term, conn); err != nil {
			return err
		}
	}
	report, err := eval.Run(ctx, conn.engine, conn.caller, questions, opts.limit, opts.rerank)
	if err != nil {
		return err
	}
	if report.Empty > len(questions)/2 {
		term.notef("%d of %d questions found nothing at all; are their memories imported?", report.Empty, len(questions))
	}
	return term.print(report, func() { printEvalReport(term.out, report) })
}

func printEvalReport(p *printer, r eval.Report) {
	total := r.Scores
	total.Group = "all"
	rows := [][]string{{"group", "questions", fmt.Sprint("recall@", r.K), "hit rate", "MRR"}}
	for _, s := range append(r.Groups, total) {
		rows = append(rows, []string{
			s.Group,
			fmt.Sprint(s.Questions),
			fmt.Sprintf("%.3f", s.Recall),
			fmt.Sprintf("%.3f", s.HitRate),
			fmt.Sprintf("%.3f", s.MRR),
		})
	}
	p.table(rows)
	p.printf("\nlatency: p50 %.2f ms, p95 %.2f ms\n", r.Latency.P50, r.Latency.P95)
}
