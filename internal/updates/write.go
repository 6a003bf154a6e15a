package updates

import (
	"maps"
	"slices"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/store"
)

// mostMarks is how many marks a fact keeps.
const mostMarks = 6

// A markWriter gathers the changes that one transaction makes to marks.
type markWriter struct {
	tx *core.Tx
	// exists holds the facts that the changes are about, as the transaction sees them.
	exists map[string]*store.Record
	states map[string]store.State
	marks  map[string]core.Marks
}

// newMarkWriter reads some facts and their marks.
func newMarkWriter(tx *core.Tx, ids []string) (*markWriter, error) {
	records, err := tx.Hold(tx.Snap.ByID(ids...))
	if err != nil {
		return nil, err
	}
	w := &markWriter{tx: tx, exists: core.ByID(records), states: map[string]store.State{}, marks: map[string]core.Marks{}}
	states, err := state.Marks.GetAll(tx.Snap, core.IDs(records))
	for _, s := range states {
		w.states[s.Key] = s
		w.marks[s.Key] = core.DecodeMarks(s)
	}
	return w, err
}

// isJudged reports whether a language model has given its verdict on a pair, or a merge has found that it clashes.
func (w *markWriter) isJudged(a, b string) bool {
	judges := func(id, other string) bool {
		return slices.ContainsFunc(w.marks[id].Marks, func(m core.Mark) bool { return m.Other == other && (m.Model != "" || m.Apart) })
	}
	return judges(a, b) || judges(b, a)
}

// set replaces any marks between two facts with a mark on the first. It does nothing if either is gone.
func (w *markWriter) set(id string, m core.Mark) {
	if w.exists[id] == nil || w.exists[m.Other] == nil {
		return
	}
	w.unset(id, m.Other)
	m.Time = w.tx.Time
	w.add(id, m)
	if m.Kind == core.MarkConflict {
		mirrored := m
		mirrored.Other = id
		w.add(m.Other, mirrored)
	}
}

// unset removes any marks between two facts.
func (w *markWriter) unset(a, b string) {
	w.remove(a, b)
	w.remove(b, a)
}

func (w *markWriter) remove(id, other string) {
	marks, found := w.marks[id]
	if !found {
		return
	}
	marks.Marks = slices.DeleteFunc(marks.Marks, func(m core.Mark) bool { return m.Other == other })
	w.marks[id] = marks
}

// add puts a mark first. If the fact then has too many, it drops the earliest weak one, or else the earliest guess.
func (w *markWriter) add(id string, m core.Mark) {
	marks := slices.Insert(w.marks[id].Marks, 0, m)
	if len(marks) > mostMarks {
		drop := 0
		for i, m := range marks {
			if !m.Apart {
				drop = i
			}
		}
		for i, m := range marks {
			if !m.Kind.IsShown() {
				drop = i
			}
		}
		marks = slices.Delete(marks, drop, drop+1)
	}
	w.marks[id] = core.Marks{Scope: w.exists[id].Scope, Marks: marks}
}

// flush puts the changes in the transaction.
func (w *markWriter) flush() error {
	before := len(w.tx.Batch.States)
	for _, id := range slices.Sorted(maps.Keys(w.marks)) {
		s, found := w.states[id]
		if !found {
			s = state.Marks.New(id)
			s.Owner = w.exists[id].Owner()
		}
		if err := w.tx.PutMarks(s, w.marks[id]); err != nil {
			return err
		}
	}
	if len(w.tx.Batch.States) == before {
		return nil
	}
	return w.tx.FenceMarks()
}
