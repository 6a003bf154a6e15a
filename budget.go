package loam

import (
	"context"
	"slices"
	"sort"
	"time"

	"github.com/loam-memory/loam/internal/text"
)

// A passage shorter than usefulPassage tokens seldom says enough, so results are
// dropped rather than cut further. The last one left may go down to leastPassage.
const (
	usefulPassage = 48
	leastPassage  = 8
)

// fit returns the first results, cut so that they take at most budget tokens. All
// are held to one length, the greatest that fits, so short ones stay whole.
// It stops cutting once ctx is done.
func fit(ctx context.Context, results []Result, budget int, weights map[string]float32, count func(string) int) []Result {
	frames, lengths := make([]int, len(results)), make([]int, len(results))
	for i, r := range results {
		frames[i], lengths[i] = count(r.ID+" "+r.At.Format(time.DateOnly)+" "+r.Speaker+" "+r.Ref), count(r.Text)
	}
	cost := func(n, longest int) (total int) {
		for i := range n {
			total += frames[i] + min(lengths[i], longest)
		}
		return total
	}
	n := sort.Search(len(results), func(n int) bool { return cost(n+1, usefulPassage) > budget })
	if n == 0 && len(results) > 0 && cost(1, leastPassage) <= budget {
		n = 1
	}
	longest := sort.Search(budget, func(longest int) bool { return cost(n, longest+1) > budget })
	for i := range n {
		if r := &results[i]; lengths[i] > longest && ctx.Err() == nil {
			r.Text, r.Cut = text.Passage(r.Text, weights, func(s string) bool { return count(s) <= longest }), true
		}
	}
	return slices.DeleteFunc(results[:n], func(r Result) bool { return r.Text == "" })
}
