package core

import (
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// The versions of a fact lie end to end in time: each holds until the next one's At.

// Retire gives a current record a status that is not current.
func (tx *Tx) Retire(r *store.Record, status memory.Status, e memory.AuditEntry) {
	r.Status = status
	r.RetiredAt = tx.Time
	tx.Audit(r, e)
}

// Replace has next supersede old.
func (tx *Tx) Replace(old, next *store.Record, reason string) {
	next.Links = append(next.Links, memory.Link{Type: memory.Supersedes, To: old.ID})
	tx.EndVersion(old, next, memory.AuditEntry{Action: memory.ActionSupersede, Reason: reason})
}

// EndVersion ends old where next begins. An archived memory stays archived, and can still be
// restored once its key is free.
func (tx *Tx) EndVersion(old, next *store.Record, e memory.AuditEntry) {
	if old.Status.Current() {
		old.Status = memory.Superseded
		old.RetiredAt = tx.Time
	}
	old.Until = next.At
	e.Ref = next.ID
	tx.Audit(old, e)

	// With the clock behind, a new version is still recorded no earlier than the old one's end.
	ended := LastChanged(old)
	if next.Seq == 0 && ended.After(tx.Time) && ended.After(next.RecordedAt) {
		next.RecordedAt = ended
		for i := range next.Audit {
			next.Audit[i].Time = ended
		}
	}
}

// Backdate completes a revision that is dated before its source, and so says that the
// source never held. The versions before the source must then end where next begins.
func (tx *Tx) Backdate(source, next *store.Record, reason string) error {
	if !next.At.Before(source.At) {
		return nil
	}
	earlier, err := tx.Hold(Walk(tx.Snap, []*store.Record{source}, Predecessors, func(parent *store.Record) bool {
		return parent.Until.After(next.At) && tx.MayRead(parent.Shard()) && tx.CheckChange(parent) == nil
	}))
	for _, r := range earlier {
		if r.Until.After(next.At) {
			tx.Replace(r, next, reason)
		}
	}
	return err
}
