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

// Sayings holds the texts and ids of what has been told, and the ids of its duplicates.
type Sayings map[string]bool

// Add notes that a group has been told.
func (s Sayings) Add(g []memory.Memory) {
	for _, m := range g {
		s[m.Text] = true
		s[m.ID] = true
		for _, id := range m.Duplicates {
			s[id] = true
		}
	}
}

// Repeats reports whether all that a group says has been told. If so, its own duplicates count as told too.
func (s Sayings) Repeats(g []memory.Memory) bool {
	for _, m := range g {
		if !s[m.Text] && !s[m.ID] && !slices.ContainsFunc(m.Duplicates, func(id string) bool { return s[id] }) {
			return false
		}
	}
	s.Add(g)
	return true
}
