package loam

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"slices"

	"github.com/loam-memory/loam/internal/importer"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
	"github.com/loam-memory/loam/store"
)

// A Selection is part of a tenant's memory. The zero Selection is all of it.
type Selection struct {
	// User selects the memories that are the user's own or that the user wrote.
	User string
	// Scope selects one scope, without its ancestors; Subtree adds its descendants.
	Scope   string
	Subtree bool
}

// Export writes memories of every status, with their history and uses, as JSON
// Lines from one snapshot. An admin's export has other users' private memories
// too. [Engine.Import] reads it back whole: a second export has the same bytes.
func (e *Engine) Export(ctx context.Context, caller memory.Caller, w io.Writer, sel Selection) error {
	c, err := e.begin(ctx, caller, "export", memory.Reader)
	if err != nil {
		return err
	}
	defer c.end()
	if sel.Scope, err = cleanScope(sel.Scope); err != nil {
		return err
	}
	out := bufio.NewWriterSize(w, 64<<10)
	enc := json.NewEncoder(out)
	enc.SetEscapeHTML(false)
	err = c.view(func(snap store.Snapshot) error {
		if err := c.scan(snap, sel, func(r *store.Record) (err error) {
			if sel.User != "" && r.User != sel.User {
				return nil
			}
			row := importer.Row{Memory: r.Memory, History: r.Audit}
			if row.Seq, row.Hits = 0, 0; r.Hits > 0 {
				if row.Uses, err = snap.Uses(r.ID); err != nil {
					return err
				}
			}
			return enc.Encode(row)
		}); err != nil {
			return err
		}
		states, err := c.states(snap, sel)
		for _, s := range states {
			if err := enc.Encode(map[string]store.State{"state": s}); err != nil {
				return err
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	return out.Flush()
}

// keeps reports whether an owner's data is the caller's to export or erase: an
// admin's reach is everyone's, and a user's includes all of their sessions.
func (c *call) keeps(owner memory.Owner) bool {
	return c.Role == memory.Admin || owner.User != "" && owner.User == c.User || slices.Contains(c.owners(), owner)
}

// scan visits, in order, the records that the caller keeps in the selected scopes.
func (c *call) scan(snap store.Snapshot, sel Selection, visit func(*store.Record) error) error {
	heads, err := snap.Heads(nil, nil)
	if err != nil {
		return err
	}
	slices.SortFunc(heads, func(a, b store.Head) int { return a.Compare(b.Shard) })
	for _, h := range heads {
		selected := sel.Scope == "" || h.Scope == sel.Scope || sel.Subtree && policy.ScopeContains(sel.Scope, h.Scope)
		if !selected || !c.reaches(h.Scope) || !c.keeps(h.Owner) {
			continue
		}
		for r, err := range snap.Changes(h.Shard, 0) {
			if err == nil {
				err = visit(r)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// states returns the selected state records. They have no scope, so a selection
// or a caller that is limited to one has none.
func (c *call) states(snap store.Snapshot, sel Selection) ([]store.State, error) {
	if sel.Scope != "" || c.Within != "" {
		return nil, nil
	}
	states, err := snap.States("", "")
	return slices.DeleteFunc(states, func(s store.State) bool {
		return sel.User != "" && s.Owner.User != sel.User || !c.keeps(s.Owner) || s.Owner == (memory.Owner{}) && c.Role != memory.Admin
	}), err
}
