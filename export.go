package loam

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/erasure"
	"github.com/loam-memory/loam/internal/core/spool"
	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/internal/importer"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A Selection is part of a tenant's memory, to export or erase. If both User and
// Scope are set, it is what they have in common.
type Selection struct {
	// User selects the user's private memories and state, and the shared memories that
	// bear the user's name as author, speaker, or actor of a change or use.
	User string `json:"of_user,omitempty"`
	// Scope selects one scope, without its ancestors; Subtree adds its descendants.
	Scope   string `json:"of_scope,omitempty"`
	Subtree bool   `json:"subtree,omitempty"`
	// NoPrivate keeps an export to what is shared. An erasure refuses it.
	NoPrivate bool `json:"no_private,omitempty"`
}

func (sel Selection) clean() (core.Selection, error) {
	return core.NewSelection(sel.User, sel.Scope, sel.Subtree)
}

// Export writes memories of every status, with their history and uses, as JSON Lines from one
// snapshot. [Engine.Import] reads it back whole: a second export has the same bytes.
//
// The zero Selection is all that the caller may read. An admin also gets other users' private
// memories, at or below any scope that it is confined to, and that is audited. For one user,
// the export is what [Engine.Erase] of that user would erase, list or blank, without other
// users' private memories.
//
// A slow w does not keep the snapshot open. What it has not read yet waits in an encrypted
// temporary file, under [Options.CacheDir] if that is set.
//
// If a selected row is damaged, Export writes all the others and returns [memory.ErrUnavailable].
// It does the same if the store's file is known to have lost its contents.
func (e *Engine) Export(ctx context.Context, caller memory.Caller, w io.Writer, sel Selection) error {
	c, err := e.kernel.Begin(ctx, caller, "export", memory.Reader)
	if err != nil {
		return err
	}
	defer c.End()
	x := &exporter{Call: c, noPrivate: sel.NoPrivate}
	if x.selection, err = sel.clean(); err != nil {
		return err
	}
	if err := c.Write(x.audit); err != nil {
		return err
	}
	err = spool.Copy(w, c.CacheDir, func(w io.Writer) error {
		out := bufio.NewWriterSize(w, 64<<10)
		x.encoder = json.NewEncoder(out)
		x.encoder.SetEscapeHTML(false)
		if err := c.View(x.export); err != nil {
			return err
		}
		return out.Flush()
	})
	if err != nil {
		return err
	}
	return cmp.Or(x.checkWhole(), c.CheckNotEmptied())
}

// An exporter writes one export.
type exporter struct {
	*core.Call
	selection core.Selection
	noPrivate bool
	encoder   *json.Encoder
}

// reveals reports whether the export may say anything about a shard's memories.
func (x *exporter) reveals(s store.Shard) bool {
	switch {
	case !x.MayExport(s):
		return false
	case core.IsShared(s):
		return true
	case x.noPrivate:
		return false
	}
	return x.selection.User == "" || s.Owner.User == x.selection.User
}

func (x *exporter) selects(s store.Shard) bool { return x.reveals(s) && x.selection.Covers(s.Scope) }

// audit records the export, before it starts, if it reaches other users' private memories.
func (x *exporter) audit(tx *core.Tx) error {
	heads, err := tx.Snap.Heads(nil, nil)
	if err != nil {
		return err
	}
	others := map[string]bool{}
	for _, h := range heads {
		if x.selects(h.Shard) && !core.IsShared(h.Shard) && !x.Owns(h.Owner) {
			others[h.Owner.User] = true
		}
	}
	if len(others) == 0 {
		return nil
	}
	record := state.AdminAction.New(memory.NewID())
	record.Value, err = json.Marshal(memory.AuditEntry{
		Action: memory.ActionExport,
		Actor:  x.Actor(),
		Time:   tx.Time,
		Reason: fmt.Sprintf("the private memories of other users (%d)", len(others)),
	})
	tx.PutState(record)
	return err
}

func (x *exporter) export(snap store.Snapshot) error {
	if err := x.exportMemories(snap); err != nil {
		return err
	}
	return x.exportStates(snap)
}

func (x *exporter) exportMemories(snap store.Snapshot) error {
	user := x.selection.User
	var theirs *erasure.Set
	if user != "" {
		var err error
		if theirs, err = erasure.Select(x.Call, snap, erasure.Request{Selection: x.selection}, x.MayExport); err != nil {
			return err
		}
	}
	revealsAll := x.IsTenantAdmin() && user == "" && !x.noPrivate
	return core.Scan(snap, x.selects, func(r *store.Record) error {
		if !revealsAll {
			hidden, err := core.ConcealTrail(snap, []*store.Record{r}, x.reveals)
			if err != nil {
				return err
			}
			r = hidden.From(r)
		}
		uses, err := core.UsesOf(snap, r)
		if err != nil {
			return err
		}
		uses = x.VisibleUses(uses)
		if user != "" && !theirs.Has(r.ID) && !core.NamesUser(user, r, uses) {
			return nil
		}
		r.Seq, r.Hits = 0, 0
		return x.encoder.Encode(importer.Row{Memory: r.Memory, History: r.Audit, Uses: uses})
	})
}

func (x *exporter) exportStates(snap store.Snapshot) error {
	states, err := x.SelectedStates(snap, x.selection)
	if err != nil {
		return err
	}
	for _, s := range states {
		if !x.carries(s) {
			continue
		}
		if err := x.encoder.Encode(map[string]store.State{"state": s}); err != nil {
			return err
		}
	}
	return nil
}

// carries reports whether a selected state record belongs in the export.
func (x *exporter) carries(s store.State) bool {
	return state.IsExported(s) && (!x.noPrivate || s.Owner == memory.Owner{})
}

// checkWhole keeps an export that lacks a damaged row from passing for a whole one.
func (x *exporter) checkWhole() error {
	missing := 0
	for _, d := range x.DamageMet() {
		switch {
		case d.Record != nil && x.selects(d.Record.Shard()):
			missing++
		case d.State != nil && x.SelectsState(x.selection, *d.State) && x.carries(*d.State):
			missing++
		}
	}
	if missing == 0 {
		return nil
	}
	return core.Damaged(fmt.Sprintf("the export lacks the rows that are damaged in the store (%d)", missing))
}
