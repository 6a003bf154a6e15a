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
	user := set.Blank.User
	blanksEverywhere := user != "" && tx.IsTenantAdmin() && set.Blank.Scope == ""
	earlier, err := entriesToRewrite(tx, set, blanksEverywhere)
	if err != nil {
		return err
	}
	write := func(s store.State, e memory.AuditEntry) {
		e.Actor = withoutUser(e.Actor, user)
		s.Value, _ = json.Marshal(e) // its time came from the clock or from JSON, so it cannot fail
		tx.PutState(s)
	}
	entry := func(reason string) memory.AuditEntry {
		return memory.AuditEntry{Action: memory.ActionErase, Actor: tx.Actor(), Time: tx.Time, Reason: reason}
	}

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

// entriesToRewrite returns the audit entries that recordErasure might rewrite: the set's
// own tombstones, and if it blanks a name everywhere, those that may bear it.
func entriesToRewrite(tx *core.Tx, set *Set, blanksEverywhere bool) ([]store.State, error) {
	own, err := state.Tombstone.GetAll(tx.Snap, core.IDs(set.Records))
	if err != nil {
		return nil, err
	}
	damage, err := core.Skipped(tx.Snap)
	for _, d := range damage {
		if d.State != nil && d.State.Kind == state.Tombstone.Name() && set.Has(d.State.Key) {
			own = append(own, *d.State) // the new one is written over it
		}
	}
	if err != nil || !blanksEverywhere {
		return own, err
	}
	theirs, err := core.StatesMentioning(tx.Snap, set.Blank.User, nil, state.Tombstone.Name(), state.AdminAction.Name())
	return append(own, theirs...), err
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
