package index

import (
	"iter"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam/memory"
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

// A Filter says which memories a read is about. Unset fields allow anything,
// but expired memories never pass.
type Filter struct {
	Now      time.Time
	Statuses []memory.Status
	Kinds    []memory.Kind
	// Tags must all be there, in any letter case.
	Tags        []string
	Agent, User string
	// At must be at or after After, and before Before.
	After, Before time.Time
	// KnownAt takes each memory as the store held it then, before Statuses and AsOf apply.
	KnownAt time.Time
	// AsOf must be at or after At, and before Until.
	AsOf time.Time
}

// Narrow reports whether f selects by more than status and expiry.
func (f Filter) Narrow() bool {
	return len(f.Kinds)+len(f.Tags) > 0 || f.Agent != "" || f.User != "" ||
		!f.After.IsZero() || !f.Before.IsZero() || !f.KnownAt.IsZero() || !f.AsOf.IsZero()
}

// A Matcher is a filter made ready for one index.
type Matcher struct {
	x                  *Index
	docs               int
	kinds, statuses    uint8 // a bit for each that is allowed
	tags               []SymbolSet
	agent, user        Symbol
	now, after, before int64
	knownAt, asOf      int64
	travels, rewinds   bool
}

// Matcher prepares f for the docs of v.
func (v View) Matcher(f Filter) *Matcher {
	m := &Matcher{
		x: v.Index, docs: v.Len,
		kinds: mask(memory.Kinds(), f.Kinds), statuses: mask(memory.Statuses(), f.Statuses),
		agent: v.symbol(agentName, f.Agent), user: v.symbol(userName, f.User),
		now: f.Now.UnixMicro(), after: f.After.UnixMicro(), before: microsOrNever(f.Before),
		knownAt: f.KnownAt.UnixMicro(), rewinds: !f.KnownAt.IsZero(),
		asOf: f.AsOf.UnixMicro(), travels: !f.AsOf.IsZero(),
	}
	if f.Agent != "" && m.agent == 0 || f.User != "" && m.user == 0 {
		m.docs = 0
	}
	for _, tag := range f.Tags {
		m.tags = append(m.tags, v.symbols(wholeTag, strings.ToLower(tag)))
	}
	return m
}

func mask[T comparable](all, allowed []T) (bits uint8) {
	for i, v := range all {
		if len(allowed) == 0 || slices.Contains(allowed, v) {
			bits |= 1 << i
		}
	}
	return bits
}

// Might is a quick first test, true of every doc that passes.
func (m *Matcher) Might(d *Doc) bool {
	return m.kinds>>d.Kind&1 != 0 && (m.statuses>>d.Status&1 != 0 || m.rewinds)
}

// Possible is false when the index plainly has no doc that passes.
func (m *Matcher) Possible() bool {
	for status, n := range m.x.Totals.Status {
		if n > 0 && (m.statuses>>status&1 != 0 || m.rewinds) {
			return m.docs > 0
		}
	}
	return false
}

// Match reports whether a doc passes the filter.
func (m *Matcher) Match(doc int) bool {
	if doc >= m.docs || !m.Might(&m.x.Docs[doc]) {
		return false
	}
	d := &m.x.Details[doc]
	l := &m.x.lives[d.life]
	if l.expiresAt <= m.now || d.At < m.after || d.At >= m.before ||
		m.agent != 0 && d.agent != m.agent || m.user != 0 && d.user != m.user {
		return false
	}
	for _, tagged := range m.tags {
		if !tagged.Has(d.Tags) {
			return false
		}
	}
	until := l.until
	if m.rewinds {
		held := phase{until: never, status: Active}
		for _, p := range m.x.phases[l.first:l.end] {
			if p.from <= m.knownAt {
				held = p
			}
		}
		if until = held.until; d.recordedAt > m.knownAt || m.statuses>>held.status&1 == 0 {
			return false
		}
	}
	return !m.travels || d.At <= m.asOf && m.asOf < until
}
