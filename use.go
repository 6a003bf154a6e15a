package loam

import (
	"context"
	"errors"
	"slices"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// MarkUsed records that the caller relied on some memories, and returns them. It
// is one hit for each distinct agent and session, or without a session for each
// UTC day, however often it is called. If any id is unknown, nothing is recorded.
//
// Using an archived memory restores it, where the caller may write and its key is free.
func (e *Engine) MarkUsed(ctx context.Context, caller memory.Caller, ids ...string) ([]memory.Memory, error) {
	c, err := e.kernel.Begin(ctx, caller, "mark used", memory.Writer)
	if err != nil {
		return nil, err
	}
	defer c.End()
	var records, restored []*store.Record
	var hidden core.Concealed
	err = c.Write(func(tx *core.Tx) (err error) {
		if records, err = tx.Hold(core.Find(tx.Snap, ids, c.Sees)); err != nil {
			return err
		}
		for _, r := range records {
			if err := addUse(tx, r); err != nil {
				return err
			}
		}
		restored = tx.Batch.Put
		hidden, err = c.ConcealLinks(tx.Snap, records)
		return err
	})
	if err != nil {
		return nil, err
	}
	c.PublishRevised(memory.ActionRestore, restored)
	c.Publish(memory.EventUsed, "", core.IDs(records)...)
	return hidden.Present(records, c.Now()), nil
}

func addUse(tx *core.Tx, r *store.Record) error {
	use := memory.Use{Actor: tx.Actor(), Time: tx.Time}
	earlier, err := core.UsesOf(tx.Snap, r)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(earlier, func(u memory.Use) bool { return u.Occasion() == use.Occasion() }) {
		r.Hits++
	}
	tx.Batch.Uses = append(tx.Batch.Uses, store.Use{ID: r.ID, Use: use})
	if r.Status != memory.Archived || tx.CheckChange(r) != nil {
		return nil
	}
	err = restore(tx, r, memory.AuditEntry{Action: memory.ActionRestore, Reason: core.RestoredByUse})
	if errors.Is(err, memory.ErrConflict) { // its key or text is taken, so it stays archived
		return nil
	}
	return err
}
