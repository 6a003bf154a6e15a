package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam/internal/eval"
	"github.com/loam-memory/loam/memory"
)

func (a *app) eval() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "eval QUESTIONS",
		Short: "Measure how well recall finds labelled evidence",
		Long: `Measure how well recall finds labelled evidence in the store.

QUESTIONS is JSON Lines, and names each memory that answers a question by its ref or id:

  {"scope": "chat/1", "query": "Where did Ana move?", "refs": ["m12"], "group": "places"}

With an embedder, the backlog is embedded first.`,
		Example:           "  loam import memories.jsonl && loam eval questions.jsonl --limit 5",
		ValidArgsFunction: completeFiles,
	}
	k := 10
	intFlag(cmd, &k, "limit", memory.MaxResults, "the `number` of results to score, k (default 10)")
	rerank := cmd.Flags().Bool("rerank", false, "recall with the reranker")

	return a.command(cmd, 1, 1, a.inScope(func(args []string) error {
		in, _, err := a.input(args[0])
		if err != nil {
			return err
		}
		defer in.Close()
		questions, err := eval.Read(in)
		if err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		for i := range questions {
			if questions[i].Scope == "" {
				questions[i].Scope = a.workspace.Scope
			}
		}
		if a.embedder != nil {
			if _, err := a.embedAll(); err != nil {
				return err
			}
		}
		report, err := eval.Run(a.ctx, a.engine, a.caller(), questions, k, *rerank)
		if err != nil {
			return err
		}
		if report.Empty > len(questions)/2 {
			a.notef("%d of %d questions found nothing at all; are their memories imported?", report.Empty, len(questions))
		}
		return a.print(report, func() { a.out.report(report) })
	}))
}

func (p *printer) report(r eval.Report) {
	rows := [][]string{{"group", "questions", fmt.Sprint("recall@", r.K), "hit rate", "MRR"}}
	r.Group = "all"
	for _, s := range append(r.Groups, r.Scores) {
		rows = append(rows, []string{s.Group, fmt.Sprint(s.Questions), fmt.Sprintf("%.3f", s.Recall), fmt.Sprintf("%.3f", s.HitRate), fmt.Sprintf("%.3f", s.MRR)})
	}
	p.table(rows)
	p.printf("\nlatency: p50 %.2f ms, p95 %.2f ms\n", r.Latency.P50, r.Latency.P95)
}
