package loam

import (
	"context"
	"slices"
	"sort"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/search/text"
	"github.com/loam-memory/loam/memory"
)

// A passage shorter than usefulPassage tokens seldom says enough, so results are
// dropped rather than cut further. The last one left, or the last pair, may go down to leastPassage.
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
	groups := core.Groups(results, func(r Result) memory.Memory { return r.Memory })
	n = wholeGroups(groups, n)
	if n == 0 && len(groups) > 0 && cost(len(groups[0]), leastPassage) <= budget {
		n = len(groups[0])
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

func checkBudget(budget int) error {
	if budget < 0 {
		return core.Invalid("the budget is %d; it cannot be negative", budget)
	}
	return nil
}

// wholeGroups returns how many results are in the first groups that hold at most n between them.
func wholeGroups(groups [][]Result, n int) int {
	kept := 0
	for _, group := range groups {
		if kept+len(group) > n {
			break
		}
		kept += len(group)
	}
	return kept
}
