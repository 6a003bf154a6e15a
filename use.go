package loam

import (
	"context"
	"errors"
	"slices"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// MarkUsed records that the caller relied on some memories, and returns them. It
// is one hit for each distinct agent and session, or without a session for each
// UTC day, however often it is called. If any id is unknown, nothing is recorded.
//
// Using an archived memory restores it, where the caller may write and its key is free.
func (e *Engine) MarkUsed(ctx context.Context, caller memory.Caller, ids ...string) ([]memory.Memory, error) {
	c, err := e.begin(ctx, caller, "mark used", memory.Writer)
	if err != nil {
		return nil, err
	}
	defer c.end()
	var records, restored []*store.Record
	var hidden concealed
	err = c.write(func(p *plan) (err error) {
		if records, err = p.hold(find(p.snap, ids, c.sees)); err != nil {
			return err
		}
		use := memory.Use{Actor: c.Actor(), Time: p.now}
		for _, r := range records {
			earlier, err := usesOf(p.snap, r)
			if err != nil {
				return err
			}
			if !slices.ContainsFunc(earlier, func(u memory.Use) bool { return u.Occasion() == use.Occasion() }) {
				r.Hits++
			}
			p.batch.Uses = append(p.batch.Uses, store.Use{ID: r.ID, Use: use})
			if r.Status != memory.Archived || c.mayChange(r) != nil {
				continue
			}
			if err := p.restore(r, memory.AuditEntry{Action: memory.ActionRestore, Reason: "used"}); err != nil && !errors.Is(err, memory.ErrConflict) {
				return err
			}
		}
		restored = p.batch.Put
		hidden, err = p.concealLinks(p.snap, records)
		return err
	})
	if err != nil {
		return nil, err
	}
	c.publishRevised(memory.ActionRestore, restored)
	c.publish(memory.EventUsed, "", idsOf(records)...)
	return hidden.present(records, c.now()), nil
}

// visibleUses keeps the users of one app from learning of each other.
func (c *call) visibleUses(uses []memory.Use) []memory.Use {
	return slices.DeleteFunc(uses, func(u memory.Use) bool { return c.PrivateOnly && u.Actor.User != c.User })
}
