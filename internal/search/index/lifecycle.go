package index

import (
	"iter"
	"math"
	"time"

	"github.com/loam-memory/loam/internal/validity"
	"github.com/loam-memory/loam/store"
)

// A lifecycle holds a memory's end, its expiry and its past statuses. Most memories have none of
// these, so they are kept apart from Detail.
type lifecycle struct {
	until, expiresAt int64
	first, end       uint32 // its range in phases
}

// A phase is the status and Until that the store held for a memory, starting at the time from.
type phase struct {
	from, until int64
	status      Status
	// interim is the status that callers see before until. It differs from status for an outgoing version.
	interim Status
}

const never = math.MaxInt64

func microsOrNever(t time.Time) int64 {
	if t.IsZero() {
		return never
	}
	return t.UnixMicro()
}

func (x *Index) addLifecycle(r *store.Record) uint32 {
	l := lifecycle{until: microsOrNever(r.Until), expiresAt: microsOrNever(r.ExpiresAt), first: uint32(len(x.phases))}
	held := phase{until: never, status: Active}
	var trail validity.Trail
	for _, e := range r.Audit {
		p := phase{from: e.Time.UnixMicro(), until: microsOrNever(e.Until), status: statusOf(e.Status)}
		p.interim = statusOf(trail.Follow(&r.Memory, e))
		if p.status != held.status || p.until != held.until || p.interim != held.interim {
			x.phases = append(x.phases, p)
			held = p
		}
	}
	l.end = uint32(len(x.phases))
	if l.first == l.end && l.until == never && l.expiresAt == never {
		return 0
	}
	x.lifecycles = append(x.lifecycles, l)
	return uint32(len(x.lifecycles) - 1)
}

// phaseAt returns what the store held of a lifecycle at a time.
func (x *Index) phaseAt(l *lifecycle, knownAt int64) phase {
	held := phase{until: never, status: Active}
	for _, p := range x.phases[l.first:l.end] {
		if p.from <= knownAt {
			held = p
		}
	}
	return held
}

// IsOutgoing reports whether a doc is stored as superseded, but only from a date that has not come yet.
func (x *Index) IsOutgoing(doc int, now time.Time) bool {
	l := &x.lifecycles[x.Details[doc].lifecycle]
	return now.UnixMicro() < l.until && l.first < l.end && x.phases[l.end-1].interim != x.phases[l.end-1].status
}

// RecordedAt returns when the store learned of a doc.
func (x *Index) RecordedAt(doc int) time.Time { return time.UnixMicro(x.Details[doc].recordedAt) }

// Became yields each time that a doc came to have a status.
func (x *Index) Became(doc int, status Status) iter.Seq[time.Time] {
	return func(yield func(time.Time) bool) {
		l, was := &x.lifecycles[x.Details[doc].lifecycle], Active
		for _, p := range x.phases[l.first:l.end] {
			if p.status == status && was != status && !yield(time.UnixMicro(p.from)) {
				return
			}
			was = p.status
		}
	}
}

// LastChanged returns when a doc's status or end last changed, or else when it was recorded.
func (x *Index) LastChanged(doc int) time.Time {
	last := x.Details[doc].recordedAt
	if l := &x.lifecycles[x.Details[doc].lifecycle]; l.first < l.end {
		last = max(last, x.phases[l.end-1].from)
	}
	return time.UnixMicro(last)
}
