package hook

import (
	"slices"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/memory"
)

// A group takes one place in what the agent is told, and is told whole or not at all. It is one memory,
// or a fact together with those that probably replace it.
type group []memory.Memory

func groupsOf(results []loam.Result) []group {
	var groups []group
	for _, run := range core.Groups(results, func(r loam.Result) memory.Memory { return r.Memory }) {
		var g group
		for _, r := range run {
			g = append(g, r.Memory)
		}
		groups = append(groups, g)
	}
	return groups
}

// isAmong reports whether every memory of the group has one of the ids.
func (g group) isAmong(ids []string) bool {
	return !slices.ContainsFunc(g, func(m memory.Memory) bool { return !slices.Contains(ids, m.ID) })
}
