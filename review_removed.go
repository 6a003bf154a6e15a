package loam

import (
	"slices"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/ingest"
	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A fact whose line has left its page stays current, since people also trim a page after moving
// what it says into Loam. A review asks whether to archive it.

// isRemovedItem reports whether a review lists r as removed. One that is contested is listed as that.
func isRemovedItem(r *store.Record) bool { return r.Status == memory.Active && ingest.IsRemoved(r) }

// removedItems returns items for facts of the views whose lines were removed. It stops once it has enough.
func removedItems(c *core.Call, snap store.Snapshot, views []index.View, enough int) ([]waitingItem, error) {
	ids, err := ingest.RemovedIDs(snap, index.ShardsOf(views))
	if err != nil {
		return nil, err
	}
	readable := inViews(c, views)
	var items []waitingItem
	for batch := range slices.Chunk(ids, enough) {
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
	tx.Audit(r, memory.AuditEntry{Action: memory.ActionDismiss, Reason: reason, Change: ingest.KeptAnyway})
	return nil
}
