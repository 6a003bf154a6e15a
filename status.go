package loam

import (
	"context"
	"slices"
	"time"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// Retract says that current memories were never true, in one transaction. They are
// kept for audit, and remembering their text again is refused.
func (e *Engine) Retract(ctx context.Context, caller memory.Caller, ids []string, reason string) ([]memory.Memory, error) {
	return e.restate(ctx, caller, ids, memory.AuditEntry{Action: memory.ActionRetract, Reason: reason}, func(p *plan, entry memory.AuditEntry) ([]*store.Record, error) {
		records, err := p.revisable(ids)
		for _, r := range records {
			r.Status, r.RetiredAt = memory.Retracted, p.now
			p.audit(r, entry)
		}
		return records, err
	})
}

// Contest disputes a current memory, which is then recalled lower and marked. by is
// the id of a memory that says otherwise, or any outside evidence, such as a URL.
func (e *Engine) Contest(ctx context.Context, caller memory.Caller, id, by, reason string) (memory.Memory, error) {
	return only(e.restate(ctx, caller, []string{id}, memory.AuditEntry{Action: memory.ActionContest, Reason: reason, Ref: by}, func(p *plan, entry memory.AuditEntry) ([]*store.Record, error) {
		records, err := p.revisable([]string{id})
		if err != nil {
			return nil, err
		}
		return records, p.contest(records[0], entry)
	}))
}

func (p *plan) contest(r *store.Record, entry memory.AuditEntry) error {
	if entry.Ref == "" || cleanID(entry.Ref) == r.ID {
		return invalid("say what contests %s: another memory's id, or outside evidence such as a URL", r.ID)
	}
	// What only looks like an id, as a short commit hash does, is outside evidence.
	rivals, err := p.hold(p.snap.ByID(cleanID(entry.Ref)))
	if err != nil {
		return err
	}
	if len(rivals) == 1 && p.sees(rivals[0]) {
		entry.Ref = rivals[0].ID
		if link := (memory.Link{Type: memory.ContestedBy, To: entry.Ref}); !slices.Contains(r.Links, link) {
			r.Links = append(r.Links, link)
			p.put(rivals[0]) // unchanged, so that an erasure of it cannot miss the new link
		}
	}
	if !slices.Contains(contests(r), memory.Contest{By: entry.Ref, Reason: entry.Reason}) {
		r.Status = memory.Contested
		p.audit(r, entry)
	}
	return nil
}

// contests returns what stands against r since it was last undisputed.
func contests(r *store.Record) (open []memory.Contest) {
	for _, e := range r.Audit {
		if e.Status != memory.Contested {
			open = nil
		} else if e.Action == memory.ActionContest {
			open = append(open, memory.Contest{By: e.Ref, Reason: e.Reason})
		}
	}
	return open
}

// Resolve makes a contested memory active again.
func (e *Engine) Resolve(ctx context.Context, caller memory.Caller, id, reason string) (memory.Memory, error) {
	return only(e.restate(ctx, caller, []string{id}, memory.AuditEntry{Action: memory.ActionResolve, Reason: reason}, func(p *plan, entry memory.AuditEntry) ([]*store.Record, error) {
		records, err := p.revisable([]string{id})
		if err != nil {
			return nil, err
		}
		r := records[0]
		if r.Status != memory.Contested {
			return nil, conflict("%s is not contested, so there is nothing to resolve", r.ID)
		}
		r.Status = memory.Active
		p.audit(r, entry)
		return records, nil
	}))
}

// Restore makes a retracted or archived memory active again. It returns
// [memory.ErrConflict] if a current memory has taken its key, or says the same.
func (e *Engine) Restore(ctx context.Context, caller memory.Caller, id, reason string) (memory.Memory, error) {
	return only(e.restate(ctx, caller, []string{id}, memory.AuditEntry{Action: memory.ActionRestore, Reason: reason}, func(p *plan, entry memory.AuditEntry) ([]*store.Record, error) {
		records, err := p.edit([]string{id}, p.sees)
		if err != nil {
			return nil, err
		}
		return records, p.restore(records[0], entry)
	}))
}

func (p *plan) restore(r *store.Record, entry memory.AuditEntry) error {
	switch {
	case r.Kind == memory.Episode && r.Status.Current():
		return immutable(r)
	case r.Status.Current():
		return conflict("%s is %s, so there is nothing to restore", r.ID, r.Status)
	case r.Status == memory.Superseded:
		return p.notCurrent(r)
	}
	if err := p.load(&pending{Record: *r}); err != nil {
		return err
	}
	if holder := p.holder(r); holder != nil {
		return conflict("cannot restore %s: its key, %s, is now taken by %s; supersede or retract that one", r.ID, r.Key, holder.ID)
	}
	for _, twin := range p.twins(r) {
		if twin.Status.Current() {
			return conflict("cannot restore %s: %s says the same, and is current", r.ID, twin.ID)
		}
	}
	if r.Status, r.RetiredAt = memory.Active, (time.Time{}); successor(r) != "" {
		r.Until = time.Time{} // its key was taken while it was archived, and is free again
	}
	p.audit(r, entry)
	return nil
}

// restate runs a revision that makes no new memory. It hands change the audit
// entry, checked and masked.
func (e *Engine) restate(ctx context.Context, caller memory.Caller, ids []string, entry memory.AuditEntry,
	change func(*plan, memory.AuditEntry) ([]*store.Record, error),
) ([]memory.Memory, error) {
	c, err := e.begin(ctx, caller, string(entry.Action), memory.Writer)
	if err != nil {
		return nil, err
	}
	defer c.end()
	if entry, err = c.masker().entry(entry); err != nil {
		return nil, err
	}
	done, err := c.writeOnce([]any{entry, ids}, func(p *plan) (done effect, err error) {
		done.records, err = change(p, entry)
		return done, err
	})
	if err != nil {
		return nil, err
	}
	c.publishRevised(entry.Action, done.written)
	return done.hidden.present(done.records, c.now()), nil
}

func (c *call) publishRevised(action memory.Action, records []*store.Record) {
	if len(records) > 0 {
		c.publish(memory.EventRevised, string(action), idsOf(records)...)
	}
}

// only returns the one result of an operation that succeeded.
func only[T any](results []T, err error) (result T, _ error) {
	if err == nil {
		result = results[0]
	}
	return result, err
}
