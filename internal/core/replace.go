package core

import (
	"slices"
	"time"

	"github.com/loam-memory/loam/internal/validity"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
	"github.com/loam-memory/loam/store"
)

// This file settles a pair of facts that both exist: one replaces the other, or both hold.

// ByExisting is the Change of an audit entry that a [Tx.SupersedeBy] left, and that can be undone.
const ByExisting = "replaced by an existing fact"

// replacedAnother is the Change of the entry on a fact that has replaced one of another shard.
const replacedAnother = "replaced an existing fact"

// SupersedeBy has one held, current fact replace another, which the caller may change. It returns the
// fact that is then current. That is by, unless old has a key and by has none: a key never changes,
// so a copy of by takes it.
func (tx *Tx) SupersedeBy(old, by *store.Record, reason string) (*store.Record, error) {
	if err := tx.checkReplaces(old, by); err != nil {
		return nil, err
	}
	if old.Key != "" && by.Key == "" && old.Shard() == by.Shard() {
		return tx.supersedeByKeyedCopy(old, by, reason)
	}
	entry := memory.AuditEntry{Action: memory.ActionSupersede, Reason: reason, Change: ByExisting}
	if by.Private && !old.Private { // what is said of a private memory is private too
		entry.Reason = ""
	}
	Link(by, old)
	tx.EndVersion(old, by, entry)
	if old.Shard() == by.Shard() {
		tx.Put(by)
		tx.inheritStanding(by, old)
	} else {
		tx.Audit(by, memory.AuditEntry{Action: memory.ActionSupersede, Change: replacedAnother}) // so that a read knows to check the link
	}
	return by, nil
}

func (tx *Tx) checkReplaces(old, by *store.Record) error {
	switch {
	case old == by:
		return Invalid("%s cannot replace itself", old.ID)
	case old.Kind != by.Kind:
		return Invalid("%s is a %s, so it cannot replace %s, which is a %s", by.ID, by.Kind, old.ID, old.Kind)
	case !policy.ScopeContains(old.Scope, by.Scope) && !policy.ScopeContains(by.Scope, old.Scope):
		return Invalid("%s is in %s and %s in %s, which are never read together", old.ID, old.Scope, by.ID, by.Scope)
	case by.Private && !old.Private && old.User != tx.User:
		return memory.Errorf(memory.ErrForbidden,
			"%s is private, so that would take another's shared fact away from everyone else; share it first, or contest %s", by.ID, old.ID)
	}
	return nil
}

// inheritStanding keeps a pin, and a higher importance, from being lost with the fact that had it.
func (tx *Tx) inheritStanding(next, old *store.Record) {
	before := next.Memory
	next.Pinned = next.Pinned || old.Pinned
	next.Importance = max(next.Importance, old.Importance)
	if change := DescribeChange(&before, &next.Memory); change != "" {
		tx.Audit(next, memory.AuditEntry{Action: memory.ActionSet, Reason: "from the fact that it replaced", Change: change})
	}
}

func (tx *Tx) supersedeByKeyedCopy(old, by *store.Record, reason string) (*store.Record, error) {
	if validity.IsOutgoing(by, tx.Time) {
		return nil, Conflict("%s is itself replaced from %s, so it cannot take the key %s; remember its text with that key instead",
			by.ID, tx.Day(by.Until), old.Key)
	}
	following, err := tx.Following(old)
	if err != nil {
		return nil, err
	}
	keyed := newVersionOf(by).RecordAt(tx.Time)
	keyed.Key = old.Key
	keyed.Pinned = by.Pinned || old.Pinned
	keyed.Importance = max(by.Importance, old.Importance)
	tx.Replace(old, keyed, reason)
	tx.Replace(by, keyed, reason)
	tx.Audit(keyed, memory.AuditEntry{Action: memory.ActionSupersede, Reason: reason})
	if tx.Waits(old) {
		err = tx.Backdate(old, keyed, reason)
	}
	if err == nil && following != nil {
		err = tx.InsertBefore(keyed, old, following)
	}
	return keyed, err
}

// newVersionOf returns a copy of a fact under a new id, with none of its history.
func newVersionOf(fact *store.Record) *Pending {
	m := fact.Memory
	m.ID = memory.NewID()
	m.Status = memory.Active
	m.Links = nil
	m.Seq = 0
	m.Hits = 0
	m.Until = time.Time{}
	m.RecordedAt = time.Time{}
	m.RetiredAt = time.Time{}
	return &Pending{Record: store.Record{Memory: m, Digest: fact.Digest}}
}

// WasSupersededBy reports whether r is superseded, and it was [Tx.SupersedeBy] that did it.
func WasSupersededBy(r *store.Record) bool {
	if r.Status != memory.Superseded {
		return false
	}
	for _, e := range slices.Backward(r.Audit) {
		if IsEnding(e) {
			return e.Change == ByExisting
		}
	}
	return false
}

// UndoSupersedeBy parts a fact that has just been restored from the one that had replaced it,
// and notes that both hold, so that they are not paired again.
func (tx *Tx) UndoSupersedeBy(restored *store.Record, replacedBy, reason string) error {
	found, err := tx.Hold(tx.Snap.ByID(replacedBy))
	if err != nil || len(found) == 0 {
		return err
	}
	by := found[0]
	Unlink(by, restored)
	tx.Put(by)
	if !tx.Sees(by) {
		return nil
	}
	return tx.Dismiss(restored, by, reason)
}

// Dismiss records that two held facts both hold, so that no mark between them stands again.
// The entry goes on the one with fewer readers, all of whom can read the other.
func (tx *Tx) Dismiss(a, b *store.Record, reason string) error {
	on, other := a, b
	if HasFewerReaders(b, a) {
		on, other = b, a
	}
	if err := tx.CheckChange(on); err != nil {
		return err
	}
	if !Dismissed(a, b) {
		tx.Audit(on, memory.AuditEntry{Action: memory.ActionDismiss, Ref: other.ID, Reason: reason})
	}
	return nil
}

// HasFewerReaders reports whether a is private and b is not, or else whether a is in a deeper scope.
func HasFewerReaders(a, b *store.Record) bool {
	if a.Private != b.Private {
		return a.Private
	}
	return a.Scope != b.Scope && policy.ScopeContains(b.Scope, a.Scope)
}
