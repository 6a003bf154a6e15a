package replica

import (
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/validity"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// replay gives m the status, end and time of retirement that its entries lead to, and has each entry say
// what they were at its place. It reads the Status and Until of only the first entry and of those that
// name a successor, and never alters those. So the result does not depend on earlier replays.
func replay(m *memory.Memory, entries []memory.AuditEntry) {
	if len(entries) == 0 {
		return
	}
	r := &store.Record{Memory: *m}
	r.Status = entries[0].Status
	r.Until = entries[0].Until
	r.RetiredAt = time.Time{}
	if !r.Status.Current() {
		r.RetiredAt = entries[0].Time
	}
	for i := 1; i < len(entries); i++ {
		r.Audit = entries[:i]
		apply(r, entries[i])
		entries[i].Status = r.Status
		entries[i].Until = r.Until
	}
	*m = r.Memory
}

// apply does to r what its next entry says, if that makes sense at this place.
func apply(r *store.Record, e memory.AuditEntry) {
	wasCurrent := func() bool { return validity.StatusAt(r, e.Time).Current() }
	switch {
	case core.IsEnding(e):
		if r.Status != e.Status || wasCurrent() {
			r.RetiredAt = e.Time
		}
		r.Status = e.Status
		r.Until = e.Until
	case e.Action == memory.ActionRetract && (r.Status == memory.Archived || wasCurrent()):
		r.Status = memory.Retracted
		r.RetiredAt = e.Time
	case e.Action == memory.ActionArchive && r.Status.Current():
		r.Status = memory.Archived
		r.RetiredAt = e.Time
	case e.Action == memory.ActionContest && r.Status.Current():
		r.Status = memory.Contested
	case e.Action == memory.ActionResolve && r.Status.Current():
		r.Status = memory.Active
	case e.Action == memory.ActionRestore:
		applyRestore(r, e)
	}
}

// applyRestore undoes only the kind of ending that the entry's writer can have meant to undo.
func applyRestore(r *store.Record, e memory.AuditEntry) {
	var undoes bool
	switch {
	case e.Change == core.WonCrossing:
		undoes = r.Status == memory.Superseded
	case e.Reason == core.SuccessorWithdrawn:
		undoes = validity.IsOutgoing(r, e.Time)
	case e.Reason == core.RestoredByUse:
		undoes = r.Status == memory.Archived
	default:
		undoes = r.Status == memory.Archived || r.Status == memory.Retracted || core.WasSupersededBy(r)
	}
	if !undoes {
		return
	}
	status := memory.Active
	if e.Reason == core.SuccessorWithdrawn && e.Change != core.WonCrossing {
		status = validity.StatusAt(r, e.Time)
	}
	r.Status = status
	r.RetiredAt = time.Time{}
	r.Until = core.OwnEnd(r)
}
