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

// Most marks are too weak to show, or have been decided on. So that a review need not read those,
// each fact that has any other also has a small record, which is written together with its marks.

// shownMarks is the value of a fact's [state.ShownMarks] record.
type shownMarks struct {
	// Scope is the fact's. With the record's owner, it lets a review pass over other people's marks unread.
	Scope  string    `json:"scope"`
	Latest time.Time `json:"latest"`
}

// latestShown returns the time of the latest mark that is shown, or the zero time.
func (marks Marks) latestShown() (latest time.Time) {
	for _, m := range marks.Marks {
		if m.Kind.IsShown() && m.Time.After(latest) {
			latest = m.Time
		}
	}
	return latest
}

// noteShownMarks brings a fact's record into line with the marks that are about to replace those in old.
func (tx *Tx) noteShownMarks(old store.State, marks Marks) error {
	latest := marks.latestShown()
	if latest.Equal(DecodeMarks(old).latestShown()) {
		return nil
	}
	s, err := state.ShownMarks.Get(tx.Snap, old.Key)
	if err != nil {
		return err
	}
	if latest.IsZero() {
		if s.Value != nil {
			tx.DeleteState(s)
		}
		return nil
	}
	s.Owner = old.Owner
	s.Value, _ = json.Marshal(shownMarks{Scope: marks.Scope, Latest: latest}) // a string and a clock's time cannot fail
	tx.PutState(s)
	return nil
}

// MarkedFacts returns the ids of the facts in some shards that have a mark to show, the latest marked first.
func MarkedFacts(snap store.Snapshot, shards map[store.Shard]bool) ([]string, error) {
	states, err := state.ShownMarks.All(snap)
	if err != nil {
		return nil, err
	}
	var ids []string
	latest := map[string]time.Time{}
	for _, s := range states {
		var shown shownMarks
		if json.Unmarshal(s.Value, &shown) == nil && shards[store.Shard{Scope: shown.Scope, Owner: s.Owner}] {
			ids = append(ids, s.Key)
			latest[s.Key] = shown.Latest
		}
	}
	slices.SortStableFunc(ids, func(a, b string) int { return latest[b].Compare(latest[a]) })
	return ids, nil
}

// DropDecidedMarks deletes the guesses about some facts that have been superseded, and those between two
// of the facts that have been dismissed. What a merge found stays, since later entries can reopen it.
func (tx *Tx) DropDecidedMarks(facts []*store.Record) error {
	byID := ByID(facts)
	states, err := state.Marks.GetAll(tx.Snap, slices.Sorted(maps.Keys(byID)))
	if err != nil {
		return err
	}
	for _, s := range states {
		fact := byID[s.Key]
		isSuperseded := validity.StatusAt(fact, tx.Time) == memory.Superseded
		marks := DecodeMarks(s)
		marks.Marks = slices.DeleteFunc(marks.Marks, func(m Mark) bool {
			other := byID[m.Other]
			return !m.Apart && (isSuperseded || other != nil && Dismissed(fact, other))
		})
		if err := tx.PutMarks(s, marks); err != nil {
			return err
		}
	}
	return nil
}
