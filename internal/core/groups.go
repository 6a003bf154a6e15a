package core

import (
	"slices"

	"github.com/loam-memory/loam/memory"
)

// Groups splits a recall's results, in order, into the runs that must be kept or dropped whole:
// a fact with those that probably replace it or conflict with it. Most runs are one result.
func Groups[T any](results []T, memoryOf func(T) memory.Memory) [][]T {
	places := make(map[string]int, len(results))
	for i, r := range results {
		places[memoryOf(r).ID] = i
	}
	// reach[i] is the last place that is tied to the place i.
	reach := make([]int, len(results))
	for i, r := range results {
		m := memoryOf(r)
		for _, id := range slices.Concat(m.Newer, m.Conflicts) {
			if j, found := places[id]; found {
				reach[min(i, j)] = max(reach[min(i, j)], i, j)
			}
		}
	}
	var groups [][]T
	start, end := 0, 0
	for i := range results {
		end = max(end, i, reach[i])
		if i == end {
			groups = append(groups, results[start:i+1])
			start = i + 1
		}
	}
	return groups
}
