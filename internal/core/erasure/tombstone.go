package erasure

import (
	"encoding/json"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// recordErasure leaves a tombstone for each erased record, and takes the blanked user's name
// off the audit entries that no memory holds.
func recordErasure(tx *core.Tx, set *Set) error {
	earlier, err := entriesToRewrite(tx, set)
	if err != nil {
		return err
	}
	user := set.Blank.User
	write := func(s store.State, e memory.AuditEntry) {
		e.Actor = withoutUser(e.Actor, user)
		s.Value, _ = json.Marshal(e) // its time came from the clock or from JSON, so it cannot fail
		tx.PutState(s)
	}
	entry := func(reason string) memory.AuditEntry {
		return memory.AuditEntry{Action: memory.ActionErase, Actor: tx.Actor(), Time: tx.Time, Reason: reason}
	}

	blanksEverywhere := user != "" && tx.IsTenantAdmin() && set.Blank.Scope == ""
	versions := map[string]int64{} // a memory can be imported and erased again
	for _, s := range earlier {
		var e memory.AuditEntry
		if set.Has(s.Key) {
			versions[s.Key] = s.Version
		} else if blanksEverywhere && json.Unmarshal(s.Value, &e) == nil && core.IsUser(e.Actor.User, user) {
			write(s, e)
		}
	}
	if user != "" && len(tx.Batch.Put)+len(tx.Batch.States)+len(set.Records) > 0 {
		write(state.AdminAction.New(memory.NewID()), entry("a user, whose name was blanked"))
	}
	for _, r := range set.Records {
		tombstone := state.Tombstone.New(r.ID)
		tombstone.Version = versions[r.ID]
		write(tombstone, entry(set.reasons[r.ID]))
	}
	return nil
}

// entriesToRewrite returns the audit entries that recordErasure might rewrite. Tombstones are
// kept for good, so a small erasure looks up only its own.
func entriesToRewrite(tx *core.Tx, set *Set) ([]store.State, error) {
	const small = 500
	if set.Blank.User != "" || len(set.Records) > small {
		return AuditStates(tx.Snap)
	}
	var states []store.State
	for _, r := range set.Records {
		s, err := state.Tombstone.Get(tx.Snap, r.ID)
		if err != nil {
			return nil, err
		}
		if s.Value != nil {
			states = append(states, s)
		}
	}
	return states, nil
}

// AuditStates returns the state records that hold audit entries: tombstones, then admins' actions.
func AuditStates(snap store.Snapshot) ([]store.State, error) {
	tombstones, err := state.Tombstone.All(snap)
	if err != nil {
		return nil, err
	}
	actions, err := state.AdminAction.All(snap)
	return append(tombstones, actions...), err
}

// Tombstone returns the audit entry of an id's erasure, or nil. Nothing says any more whose
// memory it was, so only an admin of the whole tenant gets it, or the user who erased it.
func Tombstone(c *core.Call, snap store.Snapshot, id string) (*memory.AuditEntry, error) {
	id = core.CleanID(id)
	if !memory.ValidID(id) {
		return nil, nil
	}
	s, err := state.Tombstone.Get(snap, id)
	if err != nil {
		return nil, err
	}
	entry := &memory.AuditEntry{ID: id}
	if json.Unmarshal(s.Value, entry) != nil {
		return nil, nil
	}
	if c.IsTenantAdmin() || c.User != "" && entry.Actor.User == c.User {
		return entry, nil
	}
	return nil, nil
}
