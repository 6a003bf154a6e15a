package core

import (
	"context"
	"slices"

	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/internal/storeext"
	"github.com/loam-memory/loam/internal/validity"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// An Editor is a transaction for the packages that are built on the engine. Its methods work
// on ids, check the caller, and publish their events after the commit.
type Editor struct {
	*Tx
	writes              bool
	added               []string
	retracted, archived []*store.Record
}

// Do checks the caller, and commits what work plans, all or nothing. If another writer
// gets in between it calls work again, so work must start afresh each time.
func (k *Kernel) Do(ctx context.Context, caller memory.Caller, operation string, needs memory.Role, work func(*Editor) error) error {
	c, err := k.Begin(ctx, caller, operation, needs)
	if err != nil {
		return err
	}
	defer c.End()
	return c.Write(func(tx *Tx) error {
		ed := &Editor{Tx: tx, writes: needs != memory.Reader}
		tx.AfterCommit(ed.publish)
		return work(ed)
	})
}

func (ed *Editor) publish() error {
	if len(ed.added) > 0 {
		ed.Publish(memory.EventWritten, string(Created), ed.added...)
	}
	ed.PublishRevised(memory.ActionRetract, ed.retracted)
	ed.PublishRevised(memory.ActionArchive, ed.archived)
	return nil
}

// Scope cleans a scope, and checks that the caller may read it. In a transaction that needs
// a writer, the caller must also be able to write to it.
func (ed *Editor) Scope(named string) (string, error) {
	scope, err := ed.scope(named)
	if err != nil {
		return "", err
	}
	if !ed.Reaches(scope) || ed.writes && !ed.MayWrite(scope) {
		return "", memory.Errorf(memory.ErrForbidden, "that is outside %s, to which the caller is confined", ed.Within)
	}
	return scope, nil
}

// States returns all the state records of a kind. It fails if one is damaged, because its
// callers act on what is absent: promotion would propose again what was declined.
func (ed *Editor) States(kind state.Kind) ([]store.State, error) {
	states, err := kind.All(ed.Snap)
	if err != nil {
		return nil, err
	}
	damage, err := Skipped(ed.Snap)
	if slices.ContainsFunc(damage, func(d storeext.Damage) bool { return d.State != nil && d.State.Kind == kind.Name() }) {
		return nil, Damaged("a state record of the kind " + kind.Name() + " is damaged in the store")
	}
	return states, err
}

// Get holds and returns the memories of any status that have the ids, and that the caller may read.
func (ed *Editor) Get(ids ...string) (map[string]memory.Memory, error) {
	records, err := ed.Hold(ed.Snap.ByID(ids...))
	found := make(map[string]memory.Memory, len(records))
	for _, r := range records {
		if ed.MayRead(r.Shard()) {
			found[r.ID] = validity.Seen(r, ed.Time)
		}
	}
	return found, err
}

// Shared visits every shared memory of the scopes that pass, without holding it for a change.
// It fails if one is damaged, which promotion would otherwise propose to remove from the docs.
func (ed *Editor) Shared(pass func(scope string) bool, visit func(*store.Record) error) error {
	wanted := func(s store.Shard) bool { return IsShared(s) && ed.MayRead(s) && pass(s.Scope) }
	if err := Scan(ed.Snap, wanted, visit); err != nil {
		return err
	}
	damaged, err := SkippedRecords(ed.Snap)
	for _, r := range damaged {
		if wanted(r.Shard()) {
			return DamagedMemory(r.ID)
		}
	}
	return err
}

// Successor returns the id of the current version of a superseded memory that Get has returned, or "".
func (ed *Editor) Successor(id string) (string, error) {
	current, err := CurrentVersion(ed.Snap, ed.Held(id), ed.Time, ed.Sees)
	if current == nil {
		return "", err
	}
	return current.ID, err
}

// Duplicate returns the id of the current memory that m repeats, or "", and whether their texts are the same.
func (ed *Editor) Duplicate(m memory.Memory) (id string, sameText bool, err error) {
	p, err := ed.Prepare(m)
	if err != nil {
		return "", false, err
	}
	if err := ed.Load(p); err != nil {
		return "", false, err
	}
	duplicate := FirstCurrent(ed.Duplicates(&p.Record))
	if duplicate == nil {
		return "", false, nil
	}
	return duplicate.ID, duplicate.Text == p.Text, nil
}

// Add checks, masks and stores m under its own id, without looking for duplicates. It supersedes
// the memory replaces, if Get has returned one with that id. It returns the secrets masked.
func (ed *Editor) Add(m memory.Memory, replaces string) (masked []string, err error) {
	p, err := ed.Prepare(m)
	if err != nil {
		return nil, err
	}
	r := p.RecordAt(ed.Time)
	if old := ed.Held(replaces); old != nil {
		ed.Replace(old, r, "")
	}
	ed.Audit(r, memory.AuditEntry{Action: memory.ActionRemember})
	ed.added = append(ed.added, r.ID)
	return p.Masked, nil
}

// Retract retracts memories of any kind that Get has returned.
func (ed *Editor) Retract(reason string, ids ...string) {
	for _, id := range ids {
		r := ed.Held(id)
		if r != nil && r.Status.Current() {
			ed.Retire(r, memory.Retracted, memory.AuditEntry{Action: memory.ActionRetract, Reason: reason})
			ed.retracted = append(ed.retracted, r)
		}
	}
}

// Archive archives those of the memories for which why gives a reason, and returns their ids.
func (ed *Editor) Archive(ids []string, why func(*store.Record) string) ([]string, error) {
	records, err := ed.Hold(ed.Snap.ByID(ids...))
	for _, r := range records {
		reason := why(r)
		if reason != "" && ed.CheckChange(r) == nil {
			ed.Retire(r, memory.Archived, memory.AuditEntry{Action: memory.ActionArchive, Reason: reason})
			ed.archived = append(ed.archived, r)
		}
	}
	return IDs(ed.archived), err
}
