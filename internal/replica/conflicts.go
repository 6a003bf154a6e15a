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

// A newMark is a mark to put on a fact.
type newMark struct {
	fact *store.Record
	core.Mark
	// item is the id of the review item that it makes, if it is the mark that a review lists.
	item string
}

// markConflicts leaves for review the conflicts that some facts are part of.
func (m *merger) markConflicts(facts []*store.Record) error {
	get := func(id string) (*store.Record, error) {
		err := m.load(id)
		return m.Held(id), err
	}
	var marks []newMark
	for _, r := range facts {
		winner, _ := core.LostTo(r)
		if r.Kind != memory.Fact || winner == "" && len(core.Corrections(r)) < 2 {
			continue
		}
		clash := newMark{fact: r, Mark: core.Mark{Other: r.ID, Kind: core.MarkClash}}
		versions, err := core.VersionsFrom(r, winner, m.Time, get)
		if err != nil {
			return err
		}
		if len(versions) > 0 {
			clash.item = r.ID + "-" + versions[len(versions)-1].ID
		}
		marks = append(marks, clash)

		rivals, err := core.Rivals(r, m.Time, get)
		if err != nil {
			return err
		}
		for _, p := range rivals { // so that a read of either names the other
			mirrored := p.Mark
			mirrored.Other = p.Fact.ID
			marks = append(marks,
				newMark{fact: p.Fact, Mark: p.Mark, item: p.Fact.ID + "-" + p.OtherFact.ID},
				newMark{fact: p.OtherFact, Mark: mirrored},
			)
		}
	}
	return m.putMarks(marks)
}

// putMarks stores the new marks, each in place of any guess about the same pair.
func (m *merger) putMarks(newMarks []newMark) error {
	byFact := map[string][]newMark{}
	for _, mark := range newMarks {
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
		if err := m.PutMarks(s, core.Marks{Scope: fact.Scope, Marks: marks}); err != nil {
			return err
		}
	}
	if len(m.Batch.States) == statesBefore {
		return nil
	}
	return m.FenceMarks()
}
