package loam

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"slices"

	"github.com/loam-memory/loam/internal/importer"
	"github.com/loam-memory/loam/internal/meaning"
	"github.com/loam-memory/loam/internal/spool"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// localKinds are the state records that belong to a store, and not to the memory in it.
var localKinds = append([]string{scrubKind, requestKind, deedKind, damagedMemoryKind, damagedStateKind}, meaning.StateKinds...)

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
func (e *Engine) Export(ctx context.Context, caller memory.Caller, w io.Writer, sel Selection) error {
	c, err := e.begin(ctx, caller, "export", memory.Reader)
	if err != nil {
		return err
	}
	defer c.end()
	if sel, err = sel.clean(); err != nil {
		return err
	}
	x := &exporter{call: c, selection: sel}
	if err := c.auditExport(x.selects); err != nil {
		return err
	}
	err = spool.Copy(w, e.opts.CacheDir, func(w io.Writer) error {
		out := bufio.NewWriterSize(w, 64<<10)
		x.encoder = json.NewEncoder(out)
		x.encoder.SetEscapeHTML(false)
		if err := c.view(x.export); err != nil {
			return err
		}
		return out.Flush()
	})
	if err != nil {
		return err
	}
	return x.checkWhole()
}

// An exporter writes one export.
type exporter struct {
	*call
	selection Selection
	encoder   *json.Encoder
}

// reveals reports whether the export may say anything about a shard's memories.
func (x *exporter) reveals(s store.Shard) bool {
	switch {
	case !x.keeps(s):
		return false
	case s.Owner == memory.Owner{}:
		return true
	case x.selection.NoPrivate:
		return false
	}
	return x.selection.User == "" || s.Owner.User == x.selection.User
}

func (x *exporter) selects(s store.Shard) bool { return x.reveals(s) && x.selection.covers(s.Scope) }

func (x *exporter) export(snap store.Snapshot) error {
	if err := x.exportMemories(snap); err != nil {
		return err
	}
	return x.exportStates(snap)
}

func (x *exporter) exportMemories(snap store.Snapshot) error {
	user := x.selection.User
	var theirs *doomed
	if user != "" {
		var err error
		if theirs, err = x.doom(snap, Erasure{Selection: x.selection}, x.keeps); err != nil {
			return err
		}
	}
	revealsAll := x.governs() && user == "" && !x.selection.NoPrivate
	return scan(snap, x.selects, func(r *store.Record) error {
		if !revealsAll {
			hidden, err := concealTrail(snap, []*store.Record{r}, x.reveals)
			if err != nil {
				return err
			}
			r = hidden.from(r)
		}
		uses, err := usesOf(snap, r)
		if err != nil {
			return err
		}
		uses = x.visibleUses(uses)
		if user != "" && !theirs.has(r.ID) && !names(user, r, uses) {
			return nil
		}
		r.Seq, r.Hits = 0, 0
		return x.encoder.Encode(importer.Row{Memory: r.Memory, History: r.Audit, Uses: uses})
	})
}

func (x *exporter) exportStates(snap store.Snapshot) error {
	states, err := x.states(snap, x.selection)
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
	if slices.Contains(localKinds, s.Kind) {
		return false
	}
	return !x.selection.NoPrivate || s.Owner == memory.Owner{}
}

// checkWhole keeps an export that lacks a damaged row from passing for a whole one.
func (x *exporter) checkWhole() error {
	missing := 0
	for _, d := range x.damageMet() {
		switch {
		case d.Record != nil && x.selects(d.Record.Shard()):
			missing++
		case d.State != nil && x.selectsState(x.selection, *d.State) && x.carries(*d.State):
			missing++
		}
	}
	if missing == 0 {
		return nil
	}
	return memory.Errorf(memory.ErrUnavailable, "the export lacks the rows that are damaged in the store (%d); %s", missing, damageAdvice)
}
