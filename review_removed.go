package loam

import (
	"slices"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A fact whose line has left its page stays current, since people also trim a page after moving
// what it says into Loam. A review asks whether to archive it.

// The changes in audit entries that say where such a fact stands. They are a stored format.
const (
	lineRemoved = "its line was removed from its page"
	lineIsBack  = "its line is in a page again"
	keptAnyway  = "kept without its line"
)

// isRemoved reports whether r is current, has lost its line, and has not been decided on.
func isRemoved(r *store.Record) bool {
	for _, e := range slices.Backward(r.Audit) {
		if e.Change == lineRemoved || e.Change == lineIsBack {
			return e.Change == lineRemoved && r.Status.Current() && !wasKept(r)
		}
	}
	return false
}

// wasKept reports whether a person has said that r holds, whatever its page says.
func wasKept(r *store.Record) bool {
	return slices.ContainsFunc(r.Audit, func(e memory.AuditEntry) bool {
		return e.Change == keptAnyway || e.Action == memory.ActionRestore
	})
}

// isRemovedItem reports whether a review lists r as removed. One that is contested is listed as that.
func isRemovedItem(r *store.Record) bool { return r.Status == memory.Active && isRemoved(r) }

// removedItems returns items for facts of the views whose lines were removed. It stops once it has enough.
func removedItems(c *core.Call, snap store.Snapshot, views []index.View, enough int) ([]waitingItem, error) {
	states, err := pageStates(snap)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, v := range views {
		for _, s := range states[pageKeyPrefix(v.Shard)] {
			ids = append(ids, s.Removed...)
		}
	}
	slices.Sort(ids)
	readable := inViews(c, views)
	var items []waitingItem
	for batch := range slices.Chunk(slices.Compact(ids), enough) {
		records, err := snap.ByID(batch...)
		if err != nil {
			return nil, err
		}
		for _, r := range records {
			if !readable(r) || !isRemovedItem(r) {
				continue
			}
			items = append(items, waitingItem{
				kind: ReviewRemoved, facts: []*store.Record{r}, since: core.LastChanged(r),
				reason: "it came from " + r.Ref + ", which no longer says it",
			})
		}
		if len(items) >= enough {
			break
		}
	}
	return items, nil
}

func archiveRemoved(tx *core.Tx, r *store.Record, reason string) error {
	if _, err := revisable(tx, []string{r.ID}); err != nil {
		return err
	}
	tx.Retire(r, memory.Archived, memory.AuditEntry{Action: memory.ActionArchive, Reason: reason})
	return nil
}

func keepRemoved(tx *core.Tx, r *store.Record, reason string) error {
	if _, err := revisable(tx, []string{r.ID}); err != nil {
		return err
	}
	tx.Audit(r, memory.AuditEntry{Action: memory.ActionDismiss, Reason: reason, Change: keptAnyway})
	return nil
}
