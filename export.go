package loam

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"slices"

	"github.com/loam-memory/loam/internal/importer"
	"github.com/loam-memory/loam/internal/meaning"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// localKinds are the state records that belong to a store, and not to the memory in it.
var localKinds = append([]string{scrubKind, requestKind, deedKind}, meaning.StateKinds...)

// Export writes memories of every status, with their history and uses, as JSON
// Lines from one snapshot. The zero Selection is all that the caller may read, and
// for an admin, other users' private memories too, which is audited. [Engine.Import] reads it back
// whole: a second export has the same bytes.
//
// For one user, it is what [Engine.Erase] of that user would erase, list or blank,
// less any private memory of another's.
func (e *Engine) Export(ctx context.Context, caller memory.Caller, w io.Writer, sel Selection) error {
	c, err := e.begin(ctx, caller, "export", memory.Reader)
	if err != nil {
		return err
	}
	defer c.end()
	if sel, err = sel.clean(); err != nil {
		return err
	}
	selected := func(s store.Shard) bool {
		return c.keeps(s) && sel.covers(s.Scope) && (sel.User == "" || s.Owner.User == sel.User || s.Owner == memory.Owner{})
	}
	if err := c.auditExport(selected); err != nil {
		return err
	}
	out := bufio.NewWriterSize(w, 64<<10)
	enc := json.NewEncoder(out)
	enc.SetEscapeHTML(false)
	if err := c.view(func(snap store.Snapshot) error { return c.export(snap, sel, selected, enc) }); err != nil {
		return err
	}
	return out.Flush()
}

func (c *call) export(snap store.Snapshot, sel Selection, selected func(store.Shard) bool, enc *json.Encoder) error {
	var theirs *doomed
	if sel.User != "" {
		var err error
		if theirs, err = c.doom(snap, Erasure{Selection: sel}, c.keeps); err != nil {
			return err
		}
	}
	if err := scan(snap, selected, func(r *store.Record) error {
		uses, err := usesOf(snap, r)
		if err != nil || sel.User != "" && !theirs.has(r.ID) && !names(sel.User, r, uses) {
			return err
		}
		r.Seq, r.Hits = 0, 0
		return enc.Encode(importer.Row{Memory: r.Memory, History: r.Audit, Uses: c.visibleUses(uses)})
	}); err != nil {
		return err
	}
	states, err := c.states(snap, sel)
	for _, s := range states {
		if slices.Contains(localKinds, s.Kind) {
			continue
		}
		if err := enc.Encode(map[string]store.State{"state": s}); err != nil {
			return err
		}
	}
	return err
}
