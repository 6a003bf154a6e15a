// Package validity decides whether a fact holds at a given moment, going by its dates.
//
// A write that is dated in the future is stored like any other: the new version is active, and the old
// one is superseded, with an Until on the new one's date. Nothing is written when that date comes.
// Until then, each read finds that the new version waits and that the old one is outgoing. An outgoing
// version is still in force, and is shown with the status that it would otherwise have.
package validity

import (
	"time"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// clockSkew is how far ahead of the store's clock a writer's date can be, and still mean "now".
const clockSkew = time.Minute

// isAhead reports whether a date was clearly in the future at the time that it was written.
func isAhead(date, written time.Time) bool { return date.After(written.Add(clockSkew)) }

// Applies reports whether m says how things are. Episodes and summaries say what happened, so they
// neither wait nor end.
func Applies(m *memory.Memory) bool { return m.Kind == memory.Fact || m.Kind == memory.Working }

// IsPostdated reports whether m was dated in the future when it was recorded.
func IsPostdated(m *memory.Memory) bool { return Applies(m) && isAhead(m.At, m.RecordedAt) }

// Waits reports whether m is postdated, and its date has not come yet.
func Waits(m *memory.Memory, now time.Time) bool { return IsPostdated(m) && m.At.After(now) }

// HasEnded reports whether m's Until has passed.
func HasEnded(m *memory.Memory, now time.Time) bool {
	return Applies(m) && !m.Until.IsZero() && !m.Until.After(now)
}

// IsWithinDates reports whether m neither waits nor has ended.
func IsWithinDates(m *memory.Memory, now time.Time) bool { return !Waits(m, now) && !HasEnded(m, now) }

// IsEmpty reports whether m ends no later than it begins, and so holds at no time.
func IsEmpty(m *memory.Memory) bool { return !m.Until.IsZero() && !m.At.Before(m.Until) }

// InForce reports whether r is current and within its dates.
func InForce(r *store.Record, now time.Time) bool {
	return StatusAt(r, now).Current() && IsWithinDates(&r.Memory, now)
}

// IsOutgoing reports whether r is stored as superseded, but only from a date that has not come yet.
func IsOutgoing(r *store.Record, now time.Time) bool { return StatusAt(r, now) != r.Status }

// StatusAt returns r's status as callers see it. It differs from the stored one only if r is outgoing.
func StatusAt(r *store.Record, now time.Time) memory.Status {
	if r.Status != memory.Superseded || !r.Until.After(now) || len(r.Audit) == 0 {
		return r.Status
	}
	var trail Trail
	var status memory.Status
	for _, e := range r.Audit {
		status = trail.Follow(&r.Memory, e)
	}
	return status
}

// Seen returns r's memory as callers see it.
func Seen(r *store.Record, now time.Time) memory.Memory {
	m := r.Memory
	if status := StatusAt(r, now); status != m.Status {
		m.Status = status
		m.RetiredAt = time.Time{}
	}
	return m
}

// SeenInExport is [Seen] for a line of an export, which holds a memory as it is stored.
func SeenInExport(m memory.Memory, history []memory.AuditEntry, now time.Time) memory.Memory {
	return Seen(&store.Record{Memory: m, Audit: history}, now)
}

// A Trail follows the audit entries of one memory, oldest first.
type Trail struct {
	until     time.Time
	status    memory.Status
	endsLater bool // until was in the future when it was set
	contested bool
}

// Follow takes m's next entry, and returns the status that m then has for as long as the entry's Until is to come.
func (t *Trail) Follow(m *memory.Memory, e memory.AuditEntry) memory.Status {
	if e.Status != t.status || !e.Until.Equal(t.until) {
		t.status = e.Status
		t.until = e.Until
		t.endsLater = isAhead(e.Until, e.Time) && e.Until.After(m.At)
	}
	switch {
	case e.Status != memory.Superseded:
		t.contested = e.Status == memory.Contested
	case e.Action == memory.ActionContest:
		t.contested = true
	case e.Action == memory.ActionResolve:
		t.contested = false
	}
	switch {
	case e.Status != memory.Superseded || !t.endsLater || !Applies(m):
		return e.Status
	case t.contested:
		return memory.Contested
	}
	return memory.Active
}

// Predecessors returns the ids of the memories whose place r took. It leaves out those that
// r was only forked or derived from.
func Predecessors(r *store.Record) []string {
	merged := len(r.Audit) > 0 && r.Audit[0].Action == memory.ActionMerge
	var ids []string
	for _, l := range r.Links {
		if l.Type == memory.Supersedes || l.Type == memory.DerivedFrom && merged {
			ids = append(ids, l.To)
		}
	}
	return ids
}
