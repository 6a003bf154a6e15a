package ingest

import (
	"slices"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// The changes in audit entries that say where a fact stands whose line has left its page. They are a stored format.
const (
	lineRemoved = "its line was removed from its page"
	lineIsBack  = "its line is in a page again"
	KeptAnyway  = "kept without its line"
)

// IsRemoved reports whether r is current, has lost its line, and has not been decided on.
func IsRemoved(r *store.Record) bool {
	for _, e := range slices.Backward(r.Audit) {
		if e.Change == lineRemoved || e.Change == lineIsBack {
			return e.Change == lineRemoved && r.Status.Current() && !wasKept(r)
		}
	}
	return false
}

// wasKept reports whether a person has said that r holds, whatever its page says.
func wasKept(r *store.Record) bool {
	return slices.ContainsFunc(r.Audit, func(e memory.AuditEntry) bool {
		return e.Change == KeptAnyway || e.Action == memory.ActionRestore
	})
}

// RemovedIDs returns, sorted, the ids of the facts of some shards whose lines are gone. Some may have been
// decided on since: see [IsRemoved].
func RemovedIDs(snap store.Snapshot, shards []store.Shard) ([]string, error) {
	states, err := pageStates(snap)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, shard := range shards {
		for _, s := range states[pageKeyPrefix(shard)] {
			ids = append(ids, s.Removed...)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids), nil
}
