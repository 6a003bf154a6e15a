package loam

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// deedKind is the kind of a state record that holds the audit entry of something that an
// admin did to users. It is not exported, or no two exports would be alike.
const deedKind = "memory.deed"

// Audit returns, to an admin of the whole tenant, the audit entries that no memory
// holds, oldest first: erasures, and exports of other users' private memories.
func (e *Engine) Audit(ctx context.Context, caller memory.Caller) ([]memory.AuditEntry, error) {
	c, err := e.beginUpkeep(ctx, caller, "read the audit log")
	if err != nil {
		return nil, err
	}
	defer c.end()
	entries := []memory.AuditEntry{}
	err = c.view(func(snap store.Snapshot) error {
		states, err := auditStates(snap)
		for _, s := range states {
			var entry memory.AuditEntry
			if err := json.Unmarshal(s.Value, &entry); err != nil {
				return err
			}
			if s.Kind == erasedKind {
				entry.ID = s.Key
			}
			entries = append(entries, entry)
		}
		return err
	})
	slices.SortStableFunc(entries, func(a, b memory.AuditEntry) int { return a.Time.Compare(b.Time) })
	return entries, err
}

func auditStates(snap store.Snapshot) ([]store.State, error) {
	erasures, err := snap.States(erasedKind, "")
	if err != nil {
		return nil, err
	}
	deeds, err := snap.States(deedKind, "")
	return append(erasures, deeds...), err
}

// auditExport records an export, before it starts, if it reaches others' private memories.
func (c *call) auditExport(selected func(store.Shard) bool) error {
	return c.write(func(p *plan) error {
		heads, err := p.snap.Heads(nil, nil)
		others := map[string]bool{}
		for _, h := range heads {
			if selected(h.Shard) && h.Owner != (memory.Owner{}) && !c.owns(h.Owner) {
				others[h.Owner.User] = true
			}
		}
		if err != nil || len(others) == 0 {
			return err
		}
		value, err := json.Marshal(memory.AuditEntry{
			Action: memory.ActionExport, Actor: c.Actor(), Time: p.now, Reason: fmt.Sprintf("the private memories of other users (%d)", len(others)),
		})
		p.batch.States = append(p.batch.States, store.State{Kind: deedKind, Key: memory.NewID(), Value: value})
		return err
	})
}
