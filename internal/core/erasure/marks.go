package erasure

import (
	"slices"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/store"
)

// sweepMarks deletes the marks that name a fact which is gone, and the cursors of shards that are gone.
// It is part of a scrub, so a crash cannot leave it undone.
func sweepMarks(tx *core.Tx) error {
	states, err := state.Marks.All(tx.Snap)
	if err != nil {
		return err
	}
	for batch := range slices.Chunk(states, 64) {
		exists, err := markedIDs(tx.Snap, batch)
		if err != nil {
			return err
		}
		for _, s := range batch {
			marks := core.DecodeMarks(s)
			marks.Marks = slices.DeleteFunc(marks.Marks, func(m core.Mark) bool { return !exists[s.Key] || !exists[m.Other] })
			if err := tx.PutMarks(s, marks); err != nil {
				return err
			}
		}
	}
	if err := sweepCursors(tx); err != nil {
		return err
	}
	return tx.FenceMarks()
}

// markedIDs returns which of the facts that some records of marks name still exist.
func markedIDs(snap store.Snapshot, states []store.State) (map[string]bool, error) {
	var ids []string
	for _, s := range states {
		ids = append(ids, s.Key)
		for _, m := range core.DecodeMarks(s).Marks {
			ids = append(ids, m.Other)
		}
	}
	records, err := snap.ByID(ids...)
	return core.SetOf(core.IDs(records)), err
}

// sweepCursors matters because a shard that is made again numbers its memories from the start.
func sweepCursors(tx *core.Tx) error {
	heads, err := tx.Snap.Heads(nil, nil)
	if err != nil {
		return err
	}
	exists := make(map[string]bool, len(heads))
	for _, h := range heads {
		exists[core.ShardKey(h.Shard)] = true
	}
	cursors, err := state.MarkCursor.All(tx.Snap)
	for _, s := range cursors {
		if !exists[s.Key] {
			tx.DeleteState(s)
		}
	}
	return err
}
