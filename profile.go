package loam

import (
	"cmp"
	"context"
	"slices"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/learn/said"
	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/internal/search/rank"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A ProfileQuery asks what is known of the caller's user in a scope and its ancestors.
type ProfileQuery struct {
	// Scope is required unless the caller is confined to one.
	Scope string
	// Budget is the most tokens that the memories' texts may take; the default is 1,000.
	Budget int
}

// A Profile is a user's standing instructions and personal facts.
type Profile struct {
	// Memories has the pinned ones first, and then the instructions. Within each, the most salient come first.
	Memories []memory.Memory `json:"memories"`
	// Omitted counts those that did not fit the budget.
	Omitted int `json:"omitted,omitempty"`
}

// profileCandidates is how many of a user's facts, the most salient, are considered for each way of finding them.
const profileCandidates = 200

// Profile returns the standing instructions and personal facts of the caller's user. They are that user's
// current facts which have the tag "instruction" or "personal", as learned ones do, or which read as such.
// A fact comes together with those that probably replace it, and duplicates come once.
func (e *Engine) Profile(ctx context.Context, caller memory.Caller, q ProfileQuery) (Profile, error) {
	c, err := e.kernel.Begin(ctx, caller, "read a profile", memory.Reader)
	if err != nil {
		return Profile{}, err
	}
	defer c.End()
	if err := checkBudget(q.Budget); err != nil {
		return Profile{}, err
	}
	if c.User == "" {
		return Profile{Memories: []memory.Memory{}}, nil
	}
	var results []Result
	own := Query{Filter: Filter{Scope: q.Scope, Kinds: []memory.Kind{memory.Fact}, User: c.User}}
	err = search(c, own.Filter, noVectors, func(snap store.Snapshot, views []index.View, f index.Filter) error {
		f.Period = own.period()
		records, err := profileRecords(snap, views, f)
		if err != nil {
			return err
		}
		memories, err := c.Present(snap, records...)
		if err != nil {
			return err
		}
		results = make([]Result, len(memories))
		for i, m := range memories {
			results[i] = newResult(m, rank.Shares{}, false)
		}
		f.User = "" // anyone's fact may replace one
		paired, err := pairFinder{call: c, snap: snap, views: views, filter: f}.findPairs(results, records)
		results = paired.arrange(results, memory.MaxResults)
		return err
	})
	if err != nil {
		return Profile{}, err
	}
	return fitProfile(results, cmp.Or(q.Budget, 1000), c.CountTokens), nil
}

// profileRecords returns the facts that pass f and belong in a profile, in its order.
func profileRecords(snap store.Snapshot, views []index.View, f index.Filter) ([]*store.Record, error) {
	var hits []rank.Hit
	for _, tags := range [][]string{{string(said.Instruction)}, {string(said.Personal)}, nil} {
		f.Tags = tags
		found, err := mostSalient(snap, views, f, profileCandidates)
		if err != nil {
			return nil, err
		}
		for _, h := range found {
			if !slices.ContainsFunc(hits, func(had rank.Hit) bool { return had.View == h.View && had.Doc == h.Doc }) {
				hits = append(hits, h)
			}
		}
	}
	records, err := core.Fetch(snap, views, hits)
	var pinned, instructions, personal []*store.Record
	for _, r := range records {
		switch kind := profileKind(r); {
		case kind == said.Other:
		case r.Pinned:
			pinned = append(pinned, r)
		case kind == said.Instruction:
			instructions = append(instructions, r)
		default:
			personal = append(personal, r)
		}
	}
	return slices.Concat(pinned, instructions, personal), err
}

func profileKind(r *store.Record) said.Kind {
	for _, kind := range []said.Kind{said.Instruction, said.Personal} {
		if slices.Contains(r.Tags, string(kind)) {
			return kind
		}
	}
	if core.Evidence(r) != nil {
		return said.Other
	}
	return said.KindOf(r.Text)
}

// fitProfile keeps each group of results that fits what is left of a budget, unless it only repeats an earlier one.
func fitProfile(results []Result, budget int, countTokens func(string) int) Profile {
	profile := Profile{Memories: []memory.Memory{}}
	memories := make([]memory.Memory, len(results))
	for i, r := range results {
		memories[i] = r.Memory
	}
	told := core.Sayings{}
	for _, group := range core.Groups(memories, func(m memory.Memory) memory.Memory { return m }) {
		if len(group) == 1 && told.Repeats(group) {
			continue
		}
		cost := 0
		for _, m := range group {
			cost += countTokens(m.Text)
		}
		if cost > budget {
			profile.Omitted += len(group)
			continue
		}
		budget -= cost
		told.Add(group)
		profile.Memories = append(profile.Memories, group...)
	}
	return profile
}
