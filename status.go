package loam

import (
	"context"
	"slices"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/validity"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// Retract says that current memories were never true, in one transaction. They are
// kept for audit, and remembering their text again is refused. If one was dated in the future,
// what it was to replace stays current.
func (e *Engine) Retract(ctx context.Context, caller memory.Caller, ids []string, reason string) ([]memory.Memory, error) {
	return e.changeStatus(ctx, caller, ids, memory.AuditEntry{Action: memory.ActionRetract, Reason: reason}, retract)
}

// Contest disputes a current memory, which is then recalled lower and marked. by is
// the id of a memory that says otherwise, or any outside evidence, such as a URL.
func (e *Engine) Contest(ctx context.Context, caller memory.Caller, id, by, reason string) (memory.Memory, error) {
	entry := memory.AuditEntry{Action: memory.ActionContest, Reason: reason, Ref: by}
	return only(e.changeStatus(ctx, caller, []string{id}, entry, contest))
}

// Resolve makes a contested memory active again.
func (e *Engine) Resolve(ctx context.Context, caller memory.Caller, id, reason string) (memory.Memory, error) {
	entry := memory.AuditEntry{Action: memory.ActionResolve, Reason: reason}
	return only(e.changeStatus(ctx, caller, []string{id}, entry, resolve))
}

// Restore makes a retracted or archived memory active again, and undoes an [Engine.SupersedeBy].
// It returns [memory.ErrConflict] if a current memory has taken its key, or says the same.
func (e *Engine) Restore(ctx context.Context, caller memory.Caller, id, reason string) (memory.Memory, error) {
	entry := memory.AuditEntry{Action: memory.ActionRestore, Reason: reason}
	return only(e.changeStatus(ctx, caller, []string{id}, entry, restore))
}

// changeStatus runs a revision that makes no new memory. It calls change for each of the
// records, with the audit entry checked and masked.
func (e *Engine) changeStatus(
	ctx context.Context, caller memory.Caller, ids []string, entry memory.AuditEntry,
	change func(*core.Tx, *store.Record, memory.AuditEntry) error,
) ([]memory.Memory, error) {
	c, err := e.kernel.Begin(ctx, caller, string(entry.Action), memory.Writer)
	if err != nil {
		return nil, err
	}
	defer c.End()
	if entry, err = c.Masker().Entry(entry); err != nil {
		return nil, err
	}
	written, err := c.WriteOnce([]any{entry, ids}, func(tx *core.Tx) (effect core.Effect, err error) {
		if entry.Action == memory.ActionRestore {
			effect.Records, err = tx.Edit(ids, tx.Sees)
		} else {
			effect.Records, err = revisable(tx, ids)
		}
		for _, r := range effect.Records {
			if err := change(tx, r, entry); err != nil {
				return effect, err
			}
		}
		return effect, err
	})
	if err != nil {
		return nil, err
	}
	c.PublishRevised(entry.Action, written.Changed)
	return written.Memories, nil
}

func retract(tx *core.Tx, r *store.Record, entry memory.AuditEntry) error {
	if err := tx.Withdraw(r, func(*store.Record) bool { return true }); err != nil {
		return err
	}
	tx.Retire(r, memory.Retracted, entry)
	return nil
}

func contest(tx *core.Tx, r *store.Record, entry memory.AuditEntry) error {
	if entry.Ref == "" || core.CleanID(entry.Ref) == r.ID {
		return core.Invalid("say what contests %s: another memory's id, or outside evidence such as a URL", r.ID)
	}
	// What only looks like an id, as a short commit hash does, is outside evidence.
	rivals, err := tx.Hold(tx.Snap.ByID(core.CleanID(entry.Ref)))
	if err != nil {
		return err
	}
	if len(rivals) == 1 && tx.Sees(rivals[0]) {
		entry.Ref = rivals[0].ID
		link := memory.Link{Type: memory.ContestedBy, To: entry.Ref}
		if !slices.Contains(r.Links, link) {
			r.Links = append(r.Links, link)
			tx.Put(rivals[0]) // unchanged, so that an erasure of it cannot miss the new link
		}
	}
	if !slices.Contains(core.Contests(r, tx.Time), memory.Contest{By: entry.Ref, Reason: entry.Reason}) {
		setDisputed(tx, r, memory.Contested, entry)
	}
	return nil
}

func resolve(tx *core.Tx, r *store.Record, entry memory.AuditEntry) error {
	if validity.StatusAt(r, tx.Time) != memory.Contested {
		return core.Conflict("%s is not contested, so there is nothing to resolve", r.ID)
	}
	setDisputed(tx, r, memory.Active, entry)
	return nil
}

// setDisputed makes a current record contested or active. An outgoing version must stay stored as
// superseded, so only its audit entry says so.
func setDisputed(tx *core.Tx, r *store.Record, status memory.Status, entry memory.AuditEntry) {
	if r.Status.Current() {
		r.Status = status
	}
	tx.Audit(r, entry)
}

func restore(tx *core.Tx, r *store.Record, entry memory.AuditEntry) error {
	undoes := core.WasSupersededBy(r)
	switch {
	case r.Kind == memory.Episode && r.Status.Current():
		return errImmutable(r)
	case tx.IsCurrent(r) && !undoes:
		return core.Conflict("%s is %s, so there is nothing to restore", r.ID, validity.StatusAt(r, tx.Time))
	case r.Status == memory.Superseded && !undoes:
		return errNotCurrent(tx, r)
	}
	if err := tx.Load(&core.Pending{Record: *r}); err != nil {
		return err
	}
	gap, err := tx.GapFor(r)
	if err != nil {
		return err
	}
	if undoes && r.Key == "" { // the only version that can follow it is the one that it is parted from
		gap = nil
	}
	if holder := tx.KeyHolder(r); holder != nil && gap == nil {
		return core.Conflict("cannot restore %s: its key, %s, is now taken by %s; supersede or retract that one", r.ID, r.Key, holder.ID)
	}
	if duplicate := core.FirstCurrent(tx.Duplicates(r)); duplicate != nil {
		return core.Conflict("cannot restore %s: %s says the same, and is current", r.ID, duplicate.ID)
	}
	r.Status = memory.Active
	r.RetiredAt = time.Time{}
	if core.Successor(r) != "" {
		r.Until = core.OwnEnd(r) // it was ended by a fact that no longer stands in its place
	}
	tx.Audit(r, entry)
	if undoes {
		err = tx.UndoSupersedeBy(r, core.Successor(r), entry.Reason)
	}
	if err == nil && gap != nil {
		tx.Fill(gap, r)
	}
	return err
}
