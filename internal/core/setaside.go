package core

import (
	"encoding/json"
	"iter"
	"slices"
	"strings"

	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/internal/storeext"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A SetAside is a damaged memory as its state record keeps it.
type SetAside struct {
	// Memory is what an erasure selects it by, and has no text.
	Memory memory.Memory              `json:"memory"`
	Row    map[string]json.RawMessage `json:"row"`
	Uses   []memory.Use               `json:"uses,omitempty"`

	// State is the record that holds it.
	State store.State `json:"-"`
}

// NewSetAside describes a damaged memory that is still in its shard.
func NewSetAside(snap store.Snapshot, d storeext.Damage) (aside *SetAside, err error) {
	r := d.Record
	aside = &SetAside{
		Memory: memory.Memory{
			ID: r.ID, Scope: r.Scope, Kind: r.Kind, Status: r.Status, Private: r.Private, User: r.User, Session: r.Session, Links: r.Links,
		},
		State: state.DamagedMemory.New(memory.NewID()),
	}
	if aside.Uses, err = UsesOf(snap, r); err != nil {
		return nil, err
	}
	return aside, json.Unmarshal(d.Row, &aside.Row)
}

// ReadSetAside returns the memories that have been set aside, even if damage has struck again.
func ReadSetAside(snap store.Snapshot) (all []*SetAside, err error) {
	states, err := state.DamagedMemory.All(snap)
	if err != nil {
		return nil, err
	}
	damage, err := Skipped(snap)
	for _, d := range damage {
		if d.State != nil && d.State.Kind == state.DamagedMemory.Name() {
			states = append(states, *d.State)
		}
	}
	for _, record := range states {
		aside := &SetAside{State: record}
		if json.Unmarshal(record.Value, aside) != nil { // nothing says whose it is, so it is the root scope's
			raw, _ := json.Marshal(map[string][]byte{"base64": record.Value}) // bytes cannot fail
			aside.Memory = memory.Memory{ID: record.Key, Scope: "/"}
			aside.Row = map[string]json.RawMessage{"unreadable": raw}
		}
		all = append(all, aside)
	}
	return all, err
}

// PutSetAside writes the state record of a memory that is set aside.
func (tx *Tx) PutSetAside(aside *SetAside) (err error) {
	record := aside.State
	record.Value, err = json.Marshal(aside)
	tx.PutState(record)
	return err
}

// SetDamageAside plans the move of every damaged row of the tenant.
func (tx *Tx) SetDamageAside() error {
	if err := Scan(tx.Snap, EveryShard, func(*store.Record) error { return nil }); err != nil {
		return err
	}
	if _, err := tx.Snap.States("", ""); err != nil {
		return err
	}
	damage, err := Skipped(tx.Snap)
	if err != nil {
		return err
	}
	for _, d := range damage {
		if d.Record == nil {
			err = tx.setStateAside(d)
		} else {
			err = tx.setMemoryAside(d)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (tx *Tx) setMemoryAside(d storeext.Damage) error {
	aside, err := NewSetAside(tx.Snap, d)
	if err != nil {
		return err
	}
	tx.Batch.Erase = append(tx.Batch.Erase, d.Record)
	tx.Batch.Forget = true
	return tx.PutSetAside(aside)
}

func (tx *Tx) setStateAside(d storeext.Damage) error {
	if d.State.Kind == state.DamagedMemory.Name() { // it must stay where erasures look
		all, err := ReadSetAside(tx.Snap)
		if err != nil {
			return err
		}
		return tx.PutSetAside(all[slices.IndexFunc(all, func(a *SetAside) bool { return a.State.Key == d.State.Key })])
	}
	tx.DeleteState(*d.State)
	tx.PutState(store.State{Kind: state.DamagedState.Name(), Key: memory.NewID(), Owner: d.State.Owner, Value: d.Row})
	if d.State.Kind == state.PendingScrub.Name() {
		tx.MarkScrubPending(Sweep{})
	}
	return nil
}

// A remainsSnapshot also returns the remains of damaged memories, set aside or not. It is for
// choosing what to erase and for following links; no remains may be written back as a record.
type remainsSnapshot struct {
	store.Snapshot
	aside []*store.Record // with no Seq
}

// WithRemains returns snap with the remains of damaged memories added to its reads.
func WithRemains(snap store.Snapshot) (store.Snapshot, error) {
	all, err := ReadSetAside(snap)
	if err != nil {
		return nil, err
	}
	s := remainsSnapshot{Snapshot: snap}
	for _, aside := range all {
		s.aside = append(s.aside, &store.Record{Memory: aside.Memory})
	}
	// One that has been imported again is erased by way of its new record, which has the same id.
	restored, err := snap.ByID(IDs(s.aside)...)
	isRestored := SetOf(IDs(restored))
	s.aside = slices.DeleteFunc(s.aside, func(r *store.Record) bool { return isRestored[r.ID] })
	return s, err
}

func findWithRemains(snap store.Snapshot, ids []string) ([]*store.Record, error) {
	snap, err := WithRemains(snap)
	if err != nil {
		return nil, err
	}
	return snap.ByID(ids...)
}

// remains returns those that pass, of the set aside and of what the snapshot has met.
func (s remainsSnapshot) remains(pass func(*store.Record) bool) ([]*store.Record, error) {
	records, err := SkippedRecords(s.Snapshot)
	return slices.DeleteFunc(append(records, s.aside...), func(r *store.Record) bool { return !pass(r) }), err
}

// Heads adds the shards that hold nothing but what is set aside. It serves only a read of them all.
func (s remainsSnapshot) Heads(owners []memory.Owner, scopes []string) ([]store.Head, error) {
	heads, err := s.Snapshot.Heads(owners, scopes)
	if owners != nil || scopes != nil {
		return heads, err
	}
	for _, r := range s.aside {
		if !slices.ContainsFunc(heads, func(h store.Head) bool { return h.Shard == r.Shard() }) {
			heads = append(heads, store.Head{Shard: r.Shard()})
		}
	}
	return heads, err
}

func (s remainsSnapshot) Changes(shard store.Shard, after int64) iter.Seq2[*store.Record, error] {
	return func(yield func(*store.Record, error) bool) {
		for r, err := range s.Snapshot.Changes(shard, after) {
			if !yield(r, err) || err != nil {
				return
			}
		}
		remains, err := s.remains(func(r *store.Record) bool { return r.Shard() == shard })
		if err != nil {
			yield(nil, err)
			return
		}
		for _, r := range remains {
			if !yield(r, nil) {
				return
			}
		}
	}
}

func (s remainsSnapshot) ByID(ids ...string) ([]*store.Record, error) {
	found, err := s.Snapshot.ByID(ids...)
	if err != nil {
		return nil, err
	}
	missing := SetOf(ids)
	for _, r := range found {
		delete(missing, r.ID)
	}
	remains, err := s.remains(func(r *store.Record) bool { return missing[r.ID] })
	return append(found, remains...), err
}

// Blank takes a user's name off it, and reports whether the name was there.
func (a *SetAside) Blank(user string) (found bool) {
	if IsUser(a.Memory.User, user) {
		a.Memory.User = ""
		found = true
	}
	for _, column := range []string{"user", "speaker"} {
		var name string
		if json.Unmarshal(a.Row[column], &name) == nil && (IsUser(name, user) || column == "speaker" && strings.EqualFold(name, user)) {
			a.Row[column] = json.RawMessage("null")
			found = true
		}
	}
	// The audit entries may no longer parse, so they are edited as text.
	for _, name := range NamesOf(user) {
		quoted, _ := json.Marshal(name) // text cannot fail
		actor := `"user":` + string(quoted)
		var audit string
		if json.Unmarshal(a.Row["audit"], &audit) == nil && strings.Contains(audit, actor) {
			a.Row["audit"], _ = json.Marshal(strings.ReplaceAll(audit, actor, `"user":""`))
			found = true
		}
	}
	for i, use := range a.Uses {
		if IsUser(use.Actor.User, user) {
			a.Uses[i].Actor.User = ""
			found = true
		}
	}
	return found
}
