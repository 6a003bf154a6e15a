package folder

import (
	"slices"

	"github.com/loam-memory/loam/internal/replica"
	"github.com/loam-memory/loam/memory"
)

// An erasure can blank a name or a reason on a fact that stays. This file keeps those out of the folder.

// An entryKey is what an erasure leaves of an audit entry.
type entryKey struct {
	micros      int64
	action      memory.Action
	ref, change string
}

func keyOf(e memory.AuditEntry) entryKey {
	return entryKey{e.Time.UnixMicro(), e.Action, e.Ref, e.Change}
}

// withBlanksOf returns a state of a fact without the names and reasons that are blank in another state of it.
func withBlanksOf(state, other replica.Copy) replica.Copy {
	if other.User == "" {
		state.User = ""
	}
	if other.Speaker == "" {
		state.Speaker = ""
	}
	otherEntries := map[entryKey]memory.AuditEntry{}
	for _, e := range other.Audit {
		otherEntries[keyOf(e)] = e
	}
	state.Audit = slices.Clone(state.Audit)
	for i, e := range state.Audit {
		same, found := otherEntries[keyOf(e)]
		if found && same.Actor.User == "" {
			state.Audit[i].Actor.User = ""
		}
		if found && same.Reason == "" {
			state.Audit[i].Reason = ""
		}
	}
	return state
}

// hasBlanked reports whether an erasure has taken a name or a reason off the stored fact, which a file's state still has.
func hasBlanked(stored, state replica.Copy) bool {
	blanked := withBlanksOf(state, stored)
	return blanked.User != state.User || blanked.Speaker != state.Speaker || !slices.Equal(blanked.Audit, state.Audit)
}
