package text

import (
	"sort"
	"strings"

	"github.com/clipperhouse/uax29/v2/graphemes"
	"github.com/clipperhouse/uax29/v2/sentences"
	"github.com/clipperhouse/uax29/v2/words"
)

// Passage returns the longest part of s that fits, around the sentence that holds
// the greatest weight of terms, with an ellipsis at each cut. It cuts between
// sentences if it can, else between words, else between characters. It returns ""
// if nothing fits.
func Passage(s string, weights map[string]float32, fits func(string) bool) string {
	cut := func(from, to int) string {
		passage := strings.TrimSpace(s[from:to])
		if strings.TrimSpace(s[:from]) != "" {
			passage = "… " + passage
		}
		if strings.TrimSpace(s[to:]) != "" {
			passage += " …"
		}
		return passage
	}
	from, to := 0, len(s)
	for _, split := range []func(string) segments{
		func(s string) segments { return sentences.FromString(s) },
		func(s string) segments { return words.FromString(s) },
		func(s string) segments { return graphemes.FromString(s) },
	} {
		bounds := []int{from}
		for it := split(s[from:to]); it.Next(); {
			bounds = append(bounds, from+it.End())
		}
		best, units := heaviest(s, bounds, weights), len(bounds)-1
		// A window grows two units forward for each one back.
		window := func(n int) string {
			first := max(0, min(best-n/3, units-n))
			return cut(bounds[first], bounds[first+n])
		}
		if n := sort.Search(units, func(n int) bool { return !fits(window(n + 1)) }); n > 0 {
			return window(n)
		}
		from, to = bounds[best], bounds[min(best+1, units)]
	}
	return ""
}

// Weights returns the terms of a query with equal weights, for calling [Passage] without an index.
func Weights(query string) map[string]float32 {
	weights := map[string]float32{}
	for _, t := range ReadQuery(query, nil).Terms {
		if t.Class != Stop {
			weights[t.Text] = 1
		}
	}
	return weights
}

type segments interface {
	Next() bool
	End() int
}

// heaviest returns the index of the segment of s whose terms weigh the most, counting each term
// once. Segment i runs from bounds[i] to bounds[i+1]. Ties go to the first.
func heaviest(s string, bounds []int, weights map[string]float32) (best int) {
	known := map[string][]Term{}
	var most float32 = -1
	for i := range len(bounds) - 1 {
		var weight float32 = -1 // for a blank unit
		counted := map[string]bool{}
		for chunk := range Chunks(s[bounds[i]:bounds[i+1]]) {
			if _, ok := known[chunk]; !ok {
				known[chunk] = AppendTerms(nil, chunk)
			}
			weight = max(weight, 0)
			for _, t := range known[chunk] {
				if w := weights[t.Text]; w > 0 && !counted[t.Text] {
					weight += w
					counted[t.Text] = true
				}
			}
		}
		if weight > most {
			best, most = i, weight
		}
	}
	return best
}
