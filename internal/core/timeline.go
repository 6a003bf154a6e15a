package core

import (
	"cmp"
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
	Link(next, old)
	tx.EndVersion(old, next, memory.AuditEntry{Action: memory.ActionSupersede, Reason: reason})
}

// The Change of an entry that ends a version whose writer knew that it had a successor already. They are a stored
// format: they tell such an entry from a second correction, made in another store.
const (
	endedAgain = "a version with an earlier date follows it"         // it was a past version
	endedEarly = "replaced before its next version was due to begin" // it was an outgoing one
)

// EndVersion ends old where next begins, unless it ends sooner by itself. An archived memory stays
// archived, and can still be restored once its key is free.
func (tx *Tx) EndVersion(old, next *store.Record, e memory.AuditEntry) {
	hasSuccessor := old.Status == memory.Superseded || len(StandingEndings(old)) > 0
	if tx.IsCurrent(old) {
		if hasSuccessor {
			e.Change = cmp.Or(e.Change, endedEarly)
		}
		old.Status = memory.Superseded
		old.RetiredAt = tx.Time
	} else if hasSuccessor {
		e.Change = cmp.Or(e.Change, endedAgain)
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
	for _, old := range ended {
		last := &old.Audit[len(old.Audit)-1]
		if Unlink(following, old) && IsEnding(*last) && last.Ref == r.ID {
			last.Change = ComesBefore(following.ID)
		}
	}
	tx.Replace(r, following, "")
	tx.Put(following)
}

// ComesBefore returns the Change of an entry which says that the new successor has come in before another, and that the
// other has lost its link. It is a stored format: a merge goes by it.
func ComesBefore(following string) string { return "its successor comes before " + following }

// Link adds the link by which next supersedes old, and reports whether it is new.
func Link(next, old *store.Record) bool {
	link := memory.Link{Type: memory.Supersedes, To: old.ID}
	if slices.Contains(next.Links, link) {
		return false
	}
	next.Links = append(next.Links, link)
	return true
}

// Unlink removes the link by which next supersedes old, and reports whether there was one.
func Unlink(next, old *store.Record) bool {
	had := len(next.Links)
	next.Links = slices.DeleteFunc(next.Links, func(l memory.Link) bool { return l.Type == memory.Supersedes && l.To == old.ID })
	return len(next.Links) < had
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
