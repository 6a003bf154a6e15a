package loam

import (
	"context"
	"errors"

	"github.com/loam-memory/loam/internal/hookstate"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// An Erasure says what to destroy: some memories, or a selection.
type Erasure struct {
	// IDs names memories, which go with their earlier versions.
	IDs []string `json:"ids,omitempty"`
	// Selection takes a scope whole. Of a user, it takes the private memories and
	// state, and blanks the user's name on the rest.
	Selection
	// Shared also takes the shared memories that the user wrote.
	Shared bool `json:"shared,omitempty"`
	// DryRun changes nothing, and reports what would go.
	DryRun bool `json:"dry_run,omitempty"`
	// Approved, unless it is nil, is the ids that someone agreed to after a dry run. If
	// any other would go by now, the answer is [memory.ErrConflict].
	Approved []string `json:"approved,omitzero"`
}

// Erased is what an erasure did, or would do.
type Erased struct {
	Erased int `json:"erased"`
	// Memories is what would be erased. Only a dry run fills it, and it leaves out what
	// those that the caller may not read say.
	Memories []memory.Memory `json:"memories,omitempty"`
	// Shared lists the shared memories that the user wrote, which stay.
	Shared []memory.Memory `json:"shared,omitempty"`
	// Blanked counts the memories that stay, and lose the user's name.
	Blanked int `json:"blanked,omitempty"`
	// Unlinked counts those that stay, and lose a link to what is erased, or an audit
	// reason that is about it or quotes it.
	Unlinked int `json:"unlinked,omitempty"`
}

// Erase destroys memories of any kind and status, with the summaries made from them.
// When it returns nil their text is in no file that Loam owns, and no engine returns
// it; other machines drop their index caches within a minute. For each, an audit entry
// without content remains.
//
// If the files cannot be scrubbed it returns [memory.ErrUnavailable], though the
// memories are gone, and the next erasure or repair finishes the job. An admin may
// erase anything, and a writer its own user's private memories.
func (e *Engine) Erase(ctx context.Context, caller memory.Caller, er Erasure) (Erased, error) {
	c, err := e.begin(ctx, caller, "erase", memory.Writer)
	if err != nil {
		return Erased{}, err
	}
	defer c.end()
	if er.Selection, err = er.clean(); err != nil {
		return Erased{}, err
	}
	if err := c.checkErasure(er); err != nil {
		return Erased{}, err
	}

	var result Erased
	var gone *doomed
	err = c.write(func(p *plan) (err error) {
		snap, err := withRemains(p.snap)
		if err != nil {
			return err
		}
		if gone, err = c.doom(snap, er, c.erases); err != nil {
			return err
		}
		if err := gone.checkApproved(er.Approved); err != nil {
			return err
		}
		result = Erased{Erased: len(gone.records)}
		if c.Role == memory.Admin {
			gone.user, gone.within = er.User, er.Selection
		}
		if result.Blanked, result.Unlinked, err = p.remove(gone); err != nil {
			return err
		}
		if er.User != "" {
			if err := p.removeStates(er.Selection); err != nil {
				return err
			}
		}
		if result.Shared, err = p.present(p.snap, gone.spared...); err != nil {
			return err
		}
		if er.DryRun {
			p.batch = store.Batch{}
			result.Memories, err = p.preview(gone.records)
			return err
		}
		p.owe()
		return nil
	})
	if err != nil {
		return Erased{}, err
	}
	if er.DryRun {
		return result, nil
	}
	if result.Erased > 0 {
		c.publish(memory.EventErased, "", idsOf(gone.records)...)
	}
	return result, errors.Join(c.forgetWaiting(er, gone.records), c.scrub())
}

// forgetWaiting drops what hooks have yet to store, if the erasure would have taken it.
func (c *call) forgetWaiting(er Erasure, erased []*store.Record) error {
	refs := map[string]bool{}
	for _, r := range erased {
		if r.Kind == memory.Episode && r.Ref != "" {
			refs[r.Ref] = true // a hook that gave up on a slow write still holds its copy
		}
	}
	err := hookstate.Forget(c.ctx, c.opts.CacheDir, func(m hookstate.Message) bool {
		inScope := m.Scope == "" || er.covers(m.Scope) && c.mayWrite(m.Scope) == nil
		selected := len(er.IDs) == 0 && inScope
		return (selected || refs[m.Ref]) && m.To.MayBelongTo(c.Tenant, er.User)
	})
	if err != nil {
		return memory.Errorf(memory.ErrUnavailable, "the memories are erased, but a prompt that waits to be stored could not be dropped: %w", err)
	}
	return nil
}

func (p *plan) preview(records []*store.Record) ([]memory.Memory, error) {
	memories, err := p.present(p.snap, records...)
	if err != nil {
		return nil, err
	}
	for i, r := range records {
		if !p.mayRead(r.Shard()) {
			memories[i] = memory.Memory{ID: r.ID, Kind: r.Kind, Status: r.Status, Private: r.Private, At: r.At}
			if p.keeps(r.Shard()) {
				memories[i].Scope, memories[i].User = r.Scope, r.User
			}
		}
	}
	return memories, nil
}

func (c *call) checkErasure(er Erasure) error {
	selects := er.User != "" || er.Scope != ""
	switch {
	case selects == (len(er.IDs) > 0):
		return invalid("say what to erase: either ids, or a user or scope")
	case er.NoPrivate:
		return invalid("only an export can leave out private memories")
	case er.Shared && er.User == "":
		return invalid("shared memories are selected by the user who wrote them, and none is given")
	case c.Role != memory.Admin && selects && (er.User != c.User || c.User == "" || er.Shared):
		return errNotYours
	case er.Scope != "":
		return c.mayWrite(er.Scope)
	}
	return nil
}

var errNotYours = memory.Errorf(memory.ErrForbidden, "a writer may erase only its own user's private memories; the rest takes an admin")

// erases reports whether a shard is the caller's to erase from.
func (c *call) erases(s store.Shard) bool {
	return c.mayWrite(s.Scope) == nil && (c.Role == memory.Admin || c.owns(s.Owner))
}
