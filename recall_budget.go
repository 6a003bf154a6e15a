package loam

import (
	"context"
	"slices"
	"sort"
	"time"

	"github.com/loam-memory/loam/internal/search/text"
)

// A passage shorter than usefulPassage tokens seldom says enough, so results are
// dropped rather than cut further. The last one left may go down to leastPassage.
const (
	usefulPassage = 48
	leastPassage  = 8
)

// fitBudget returns the first results, cut so that they take at most budget tokens. All
// are held to one length, the greatest that fits, so short ones stay whole.
// It stops cutting once ctx is done.
func fitBudget(ctx context.Context, results []Result, budget int, weights map[string]float32, count func(string) int) []Result {
	overheads := make([]int, len(results))
	lengths := make([]int, len(results))
	for i, r := range results {
		overheads[i] = count(r.ID + " " + r.At.Format(time.DateOnly) + " " + r.Speaker + " " + r.Ref)
		lengths[i] = count(r.Text)
	}
	// cost is the tokens that the first n results take, if none is longer than longest.
	cost := func(n, longest int) int {
		total := 0
		for i := range n {
			total += overheads[i] + min(lengths[i], longest)
		}
		return total
	}
	n := sort.Search(len(results), func(n int) bool { return cost(n+1, usefulPassage) > budget })
	if n == 0 && len(results) > 0 && cost(1, leastPassage) <= budget {
		n = 1
	}
	longest := sort.Search(budget, func(longest int) bool { return cost(n, longest+1) > budget })
	for i := range n {
		if lengths[i] > longest && ctx.Err() == nil {
			results[i].Text = text.Passage(results[i].Text, weights, func(s string) bool { return count(s) <= longest })
			results[i].Cut = true
		}
	}
	return slices.DeleteFunc(results[:n], func(r Result) bool { return r.Text == "" })
}
