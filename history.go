package loam

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/erasure"
	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A History is a memory's lineage: its earlier and later versions, and theirs.
type History struct {
	// Memories is in order of At.
	Memories []memory.Memory `json:"memories"`
	// Audit is every change to any of them, oldest first.
	Audit []memory.AuditEntry `json:"audit"`
	// Uses is who used each, and when, by id.
	Uses map[string][]memory.Use `json:"uses,omitempty"`
	// Damaged counts the members that are damaged in the store. They are left out, and
	// so is what only they lead to.
	Damaged int `json:"damaged,omitempty"`
}

// History returns the lineage of a memory, which is the same from any member. It says
// nothing of the members that the caller may not read. Of an erased memory, an admin or
// whoever erased it gets the audit entry of that alone.
func (e *Engine) History(ctx context.Context, caller memory.Caller, id string) (History, error) {
	c, err := e.kernel.Begin(ctx, caller, "read history", memory.Reader)
	if err != nil {
		return History{}, err
	}
	defer c.End()
	h := History{Memories: []memory.Memory{}, Audit: []memory.AuditEntry{}, Uses: map[string][]memory.Use{}}
	err = c.View(func(snap store.Snapshot) error {
		found, err := core.Find(snap, []string{id}, c.Sees)
		if err == nil {
			return readHistory(c, snap, found[0], &h)
		}
		tombstone, stateErr := erasure.Tombstone(c, snap, id)
		if tombstone == nil {
			return cmp.Or(stateErr, err)
		}
		h.Audit = append(h.Audit, *tombstone)
		return nil
	})
	h.Damaged = c.CountDamaged()
	return h, err
}

// readHistory fills h with the lineage of start.
func readHistory(c *core.Call, snap store.Snapshot, start *store.Record, h *History) error {
	members, err := core.Walk(snap, []*store.Record{start}, core.Relatives, func(r *store.Record) bool { return c.MayRead(r.Shard()) })
	if err != nil {
		return err
	}
	hidden, err := core.ConcealTrail(snap, members, c.MayRead)
	if err != nil {
		return err
	}
	members = slices.DeleteFunc(members, func(r *store.Record) bool { return !c.Sees(r) })
	slices.SortFunc(members, func(a, b *store.Record) int {
		return cmp.Or(a.At.Compare(b.At), a.RecordedAt.Compare(b.RecordedAt), a.Shard().Compare(b.Shard()), cmp.Compare(a.Seq, b.Seq))
	})
	h.Memories = hidden.Present(members, c.Now())
	for _, r := range members {
		for _, entry := range hidden.From(r).Audit {
			entry.ID = r.ID
			h.Audit = append(h.Audit, entry)
		}
		if r.Hits > 0 {
			uses, err := snap.Uses(r.ID)
			if err != nil {
				return err
			}
			h.Uses[r.ID] = c.VisibleUses(uses)
		}
	}
	slices.SortStableFunc(h.Audit, func(a, b memory.AuditEntry) int { return a.Time.Compare(b.Time) })
	return nil
}

// Audit returns, to an admin of the whole tenant, the audit entries that no memory
// holds, oldest first: erasures, and exports of other users' private memories.
func (e *Engine) Audit(ctx context.Context, caller memory.Caller) ([]memory.AuditEntry, error) {
	c, err := e.kernel.BeginAsTenantAdmin(ctx, caller, "read the audit log")
	if err != nil {
		return nil, err
	}
	defer c.End()
	entries := []memory.AuditEntry{}
	err = c.View(func(snap store.Snapshot) error {
		states, err := erasure.AuditStates(snap)
		for _, s := range states {
			var entry memory.AuditEntry
			if err := json.Unmarshal(s.Value, &entry); err != nil {
				return err
			}
			if s.Kind == state.Tombstone.Name() {
				entry.ID = s.Key
			}
			entries = append(entries, entry)
		}
		return err
	})
	slices.SortStableFunc(entries, func(a, b memory.AuditEntry) int { return a.Time.Compare(b.Time) })
	return entries, err
}
