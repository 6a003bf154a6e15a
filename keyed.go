package loam

import (
	"errors"
	"slices"
	"time"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// held reports whether r was ever true, for however short a time.
func held(r *store.Record) bool {
	return r.Status != memory.Retracted && (r.Until.IsZero() || r.At.Before(r.Until))
}

// late reports whether m says that it is from before the holder of its key. One that
// gives no date is the newest, whatever the writers' clocks say.
func (m *pending) late(holder *store.Record) bool {
	return holder != nil && !m.At.IsZero() && m.At.Before(holder.At)
}

// settleKey puts r, which repeats no current memory, in its place among the versions
// of its key. It returns r, or the version that r repeats.
func (p *plan) settleKey(r *store.Record, dated bool, action memory.Action) (*store.Record, Outcome, error) {
	holder := p.holder(r)
	ended, after := []*store.Record{holder}, (*store.Record)(nil)
	if holder == nil || r.At.Before(holder.At) { // otherwise the holder is all that matters
		if _, err := p.hold(p.snap.ByKey(r.Shard(), true, r.Key)); err != nil {
			return nil, "", err
		}
		ended, after = neighbours(r, dated, p.shard(r.Shard()).byKey[r.Key])
	}
	if i := slices.IndexFunc(ended, func(v *store.Record) bool { return v.Text == r.Text }); i >= 0 && after != nil {
		p.confirm(ended[i], r.At)
		return ended[i], Duplicate, nil
	}
	if err := refuseRetracted(p.twins(r)); err != nil {
		return nil, "", err
	}

	outcome := Created
	switch {
	case after != nil:
		r.Status, r.Until, r.RetiredAt = memory.Superseded, after.At, p.now
	case holder != nil && r.Expired(p.now):
		return nil, "", conflict("that has expired already, and would leave the key %s with no value; retract %s instead", r.Key, holder.ID)
	case holder != nil:
		outcome = Superseded
	}
	p.audit(r, memory.AuditEntry{Action: action})
	var resumed []*pending
	for _, old := range ended {
		if dated {
			resumed = append(resumed, resumptions(old, r.At)...)
		}
		p.replace(old, r, "")
	}
	if after != nil {
		after.Links = slices.DeleteFunc(after.Links, func(l memory.Link) bool {
			return l.Type == memory.Supersedes && slices.Contains(idsOf(ended), l.To)
		})
		p.replace(r, after, "")
		p.put(after)
	}
	for _, same := range p.unkeyedCopies(r) {
		if same.Text == r.Text && after == nil {
			p.replace(same, r, "")
		}
	}
	for _, m := range resumed {
		if err := p.load(m); err != nil {
			return nil, "", err
		}
		if _, _, err := p.settle(m, memory.ActionConfirm); err != nil && !errors.Is(err, memory.ErrConflict) {
			return nil, "", err
		}
	}
	return r, outcome, nil
}

// neighbours returns the versions that r cuts short, and the one that follows r, if any.
// One without a date of its own follows them all.
func neighbours(r *store.Record, dated bool, versions []*store.Record) (ended []*store.Record, after *store.Record) {
	for _, v := range versions {
		switch {
		case !v.Status.Current() && !held(v):
		case dated && v.At.After(r.At):
			if after == nil || v.At.Before(after.At) {
				after = v
			}
		case v.Status.Current() || v.Until.IsZero() || v.Until.After(r.At):
			ended = append(ended, v)
		}
	}
	return ended, after
}

// confirm notes that a keyed fact was said still to hold at a later time. Should another
// value turn up from before then, this is how the fact is known to have come back.
func (p *plan) confirm(fact *store.Record, at time.Time) {
	if at.After(fact.At) && !slices.ContainsFunc(fact.Audit, func(e memory.AuditEntry) bool { return e.At.Equal(at) }) {
		p.audit(fact, memory.AuditEntry{Action: memory.ActionConfirm, At: at})
	}
}

// resumptions returns a fact anew for each time after cut at which it was confirmed,
// earliest first.
func resumptions(fact *store.Record, cut time.Time) (again []*pending) {
	for _, e := range fact.Audit {
		if e.At.After(cut) && (fact.Until.IsZero() || e.At.Before(fact.Until)) {
			m := &pending{Record: store.Record{Memory: fact.Memory, Digest: fact.Digest}}
			m.ID, m.At, m.Status, m.Links, m.Seq, m.Hits = memory.NewID(), e.At, memory.Active, nil, 0, 0
			m.Until, m.RecordedAt, m.RetiredAt = time.Time{}, time.Time{}, time.Time{}
			again = append(again, m)
		}
	}
	slices.SortFunc(again, func(a, b *pending) int { return a.At.Compare(b.At) })
	return again
}
