package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/bench/internal/must"
)

// reportOverhead times recall and remember on two stores of the same facts. In one, the job never runs.
// In the other, it has marked the facts, and goes on running in the background.
func reportOverhead(setups []setup, pairs set) {
	fmt.Println("| | Operation | Without marks, p50 | With marks, p50 | Ratio |\n|---|---|---|---|---|")
	for _, s := range setups {
		plain := s.open()
		marking := s.openWith(loam.Options{})
		for _, e := range []*loam.Engine{plain, marking} {
			for batch := range slices.Chunk(pairs.drafts(), 500) {
				must.Get(e.RememberAll(ctx, caller, batch))
			}
			if s.embedder != nil {
				must.Get(e.Embed(ctx, caller, loam.EmbedOptions{}))
			}
		}
		must.Get(marking.Upkeep(ctx, caller, loam.UpkeepOptions{}))

		compare := func(operation string, n int, do func(e *loam.Engine, i int)) {
			without, with := alternate(plain, marking, n, do)
			fmt.Printf("| %s | %s | %d µs | %d µs | %.2f× |\n",
				s.name, operation, without.Microseconds(), with.Microseconds(), float64(with)/float64(without))
		}
		compare("Warm recall", len(pairs.pairs), func(e *loam.Engine, i int) {
			must.Get(e.Recall(ctx, caller, loam.Query{Text: pairs.pairs[i].Question, Filter: loam.Filter{Scope: pairs.pairs[i].Scope}}))
		})
		more := readSet(filepath.Join("bench", "updates", "tuning")).background
		compare("Remember", len(more), func(e *loam.Engine, i int) {
			must.Get(e.Remember(ctx, caller, loam.Draft{Scope: pairs.pairs[0].Scope, Text: more[i].Text}))
		})
		must.Do(plain.Close())
		must.Do(marking.Close())
	}
}

// alternate returns the median time of an operation on each of two engines. They take turns, so that
// other load on the machine affects both.
func alternate(a, b *loam.Engine, n int, do func(e *loam.Engine, i int)) (onA, onB time.Duration) {
	times := map[*loam.Engine][]time.Duration{}
	order := []*loam.Engine{a, b}
	for i := range n {
		slices.Reverse(order)
		for _, e := range order {
			began := time.Now()
			do(e, i)
			times[e] = append(times[e], time.Since(began))
		}
	}
	median := func(e *loam.Engine) time.Duration { return slices.Sorted(slices.Values(times[e]))[n/2] }
	return median(a), median(b)
}
