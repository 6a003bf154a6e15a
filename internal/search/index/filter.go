package index

import (
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam/memory"
)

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
