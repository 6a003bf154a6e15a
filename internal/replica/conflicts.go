package replica

import (
	"maps"
	"slices"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// Marks do not travel. Each store makes its own from the entries, so that a review need not search for conflicts.

// mostRivals is how many corrections of one fact are paired with each other.
const mostRivals = 8

// A newMark is a mark to put on a fact.
type newMark struct {
	fact *store.Record
	core.Mark
	// item is the id of the review item that it makes, if it is the mark that a review lists.
	item string
}

// markConflicts leaves for review the conflicts that some facts are part of.
func (m *merger) markConflicts(facts []*store.Record) error {
	for _, r := range facts {
		if r.Kind != memory.Fact {
			continue
		}
		if winner, reason := core.LostTo(r); winner != "" {
			if err := m.markLoser(r, winner, reason); err != nil {
				return err
			}
		}
		if err := m.markRivals(r); err != nil {
			return err
		}
	}
	return m.putMarks()
}

func (m *merger) markLoser(loser *store.Record, winner, reason string) error {
	versions, err := m.versionsFrom(loser, winner)
	if len(versions) > 0 {
		current := versions[len(versions)-1]
		mark := core.Mark{Other: current.ID, Kind: core.MarkLost, Reason: reason}
		m.marks = append(m.marks, newMark{loser, mark, loser.ID + "-" + current.ID})
	}
	return err
}

// markRivals pairs the corrections of a fact that was corrected in more than one way, if they are all current.
func (m *merger) markRivals(r *store.Record) error {
	endings := slices.DeleteFunc(standingEndings(r), core.SettlesClash)
	if len(endings) < 2 {
		return nil
	}
	var lines [][]*store.Record
	for _, e := range endings[max(0, len(endings)-mostRivals):] {
		line, err := m.versionsFrom(r, e.Ref)
		if err != nil {
			return err
		}
		if len(line) == 0 {
			continue
		}
		for _, other := range lines {
			m.markRival(line, other)
			m.markRival(other, line)
		}
		lines = append(lines, line)
	}
	return nil
}

// markRival marks the last of some versions as in conflict with the last of some others.
func (m *merger) markRival(versions, others []*store.Record) {
	fact := versions[len(versions)-1]
	other := others[len(others)-1]
	if fact.Key != "" && fact.Key == other.Key || core.Successor(fact) == other.ID || core.Successor(other) == fact.ID {
		return
	}
	for _, v := range versions {
		if slices.ContainsFunc(others, func(o *store.Record) bool { return o == v || core.Dismissed(v, o) }) {
			return
		}
	}
	mark := newMark{fact: fact, Mark: core.Mark{Other: other.ID, Kind: core.MarkConflict, Reason: core.CorrectedTwice}}
	if core.YieldsTo(fact, other) {
		mark.item = fact.ID + "-" + other.ID
	}
	m.marks = append(m.marks, mark)
}

// versionsFrom returns the versions in r's shard from the one with an id to the current one, or nil if none is current.
func (m *merger) versionsFrom(r *store.Record, id string) ([]*store.Record, error) {
	var versions []*store.Record
	seen := map[string]bool{r.ID: true}
	for !seen[id] {
		seen[id] = true
		v, err := m.neighbour(r, id)
		if v == nil {
			return nil, err
		}
		versions = append(versions, v)
		if m.IsCurrent(v) {
			return versions, nil
		}
		id = core.Successor(v)
	}
	return nil, nil
}

// putMarks stores the new marks, each in place of any guess about the same pair.
func (m *merger) putMarks() error {
	byFact := map[string][]newMark{}
	for _, mark := range m.marks {
		byFact[mark.fact.ID] = append(byFact[mark.fact.ID], mark)
	}
	statesBefore := len(m.Batch.States)
	for _, id := range slices.Sorted(maps.Keys(byFact)) {
		s, err := state.Marks.Get(m.Snap, id)
		if err != nil {
			return err
		}
		fact := m.Held(id)
		s.Owner = fact.Owner()
		marks := core.DecodeMarks(s).Marks
		for _, mark := range byFact[id] {
			isKnown := func(old core.Mark) bool { return old.Apart && old.Kind == mark.Kind && old.Other == mark.Other }
			if slices.ContainsFunc(marks, isKnown) {
				continue
			}
			mark.Apart = true
			mark.Time = m.Time
			marks = slices.DeleteFunc(marks, func(old core.Mark) bool { return old.Other == mark.Other })
			marks = slices.Insert(marks, 0, mark.Mark)
			if mark.item != "" {
				m.Conflicts = append(m.Conflicts, mark.item)
			}
		}
		m.PutMarks(s, core.Marks{Scope: fact.Scope, Marks: marks})
	}
	if len(m.Batch.States) == statesBefore {
		return nil
	}
	return m.FenceMarks()
}
