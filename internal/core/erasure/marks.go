package erasure

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/store"
)

// planSweep returns what the scrub must sweep after the erasure of a set.
func planSweep(tx *core.Tx, set *Set) (core.Sweep, error) {
	const mostListed = 20_000
	if len(set.Records) > mostListed {
		return core.Sweep{}, nil
	}
	sweep := core.Sweep{Listed: true, IDs: core.IDs(set.Records)}
	for _, w := range tx.Batch.ByShard() {
		emptied, err := emptiesShard(tx.Snap, w)
		if err != nil {
			return sweep, err
		}
		if emptied {
			sweep.Shards = append(sweep.Shards, core.ShardKey(w.Shard))
		}
	}
	return sweep, nil
}

// emptiesShard reports whether w erases every sound record of its shard.
func emptiesShard(snap store.Snapshot, w *store.Writes) (bool, error) {
	if len(w.Put) > 0 {
		return false, nil
	}
	isErased := core.SetOf(core.IDs(w.Erase))
	for r, err := range snap.Changes(w.Shard, 0) {
		if err != nil || !isErased[r.ID] {
			return false, err
		}
	}
	return true, nil
}

// joinSweeps returns one sweep that does the work of all those of the pending scrubs.
func joinSweeps(pending []store.State) core.Sweep {
	all := core.Sweep{Listed: true}
	for _, s := range pending {
		var sweep core.Sweep
		if json.Unmarshal(s.Value, &sweep) != nil || !sweep.Listed {
			return core.Sweep{}
		}
		all.IDs = append(all.IDs, sweep.IDs...)
		all.Shards = append(all.Shards, sweep.Shards...)
		all.Indexes = append(all.Indexes, sweep.Indexes...)
	}
	return all
}

// sweepMarks deletes the marks that name a fact which is gone, and the cursors of shards that are gone.
// It is part of a scrub, so a crash cannot leave it undone.
func sweepMarks(tx *core.Tx, sweep core.Sweep) error {
	states, err := marksToSweep(tx.Snap, sweep)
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
	if err := sweepCursors(tx, sweep); err != nil {
		return err
	}
	return tx.FenceMarks()
}

// marksToSweep returns, once each, the records of marks that are on the sweep's facts or may name them.
func marksToSweep(snap store.Snapshot, sweep core.Sweep) ([]store.State, error) {
	if !sweep.Listed {
		return state.Marks.All(snap)
	}
	naming, err := core.StatesMentioning(snap, "", sweep.IDs, state.Marks.Name())
	if err != nil {
		return nil, err
	}
	rest := core.SetOf(sweep.IDs)
	for _, s := range naming {
		delete(rest, s.Key)
	}
	own, err := state.Marks.GetAll(snap, slices.Collect(maps.Keys(rest)))
	return append(naming, own...), err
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
func sweepCursors(tx *core.Tx, sweep core.Sweep) error {
	if sweep.Listed {
		cursors, err := state.MarkCursor.GetAll(tx.Snap, slices.Compact(slices.Sorted(slices.Values(sweep.Shards))))
		for _, s := range cursors {
			tx.DeleteState(s)
		}
		return err
	}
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
