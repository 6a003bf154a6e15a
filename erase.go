package loam

import (
	"context"
	"errors"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/erasure"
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
	c, err := e.kernel.Begin(ctx, caller, "erase", memory.Writer)
	if err != nil {
		return Erased{}, err
	}
	defer c.End()
	req, err := er.request(c)
	if err != nil {
		return Erased{}, err
	}

	var result Erased
	var set *erasure.Set
	plan := func(tx *core.Tx) (err error) {
		set, result, err = planErasure(tx, req, er.Approved)
		return err
	}
	if er.DryRun {
		err = c.View(func(snap store.Snapshot) error {
			if err := plan(c.NewTx(snap)); err != nil {
				return err
			}
			result.Memories, err = previewErasure(c, snap, set.Records)
			return err
		})
	} else {
		err = c.Write(plan)
	}
	if err != nil {
		return Erased{}, err
	}
	if er.DryRun {
		return result, nil
	}
	return result, errors.Join(erasure.ForgetWaiting(c, req, set), erasure.Scrub(c))
}

// request checks an erasure against its caller.
func (er Erasure) request(c *core.Call) (erasure.Request, error) {
	sel, err := er.clean()
	if err != nil {
		return erasure.Request{}, err
	}
	selects := sel.User != "" || sel.Scope != ""
	onlyOwn := sel.User == c.User && c.User != "" && !er.Shared
	switch {
	case selects == (len(er.IDs) > 0):
		err = core.Invalid("say what to erase: either ids, or a user or scope")
	case er.NoPrivate:
		err = core.Invalid("only an export can leave out private memories")
	case er.Shared && sel.User == "":
		err = core.Invalid("shared memories are selected by the user who wrote them, and none is given")
	case c.Role != memory.Admin && selects && !onlyOwn:
		err = erasure.ErrNotYours
	case sel.Scope != "":
		err = c.CheckWrite(sel.Scope)
	}
	return erasure.Request{IDs: er.IDs, Selection: sel, Shared: er.Shared}, err
}

func planErasure(tx *core.Tx, req erasure.Request, approved []string) (*erasure.Set, Erased, error) {
	snap, err := core.WithRemains(tx.Snap)
	if err != nil {
		return nil, Erased{}, err
	}
	set, err := erasure.Select(tx.Call, snap, req, tx.MayErase)
	if err != nil {
		return nil, Erased{}, err
	}
	if err := checkApproved(set, approved); err != nil {
		return nil, Erased{}, err
	}
	if tx.Role == memory.Admin {
		set.Blank = req.Selection
	}
	if req.User != "" {
		if err := erasure.RemoveStates(tx, req.Selection); err != nil {
			return nil, Erased{}, err
		}
	}
	traces, err := erasure.Remove(tx, set)
	if err != nil {
		return nil, Erased{}, err
	}
	spared, err := tx.Present(tx.Snap, set.Spared...)
	return set, Erased{Erased: len(set.Records), Shared: spared, Blanked: traces.Blanked, Unlinked: traces.Unlinked}, err
}

func checkApproved(set *erasure.Set, approved []string) error {
	if approved == nil {
		return nil
	}
	isApproved := core.SetOf(approved)
	for _, r := range set.Records {
		if !isApproved[r.ID] {
			return core.Conflict("nothing was erased: %s would go too, and was not in the preview; look again", r.ID)
		}
	}
	return nil
}

// previewErasure presents records, without the content of those that the caller may not read.
func previewErasure(c *core.Call, snap store.Snapshot, records []*store.Record) ([]memory.Memory, error) {
	memories, err := c.Present(snap, records...)
	if err != nil {
		return nil, err
	}
	for i, r := range records {
		if c.MayRead(r.Shard()) {
			continue
		}
		memories[i] = memory.Memory{ID: r.ID, Kind: r.Kind, Status: r.Status, Private: r.Private, At: r.At}
		if c.MayExport(r.Shard()) {
			memories[i].Scope = r.Scope
			memories[i].User = r.User
		}
	}
	return memories, nil
}
