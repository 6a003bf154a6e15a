package loam

import (
	"cmp"
	"context"
	"slices"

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
	c, err := e.begin(ctx, caller, "read history", memory.Reader)
	if err != nil {
		return History{}, err
	}
	defer c.end()
	h := History{Memories: []memory.Memory{}, Audit: []memory.AuditEntry{}, Uses: map[string][]memory.Use{}}
	err = c.view(func(snap store.Snapshot) error {
		found, err := find(snap, []string{id}, c.sees)
		if err == nil {
			return c.readHistory(snap, found[0], &h)
		}
		erasure, stateErr := c.tombstone(snap, id)
		if erasure == nil {
			return cmp.Or(stateErr, err)
		}
		h.Audit = append(h.Audit, *erasure)
		return nil
	})
	h.Damaged = c.countDamaged()
	return h, err
}

// readHistory fills h with the lineage of start.
func (c *call) readHistory(snap store.Snapshot, start *store.Record, h *History) error {
	members, err := walk(snap, []*store.Record{start}, kin, func(r *store.Record) bool { return c.mayRead(r.Shard()) })
	if err != nil {
		return err
	}
	hidden, err := concealTrail(snap, members, c.mayRead)
	if err != nil {
		return err
	}
	members = slices.DeleteFunc(members, func(r *store.Record) bool { return !c.sees(r) })
	slices.SortFunc(members, func(a, b *store.Record) int {
		return cmp.Or(a.At.Compare(b.At), a.RecordedAt.Compare(b.RecordedAt), a.Shard().Compare(b.Shard()), cmp.Compare(a.Seq, b.Seq))
	})
	h.Memories = hidden.present(members, c.now())
	for _, r := range members {
		for _, entry := range hidden.from(r).Audit {
			entry.ID = r.ID
			h.Audit = append(h.Audit, entry)
		}
		if r.Hits > 0 {
			uses, err := snap.Uses(r.ID)
			if err != nil {
				return err
			}
			h.Uses[r.ID] = c.visibleUses(uses)
		}
	}
	slices.SortStableFunc(h.Audit, func(a, b memory.AuditEntry) int { return a.Time.Compare(b.Time) })
	return nil
}
