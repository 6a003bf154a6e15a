package index

import (
	"iter"
	"math"
	"time"

	"github.com/loam-memory/loam/internal/validity"
	"github.com/loam-memory/loam/memory"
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

// endless is the first lifecycle of every segment.
var endless = lifecycle{until: never, expiresAt: never}

func microsOrNever(t time.Time) int64 {
	if t.IsZero() {
		return never
	}
	return t.UnixMicro()
}

func (g *Segment) addLifecycle(r *store.Record) uint32 {
	l := lifecycle{until: microsOrNever(r.Until), expiresAt: microsOrNever(r.ExpiresAt), first: uint32(len(g.phases))}
	held := phase{until: never, status: Active}
	var trail validity.Trail
	for _, e := range r.Audit {
		p := phase{from: e.Time.UnixMicro(), until: microsOrNever(e.Until), status: statusOf(e.Status)}
		p.interim = statusOf(trail.Follow(&r.Memory, e))
		differs := p.status != held.status || p.until != held.until || p.interim != held.interim
		if differs || e.Action == memory.ActionContest { // a second contest counts for LastChanged
			g.phases = append(g.phases, p)
			held = p
		}
	}
	l.end = uint32(len(g.phases))
	if l.first == l.end && l.until == never && l.expiresAt == never {
		return 0
	}
	g.lifecycles = append(g.lifecycles, l)
	return uint32(len(g.lifecycles) - 1)
}

// dropUnusedLifecycles keeps only the lifecycles of the given docs, which must be all of the segment's.
func (g *Segment) dropUnusedLifecycles(docs []Detail) {
	lifecycles := []lifecycle{endless}
	var phases []phase
	for i := range docs {
		if docs[i].lifecycle == 0 {
			continue
		}
		l := g.lifecycles[docs[i].lifecycle]
		first := len(phases)
		phases = append(phases, g.phases[l.first:l.end]...)
		l.first, l.end = uint32(first), uint32(len(phases))
		docs[i].lifecycle = uint32(len(lifecycles))
		lifecycles = append(lifecycles, l)
	}
	g.lifecycles, g.phases = lifecycles, phases
}

// lifecycleOf returns a doc's lifecycle, and its phases.
func (x *Index) lifecycleOf(doc int) (*lifecycle, []phase) {
	n := x.Details[doc].lifecycle
	if n == 0 {
		return &endless, nil
	}
	g := x.SegmentOf(doc)
	l := &g.lifecycles[n]
	return l, g.phases[l.first:l.end]
}

// phaseAt returns what the store held of a lifecycle at a time.
func phaseAt(phases []phase, knownAt int64) phase {
	held := phase{until: never, status: Active}
	for _, p := range phases {
		if p.from <= knownAt {
			held = p
		}
	}
	return held
}

// IsOutgoing reports whether a doc is stored as superseded, but only from a date that has not come yet.
func (x *Index) IsOutgoing(doc int, now time.Time) bool {
	l, phases := x.lifecycleOf(doc)
	last := len(phases) - 1
	return now.UnixMicro() < l.until && last >= 0 && phases[last].interim != phases[last].status
}

// RecordedAt returns when the store learned of a doc.
func (x *Index) RecordedAt(doc int) time.Time { return time.UnixMicro(x.Details[doc].recordedAt) }

// Became yields each time that a doc came to have a status.
func (x *Index) Became(doc int, status Status) iter.Seq[time.Time] {
	return func(yield func(time.Time) bool) {
		_, phases := x.lifecycleOf(doc)
		was := Active
		for _, p := range phases {
			if p.status == status && was != status && !yield(time.UnixMicro(p.from)) {
				return
			}
			was = p.status
		}
	}
}

// LastChanged returns when a doc was last contested or had its status or end changed, or else when it was recorded.
func (x *Index) LastChanged(doc int) time.Time {
	last := x.Details[doc].recordedAt
	if _, phases := x.lifecycleOf(doc); len(phases) > 0 {
		last = max(last, phases[len(phases)-1].from)
	}
	return time.UnixMicro(last)
}
