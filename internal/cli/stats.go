package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/describe"
)

func newStatsCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:     "stats",
		Short:   "Count the memories you can read, by kind, status and scope",
		Example: "  loam stats --json",
		RunE: g.withEngine(func(ctx context.Context, conn *connection, _ []string) error {
			return runStats(ctx, g.term, conn)
		}),
	}
}

func runStats(ctx context.Context, term *terminal, conn *connection) error {
	noteNewStore(term, conn)
	stats, err := conn.engine.Stats(ctx, conn.caller)
	if err != nil {
		return err
	}
	return term.print(stats, func() { printStats(term.out, stats, conn.settings.backendName()) })
}

func printStats(p *printer, s loam.Stats, backend string) {
	counts := describe.Count(s)
	current := describe.Number(counts.Current, "current memory", "current memories")
	if counts.Private > 0 {
		current += fmt.Sprintf(" (%d private)", counts.Private)
	}
	p.printf("%s, %s, in %s\n", current, describe.Number(s.Hits, "use", "uses"), sanitise(backend))
	if s.Model != "" {
		p.printf("%d embedded by %s, %d in the backlog\n", s.Memories-s.Backlog, sanitise(s.Model), s.Backlog)
	}
	printJobs(p, s.Jobs)
	printCounts(p, "status", "memories", s.ByStatus)
	printCounts(p, "kind", "of any status", s.ByKind)
	if len(counts.Scopes) > 0 {
		printScopeSizes(p, counts.Scopes)
	} else { // nothing is current, or the server is of a release that does not say what is
		printCounts(p, "scope", "of any status", s.ByScope)
	}
	printTrend(p, s)
}

func printScopeSizes(p *printer, sizes []describe.ScopeSize) {
	byLabel := map[string]int{}
	for _, size := range sizes {
		byLabel[size.Label()] = size.Memories
	}
	printCounts(p, "scope", "current", byLabel)
}

func printTrend(p *printer, s loam.Stats) {
	const weeksShown = 8
	rows := [][]string{{"week of", "written", "promoted", "archived"}}
	for _, w := range s.Weeks[max(0, len(s.Weeks)-weeksShown):] {
		rows = append(rows, []string{w.Start.Format(time.DateOnly), fmt.Sprint(w.Written), fmt.Sprint(w.Promoted), fmt.Sprint(w.Archived)})
	}
	if len(rows) > 1 {
		p.printf("\n")
		p.table(rows)
	}
	if t := s.TimeToPromotion; t.Facts > 0 {
		p.printf("\nTime to promotion, of %s: median %.1f days, p90 %.1f days\n",
			describe.Number(t.Facts, "fact", "facts"), t.MedianHours/24, t.P90Hours/24)
	}
}

func printCounts[K ~string](p *printer, by, what string, counts map[K]int) {
	if len(counts) == 0 {
		return
	}
	rows := [][]string{{by, what}}
	for _, k := range slices.Sorted(maps.Keys(counts)) {
		rows = append(rows, []string{string(k), fmt.Sprint(counts[k])})
	}
	p.printf("\n")
	p.table(rows)
}
