package loam

import (
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// The versions of a fact lie end to end in time: each holds until the next one's At.

// replace has next supersede old.
func (p *plan) replace(old, next *store.Record, reason string) {
	next.Links = append(next.Links, memory.Link{Type: memory.Supersedes, To: old.ID})
	p.retire(old, next, memory.AuditEntry{Action: memory.ActionSupersede, Reason: reason})
}

// retire ends old where next begins. An archived memory stays so, and can still be
// restored once its key is free.
func (p *plan) retire(old, next *store.Record, e memory.AuditEntry) {
	if old.Status.Current() {
		old.Status, old.RetiredAt = memory.Superseded, p.now
	}
	old.Until, e.Ref = next.At, next.ID
	p.audit(old, e)
	// With the clock behind, a new version is still recorded no earlier than the old one's end.
	if ended := lastChanged(old); next.Seq == 0 && ended.After(p.now) && ended.After(next.RecordedAt) {
		next.RecordedAt = ended
		for i := range next.Audit {
			next.Audit[i].Time = ended
		}
	}
}

// backdate follows a revision that is dated before its source, and so says that the
// source never held. The versions before that must then end where next begins.
func (p *plan) backdate(source, next *store.Record, reason string) error {
	if !next.At.Before(source.At) {
		return nil
	}
	earlier, err := p.hold(walk(p.snap, []*store.Record{source}, predecessors, func(parent *store.Record) bool {
		return parent.Until.After(next.At) && p.mayRead(parent.Shard()) && p.mayChange(parent) == nil
	}))
	for _, r := range earlier {
		if r.Until.After(next.At) {
			p.replace(r, next, reason)
		}
	}
	return err
}
