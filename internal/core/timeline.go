package core

import (
	"slices"
	"time"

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
	link := memory.Link{Type: memory.Supersedes, To: old.ID}
	if !slices.Contains(next.Links, link) {
		next.Links = append(next.Links, link)
	}
	tx.EndVersion(old, next, memory.AuditEntry{Action: memory.ActionSupersede, Reason: reason})
}

// EndVersion ends old where next begins, unless it ends sooner by itself. An archived memory stays
// archived, and can still be restored once its key is free.
func (tx *Tx) EndVersion(old, next *store.Record, e memory.AuditEntry) {
	if tx.IsCurrent(old) {
		old.Status = memory.Superseded
		old.RetiredAt = tx.Time
	}
	endBy(old, next.At)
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

// endBy has r end at a time, unless it ends sooner already.
func endBy(r *store.Record, end time.Time) {
	if r.Until.IsZero() || end.Before(r.Until) {
		r.Until = end
	}
}

// handOver has following supersede r, in place of the versions that r has ended.
func (tx *Tx) handOver(r *store.Record, ended []*store.Record, following *store.Record) {
	following.Links = slices.DeleteFunc(following.Links, func(l memory.Link) bool {
		return l.Type == memory.Supersedes && slices.Contains(IDs(ended), l.To)
	})
	tx.Replace(r, following, "")
	tx.Put(following)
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
