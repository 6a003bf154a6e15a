package ingest

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// settleDropped supersedes, flags or archives the facts that no page says any more, and writes the pages' states.
func (plan *pagePlan) settleDropped() error {
	stillSaid := map[string]bool{}
	for _, states := range plan.states {
		for _, s := range states {
			maps.Copy(stillSaid, core.SetOf(s.Facts))
		}
	}
	for _, edit := range plan.edits {
		for _, old := range edit.dropped {
			if stillSaid[old.ID] || !core.IsCurrentFact(old, plan.Time) || plan.CheckChange(old) != nil {
				continue
			}
			if err := plan.drop(edit, old); err != nil {
				return err
			}
		}
	}
	for _, edit := range plan.edits {
		if err := plan.reportRemoved(edit.state); err != nil {
			return err
		}
		record := edit.state.record
		value, err := json.Marshal(edit.state)
		if err != nil {
			return err
		}
		isEmpty := record.Value == nil && len(edit.state.Facts)+len(edit.state.Removed) == 0
		if !isEmpty && !slices.Equal(value, record.Value) {
			record.Value = value
			plan.PutState(record)
		}
	}
	return nil
}

func (plan *pagePlan) drop(edit *pageEdit, old *store.Record) error {
	if next := edit.changedTo[old]; next != nil && plan.IsCurrent(next) {
		plan.superseded = append(plan.superseded, old)
		_, err := plan.SupersedeBy(old, next, reasonChanged)
		return err
	}
	if !wasKept(old) && !IsRemoved(old) {
		plan.Audit(old, memory.AuditEntry{Action: memory.ActionImport, Change: lineRemoved})
	}
	if !slices.Contains(edit.state.Removed, old.ID) {
		edit.state.Removed = append(edit.state.Removed, old.ID)
	}
	return nil
}

// reportRemoved reports a page's removed lines that have not been decided on, and archives them if the import prunes.
func (plan *pagePlan) reportRemoved(s *pageState) error {
	if _, err := plan.Hold(plan.Snap.ByID(s.Removed...)); err != nil {
		return err
	}
	var waiting []string
	for _, id := range s.Removed {
		r := plan.Held(id)
		if r == nil || !IsRemoved(r) || !plan.Sees(r) {
			continue
		}
		prunes := plan.writer.opts.Prune && !r.Pinned && r.Status == memory.Active && plan.CheckChange(r) == nil
		plan.removed = append(plan.removed, RemovedLine{ID: id, Ref: r.Ref, Text: r.Text, Archived: prunes})
		if prunes {
			plan.Retire(r, memory.Archived, memory.AuditEntry{Action: memory.ActionArchive, Reason: reasonPruned})
			plan.archived = append(plan.archived, r)
		} else {
			waiting = append(waiting, id)
		}
	}
	s.Removed = waiting
	return nil
}

// noteLineIsBack takes a fact out of review, if it is there because its line was removed.
func (plan *pagePlan) noteLineIsBack(r *store.Record) {
	if IsRemoved(r) {
		plan.Audit(r, memory.AuditEntry{Action: memory.ActionImport, Change: lineIsBack})
	}
}
