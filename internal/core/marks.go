package core

import (
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/internal/validity"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A mark is a guess that two facts bear on each other. Package updates makes them. They are kept
// apart from the facts, so making one changes no memory and disturbs no index. Whether a mark
// still stands, and whether the caller may know of it, is decided each time that it is read.

// A MarkKind says how the other fact of a mark bears on the marked one. The values are stored.
type MarkKind string

// The kinds of mark.
const (
	// MarkUpdate says that the other fact is newer, and probably replaces this one.
	MarkUpdate MarkKind = "update"
	// MarkDuplicate says that the other fact came later, and probably says the same.
	MarkDuplicate MarkKind = "duplicate"
	// MarkConflict says that one of the two probably replaces the other, but their dates do not
	// tell which. Both facts have the mark.
	MarkConflict MarkKind = "conflict"
	// MarkPossible says that the other fact is newer, and is on the same topic. It is too weak to
	// show. It only puts the newer first where both answer a query, and waits for a language model.
	MarkPossible MarkKind = "possible"
	// MarkCompatible says that a language model found that both facts hold.
	MarkCompatible MarkKind = "compatible"
	// MarkClash says that a merge found a conflict in the fact's entries, which [Clashes] reads. It is stored with
	// the fact's own id as the other.
	MarkClash MarkKind = "clash"
)

// IsShown reports whether callers are told of marks of this kind.
func (k MarkKind) IsShown() bool { return k != MarkPossible && k != MarkCompatible }

// A Mark is one guess about a fact. Its JSON is a stored format.
type Mark struct {
	Other string   `json:"other"`
	Kind  MarkKind `json:"kind"`
	// Reason is the rule's, or the language model's if Model is set.
	Reason string `json:"reason,omitempty"`
	Model  string `json:"model,omitempty"`
	// Unanswered names a language model that was asked and gave no verdict, so that it is not asked again.
	Unanswered string    `json:"unanswered,omitempty"`
	Time       time.Time `json:"time"`
	// Apart says that this is no guess: a merge found that the two facts were written apart, and clash.
	Apart bool `json:"apart,omitempty"`
}

// Marks is the value of a fact's [state.Marks] record.
type Marks struct {
	// Scope is the fact's.
	Scope string `json:"scope"`
	Marks []Mark `json:"marks"`
}

// DecodeMarks reads a state record. One that is missing or unreadable holds no marks.
func DecodeMarks(s store.State) Marks {
	var marks Marks
	if json.Unmarshal(s.Value, &marks) != nil {
		return Marks{}
	}
	return marks
}

// PutMarks writes a fact's marks over the record that was read, and deletes it if there are none.
func (tx *Tx) PutMarks(s store.State, marks Marks) error {
	if err := tx.noteShownMarks(s, marks); err != nil {
		return err
	}
	if len(marks.Marks) == 0 {
		if s.Value != nil {
			tx.DeleteState(s)
		}
		return nil
	}
	value, _ := json.Marshal(marks) // it holds only strings and a clock's times
	if string(value) != string(s.Value) {
		s.Value = value
		tx.PutState(s)
	}
	return nil
}

// FenceMarks makes the transaction conflict with every other one that calls it. The writers of
// marks and the sweep after an erasure both do, so no mark of an erased fact slips in behind the sweep.
func (tx *Tx) FenceMarks() error {
	fence, err := state.MarkFence.Get(tx.Snap, "fence")
	fence.Value = []byte("{}")
	tx.PutState(fence)
	return err
}

// A Pair is a mark that still stands, with its two facts.
type Pair struct {
	Mark
	Fact, OtherFact *store.Record
}

// Pairs returns the marks of some records that still stand, in the order of the records. A mark
// stands while neither fact has been dismissed as the other's match, and both are current and
// readable. If the other fact has been superseded, its current version takes its place. A mark does
// not stand while the other fact is outside its dates.
func Pairs(snap store.Snapshot, records []*store.Record, now time.Time, readable func(*store.Record) bool) ([]Pair, error) {
	records = slices.DeleteFunc(slices.Clone(records), func(r *store.Record) bool { return !IsCurrentFact(r, now) })
	states, err := state.Marks.GetAll(snap, IDs(records))
	if err != nil || len(states) == 0 {
		return nil, err
	}
	marks := make(map[string][]Mark, len(states))
	otherIDs := map[string]bool{}
	for _, s := range states {
		marks[s.Key] = slices.DeleteFunc(DecodeMarks(s).Marks, func(m Mark) bool { return m.Kind == MarkCompatible || m.Kind == MarkClash })
		for _, m := range marks[s.Key] {
			otherIDs[m.Other] = true
		}
	}
	others := ByID(records)
	maps.DeleteFunc(otherIDs, func(id string, _ bool) bool { return others[id] != nil })
	found, err := snap.ByID(slices.Collect(maps.Keys(otherIDs))...)
	if err != nil {
		return nil, err
	}
	maps.Copy(others, ByID(found))

	var pairs []Pair
	for _, r := range records {
		paired := map[string]bool{r.ID: true}
		for _, m := range marks[r.ID] {
			other := others[m.Other]
			if other == nil || Dismissed(r, other) {
				continue
			}
			if validity.StatusAt(other, now) == memory.Superseded && m.Kind == MarkUpdate && readable(other) {
				if other, err = CurrentVersion(snap, other, now, readable); err != nil {
					return nil, err
				}
			}
			inForce := other != nil && other.Kind == memory.Fact && validity.InForce(other, now)
			if inForce && !paired[other.ID] && readable(other) && !Dismissed(r, other) {
				paired[other.ID] = true
				pairs = append(pairs, Pair{Mark: m, Fact: r, OtherFact: other})
			}
		}
	}
	return pairs, nil
}

// IsCurrentFact reports whether r is of the kind and status that marks are about.
func IsCurrentFact(r *store.Record, now time.Time) bool {
	return r.Kind == memory.Fact && validity.StatusAt(r, now).Current()
}

// Dismissed reports whether someone has said that two facts both hold.
func Dismissed(a, b *store.Record) bool {
	dismisses := func(r *store.Record, id string) bool {
		return slices.ContainsFunc(r.Audit, func(e memory.AuditEntry) bool { return e.Action == memory.ActionDismiss && e.Ref == id })
	}
	return dismisses(a, b.ID) || dismisses(b, a.ID)
}

// ShowMarks fills in the fields of m that the pairs speak of.
func ShowMarks(m *memory.Memory, pairs []Pair) {
	for _, p := range pairs {
		if p.Fact.ID != m.ID {
			continue
		}
		switch p.Kind {
		case MarkUpdate:
			m.Newer = append(m.Newer, p.OtherFact.ID)
		case MarkConflict:
			m.Conflicts = append(m.Conflicts, p.OtherFact.ID)
		case MarkDuplicate:
			m.Duplicates = append(m.Duplicates, p.OtherFact.ID)
		}
	}
}

// PresentMarked is [Call.Present] with the marks that lead to records which pass a test.
func (c *Call) PresentMarked(snap store.Snapshot, records []*store.Record, readable func(*store.Record) bool) ([]memory.Memory, error) {
	memories, err := c.Present(snap, records...)
	if err != nil {
		return nil, err
	}
	pairs, err := Pairs(snap, records, c.Now(), readable)
	for i := range memories {
		ShowMarks(&memories[i], pairs)
	}
	return memories, err
}
