package describe

import (
	"cmp"
	"slices"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

// Counts is the size of a store. Its main figures are of current memories, which are those that a list shows.
type Counts struct {
	// Current counts the current memories. Private and Contested count some of those.
	Current, Private, Contested int
	// Retired has the other statuses, if any memory has them.
	Retired []StatusCount
	// Scopes divides Current, largest first.
	Scopes []ScopeSize
}

// A StatusCount is how many memories have a status.
type StatusCount struct {
	Status   memory.Status
	Memories int
}

// A ScopeSize counts either the shared memories of a scope, or the caller's private ones there.
type ScopeSize struct {
	Scope    string
	Private  bool
	Memories int
}

// Label returns the scope, and who can read these memories if the scope does not make that plain.
func (s ScopeSize) Label() string {
	switch {
	case s.Private:
		return s.Scope + " (private to you)"
	case s.Scope == policy.RootScope:
		return s.Scope + " (the whole team)"
	}
	return s.Scope
}

// Count sums up a store's statistics.
func Count(s loam.Stats) Counts {
	c := Counts{Contested: s.ByStatus[memory.Contested]}
	for _, status := range memory.Statuses() {
		if n := s.ByStatus[status]; status.Current() {
			c.Current += n
		} else if n > 0 {
			c.Retired = append(c.Retired, StatusCount{status, n})
		}
	}
	for scope, n := range s.CurrentShared {
		c.Scopes = append(c.Scopes, ScopeSize{Scope: scope, Memories: n})
	}
	for scope, n := range s.CurrentPrivate {
		c.Scopes = append(c.Scopes, ScopeSize{Scope: scope, Private: true, Memories: n})
		c.Private += n
	}
	slices.SortFunc(c.Scopes, func(a, b ScopeSize) int {
		return cmp.Or(cmp.Compare(b.Memories, a.Memories), cmp.Compare(a.Label(), b.Label()))
	})
	return c
}
