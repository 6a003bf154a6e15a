package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
)

func (a *app) stats() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "stats",
		Short:   "Count the memories you can read, by kind, status and scope",
		Example: "  loam stats --json",
	}
	return a.command(cmd, 0, 0, a.withEngine(func([]string) error {
		a.noteFresh()
		s, err := a.engine.Stats(a.ctx, a.caller())
		if err != nil {
			return err
		}
		return a.print(s, func() {
			a.out.printf("%s (%d private), %s, in %s\n", count(s.Memories, "memory", "memories"), s.Private, count(s.Hits, "use", "uses"), inert(cmp.Or(a.settings.Server, a.settings.storeName())))
			if s.Model != "" {
				a.out.printf("%d embedded by %s, %d in the backlog\n", s.Memories-s.Backlog, inert(s.Model), s.Backlog)
			}
			a.out.jobs(s.Jobs)
			printCounts(a.out, "kind", s.ByKind)
			printCounts(a.out, "status", s.ByStatus)
			printCounts(a.out, "scope", s.ByScope)
			a.out.trend(s)
		})
	}))
}

func (p *printer) trend(s loam.Stats) {
	const shown = 8
	rows := [][]string{{"week of", "written", "promoted", "archived"}}
	for _, w := range s.Weeks[max(0, len(s.Weeks)-shown):] {
		rows = append(rows, []string{w.Start.Format(time.DateOnly), fmt.Sprint(w.Written), fmt.Sprint(w.Promoted), fmt.Sprint(w.Archived)})
	}
	if len(rows) > 1 {
		p.printf("\n")
		p.table(rows)
	}
	if t := s.TimeToPromotion; t.Facts > 0 {
		p.printf("\nTime to promotion, of %s: median %.1f days, p90 %.1f days\n", count(t.Facts, "fact", "facts"), t.MedianHours/24, t.P90Hours/24)
	}
}

func printCounts[K ~string](p *printer, by string, counts map[K]int) {
	if len(counts) == 0 {
		return
	}
	rows := [][]string{{by, "memories"}}
	for _, k := range slices.Sorted(maps.Keys(counts)) {
		rows = append(rows, []string{string(k), fmt.Sprint(counts[k])})
	}
	p.printf("\n")
	p.table(rows)
}
