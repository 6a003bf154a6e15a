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
	// Tags selects the memories that have all of these tags, in any letter case.
	Tags                 []string
	Agent, User, Session string
	// Metadata selects the memories that have all of these entries.
	Metadata []Fingerprint
	// File selects the facts that are anchored to a path, to anything inside it, or to a folder that it is in.
	File string
	// After and Before select the memories for which After <= At < Before.
	After, Before time.Time
	// KnownAt, if set, takes each memory as the store held it at that time. Statuses and AsOf then
	// apply to that version.
	KnownAt time.Time
	// AsOf, if set, selects the memories that were true at that time: At <= AsOf < Until.
	AsOf time.Time
	// Period applies unless AsOf is set. It goes by KnownAt if that is set, and otherwise by Now.
	Period Period
	// SkipFiller leaves out the episodes that say nothing, such as a message with no text.
	SkipFiller bool
}

// A Period says which facts a filter allows, of those that have not begun or have ended.
type Period uint8

// The periods.
const (
	// AnyPeriod allows them all.
	AnyPeriod Period = iota
	// NoWaitingValues leaves out a fact that has not begun, if it is a key's value or replaces another fact.
	NoWaitingValues
	// WithinDates leaves them all out.
	WithinDates
)

// Narrow reports whether f selects by more than status and expiry.
func (f Filter) Narrow() bool {
	return len(f.Kinds)+len(f.Tags)+len(f.Metadata) > 0 || f.Agent != "" || f.User != "" || f.Session != "" || f.File != "" ||
		!f.After.IsZero() || !f.Before.IsZero() || !f.KnownAt.IsZero() || !f.AsOf.IsZero()
}

// A Matcher is a filter compiled for one index.
type Matcher struct {
	x                    *Index
	docs                 int
	kinds, statuses      uint8 // a bit for each that is allowed
	tags                 []SymbolSet
	metadata             []Fingerprint
	agent, user, session Symbol
	now, after, before   int64
	knownAt, asOf        int64
	hasAsOf, hasKnownAt  bool
	period               Period
	skipFiller           bool
	// wantsOutgoing says that a fact which is stored as superseded can pass as a current one.
	wantsOutgoing bool
	// narrow is [Filter.Narrow].
	narrow bool
}

// Matcher prepares f for the docs of v.
func (v View) Matcher(f Filter) *Matcher {
	m := &Matcher{
		x: v.Index, docs: v.Len,
		kinds: mask(memory.Kinds(), f.Kinds), statuses: mask(memory.Statuses(), f.Statuses),
		agent: v.symbol(agentName, f.Agent), user: v.symbol(userName, f.User), session: v.symbol(writtenIn, f.Session),
		now: f.Now.UnixMicro(), after: f.After.UnixMicro(), before: microsOrNever(f.Before),
		knownAt: f.KnownAt.UnixMicro(), hasKnownAt: !f.KnownAt.IsZero(),
		asOf: f.AsOf.UnixMicro(), hasAsOf: !f.AsOf.IsZero(),
		period: f.Period, metadata: f.Metadata, skipFiller: f.SkipFiller, narrow: f.Narrow(),
	}
	m.wantsOutgoing = m.statuses&(1<<Active|1<<Contested) != 0
	if f.Agent != "" && m.agent == 0 || f.User != "" && m.user == 0 || f.Session != "" && m.session == 0 {
		m.docs = 0
	}
	for _, tag := range f.Tags {
		tag = strings.ToLower(tag)
		m.tags = append(m.tags, v.symbols(wholeTag, tag, strings.TrimPrefix(tag, "#"))) // the tag ops is shown as #ops
	}
	if f.File != "" {
		m.tags = append(m.tags, v.about(f.File))
	}
	if slices.ContainsFunc(m.tags, func(tagged SymbolSet) bool { return len(tagged) == 0 }) {
		m.docs = 0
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

// Might is a quick first test. If it returns false, the doc does not pass the filter.
func (m *Matcher) Might(d *Doc) bool {
	return m.kinds>>d.Kind&1 != 0 &&
		(m.statuses>>d.Status&1 != 0 || m.hasKnownAt || m.wantsOutgoing && d.Status == Superseded && d.Kind.canEnd())
}

// Possible returns false if the index's totals show that no doc can pass the filter.
func (m *Matcher) Possible() bool {
	for status, n := range m.x.Totals.Status {
		if n > 0 && (m.statuses>>status&1 != 0 || m.hasKnownAt || m.wantsOutgoing && Status(status) == Superseded) {
			return m.docs > 0
		}
	}
	return false
}

// Match reports whether a doc passes the filter.
func (m *Matcher) Match(doc int) bool {
	_, passes := m.Status(doc)
	return passes
}

// Status reports whether a doc passes the filter, and if so, the status that callers see. That is not always the
// stored one: a fact that is superseded only from a later date is still current.
func (m *Matcher) Status(doc int) (status Status, passes bool) {
	if doc >= m.docs || !m.Might(&m.x.Docs[doc]) {
		return 0, false
	}
	if m.skipFiller && m.x.Marks[doc].Traits&filler != 0 {
		return 0, false
	}
	if !m.narrow && m.x.isTimeless(doc) { // which spares a wait for its details
		status = m.x.Docs[doc].Status
		return status, m.statuses>>status&1 != 0
	}
	d := &m.x.Details[doc]
	l, phases := m.x.lifecycleOf(doc)
	if l.expiresAt <= m.now || d.At < m.after || d.At >= m.before ||
		m.agent != 0 && d.agent != m.agent || m.user != 0 && d.user != m.user || m.session != 0 && d.session != m.session {
		return 0, false
	}
	for _, tagged := range m.tags {
		if !tagged.Has(d.Tags) {
			return 0, false
		}
	}
	if len(m.metadata) > 0 && !m.x.SegmentOf(doc).metadata.hasAll(doc%SegmentSize, m.metadata) {
		return 0, false
	}
	held := phase{until: l.until, status: m.x.Docs[doc].Status}
	present := m.now
	switch {
	case m.hasKnownAt && d.recordedAt > m.knownAt:
		return 0, false
	case m.hasKnownAt:
		held = phaseAt(phases, m.knownAt)
		present = m.knownAt
	case held.status == Superseded && present < held.until && len(phases) > 0:
		held.interim = phases[len(phases)-1].interim
	default:
		held.interim = held.status
	}
	status = held.status
	if present < held.until {
		status = held.interim
	}
	if m.statuses>>status&1 == 0 {
		return 0, false
	}
	if m.hasAsOf {
		return status, d.At <= m.asOf && m.asOf < held.until
	}
	return status, m.period == AnyPeriod || m.allowsPeriod(doc, held.until, present)
}

// isTimeless reports whether a doc is known, without its details, to have begun and to have no end or expiry.
func (x *Index) isTimeless(doc int) bool {
	return len(x.SegmentOf(doc).lifecycles) == 1 && x.Marks[doc].Traits&postdated == 0
}

// allowsPeriod reports whether the filter's Period lets a doc through.
func (m *Matcher) allowsPeriod(doc int, until, present int64) bool {
	traits := m.x.Marks[doc].Traits
	waits := traits&postdated != 0 && m.x.Details[doc].At > present
	if m.period == NoWaitingValues {
		return !waits || traits&replaces == 0
	}
	return !waits && (present < until || !m.x.Docs[doc].Kind.canEnd())
}

// canEnd reports whether memories of a kind hold only within their dates.
func (k Kind) canEnd() bool { return k == Fact || k == working }
