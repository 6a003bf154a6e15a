package loam

import (
	"context"
	"fmt"
	"slices"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// Repair mends what it can without touching any text: it sets damaged rows aside, finishes
// interrupted erasures, drops links that lead nowhere, and throws away the index caches,
// which are rebuilt as they are read.
func (e *Engine) Repair(ctx context.Context, caller memory.Caller) error {
	c, err := e.beginUpkeep(ctx, caller, "repair the store")
	if err != nil {
		return err
	}
	defer c.end()
	if err := e.indexes.Reset(); err != nil {
		return err
	}
	if err := c.write((*plan).setDamageAside); err != nil {
		return err
	}
	if err := c.write(func(p *plan) error {
		targets, err := withRemains(p.snap)
		if err != nil {
			return err
		}
		return scan(p.snap, everyShard, func(r *store.Record) error {
			broken, err := brokenLinks(targets, r)
			dropped := setOf(broken)
			r.Links = slices.DeleteFunc(r.Links, func(l memory.Link) bool { return dropped[l] })
			for _, l := range broken {
				p.audit(r, memory.AuditEntry{Action: memory.ActionSet, Reason: "repair", Change: fmt.Sprintf("dropped the link %s %s", l.Type, l.To)})
			}
			return err
		})
	}); err != nil {
		return err
	}
	return c.scrub()
}
