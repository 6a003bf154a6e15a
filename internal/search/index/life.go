package index

import (
	"iter"
	"math"
	"time"

	"github.com/loam-memory/loam/store"
)

// A life is what most memories lack: an end, or a past of other statuses.
type life struct {
	until, expiresAt int64
	first, end       uint32 // in phases
}

// A phase is what the store held of a memory from one time on.
type phase struct {
	from, until int64
	status      Status
}

const never = math.MaxInt64

func microsOrNever(t time.Time) int64 {
	if t.IsZero() {
		return never
	}
	return t.UnixMicro()
}

func (x *Index) addLife(r *store.Record) uint32 {
	l := life{until: microsOrNever(r.Until), expiresAt: microsOrNever(r.ExpiresAt), first: uint32(len(x.phases))}
	held := phase{until: never, status: Active}
	for _, e := range r.Audit {
		p := phase{from: e.Time.UnixMicro(), until: microsOrNever(e.Until), status: statusOf(e.Status)}
		if p.status != held.status || p.until != held.until {
			x.phases, held = append(x.phases, p), p
		}
	}
	l.end = uint32(len(x.phases))
	if l.first == l.end && l.until == never && l.expiresAt == never {
		return 0
	}
	x.lives = append(x.lives, l)
	return uint32(len(x.lives) - 1)
}

// RecordedAt returns when the store learned of a doc.
func (x *Index) RecordedAt(doc int) time.Time { return time.UnixMicro(x.Details[doc].recordedAt) }

// Became yields each time that a doc came to have a status.
func (x *Index) Became(doc int, status Status) iter.Seq[time.Time] {
	return func(yield func(time.Time) bool) {
		l, was := &x.lives[x.Details[doc].life], Active
		for _, p := range x.phases[l.first:l.end] {
			if p.status == status && was != status && !yield(time.UnixMicro(p.from)) {
				return
			}
			was = p.status
		}
	}
}
