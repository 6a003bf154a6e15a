package loam

import (
	"slices"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// The versions of a fact lie end to end in time: each holds until the next one's At.

// replace has next supersede old.
func (p *plan) replace(old, next *store.Record, reason string) {
	next.Links = append(next.Links, memory.Link{Type: memory.Supersedes, To: old.ID})
	p.retire(old, next, memory.AuditEntry{Action: memory.ActionSupersede, Reason: reason})
}

// retire ends old where next begins.
func (p *plan) retire(old, next *store.Record, e memory.AuditEntry) {
	if old.Status != memory.Superseded {
		old.Status, old.RetiredAt = memory.Superseded, p.now
	}
	old.Until, e.Ref = next.At, next.ID
	p.audit(old, e)
}

// backdate follows a revision that is dated before its source, and so says that the
// source never held. The versions before that must then end where next begins.
func (p *plan) backdate(source, next *store.Record, reason string) error {
	if !next.At.Before(source.At) {
		return nil
	}
	earlier, err := p.hold(walk(p.snap, []*store.Record{source}, parents, func(parent, child *store.Record) bool {
		return replacedBy(parent, child) && parent.Until.After(next.At) && p.mayRead(parent.Shard()) && p.mayWrite(parent.Scope) == nil
	}))
	for _, r := range earlier {
		if r.Until.After(next.At) {
			p.replace(r, next, reason)
		}
	}
	return err
}

// held reports whether r was ever true, for however short a time.
func held(r *store.Record) bool {
	return r.Status != memory.Retracted && (r.Until.IsZero() || r.At.Before(r.Until))
}

// late reports whether m says that it is from before the holder of its key. One that
// gives no date is the newest, whatever the writers' clocks say.
func (m *pending) late(holder *store.Record) bool {
	return holder != nil && !m.At.IsZero() && m.At.Before(holder.At)
}

// insertLate puts r, which is dated before the holder of its key, in its place among
// the key's versions. It returns r, or the version that r repeats.
func (p *plan) insertLate(r, holder *store.Record, action memory.Action) (*store.Record, error) {
	if _, err := p.hold(p.snap.ByKey(r.Shard(), true, r.Key)); err != nil {
		return nil, err
	}
	var before *store.Record
	after := holder
	for _, v := range p.shard(r.Shard()).byKey[r.Key] {
		switch {
		case v.Status == memory.Retracted:
		case v.Text == r.Text && v.At.Equal(r.At):
			return v, nil
		case v.Status != memory.Superseded || !held(v):
		case v.At.After(r.At):
			if v.At.Before(after.At) {
				after = v
			}
		case v.Until.After(r.At):
			before = v
		}
	}
	switch {
	case before != nil && before.Text == r.Text:
		return before, nil
	case after == holder && holder.Text == r.Text:
		return holder, nil
	}
	if err := refuseRetracted(p.twins(r)); err != nil {
		return nil, err
	}

	r.Status, r.Until, r.RetiredAt = memory.Superseded, after.At, p.now
	p.audit(r, memory.AuditEntry{Action: action})
	if before != nil {
		after.Links = slices.DeleteFunc(after.Links, func(l memory.Link) bool { return l.Type == memory.Supersedes && l.To == before.ID })
		p.replace(before, r, "")
	}
	p.replace(r, after, "")
	p.put(after)
	return r, nil
}
