package updates

import (
	"slices"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// timePerFact is about how long examining one fact takes.
const timePerFact = 300 * time.Microsecond

// catchUp examines what this process wrote, and then what the caller would read.
func (f *finder) catchUp(c *core.Call, up core.CatchUp) error {
	deadline := time.Now().Add(up.Patience)
	written := f.takeDue(c.Tenant)
	behind, err := laggingShards(c, written, up)
	if err != nil {
		return err
	}
	for _, l := range behind {
		isLong := time.Duration(l.memories)*timePerFact > up.Patience
		switch {
		case !isLong || up.Persist:
			err = f.finish(c, l.shard, func(int) bool { return time.Now().Before(deadline) })
		case slices.Contains(written, l.shard): // so that each write works off a little of a long backlog
			_, err = f.examine(c, l.shard, false)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// A lag is how many memories of any kind a shard has past its cursor.
type lag struct {
	shard    store.Shard
	memories int64
}

// laggingShards returns those of the written shards, and then of the shards that up reads, that have a backlog.
func laggingShards(c *core.Call, written []store.Shard, up core.CatchUp) (lags []lag, err error) {
	if len(written) == 0 && up.Scope == "" {
		return nil, nil
	}
	err = c.View(func(snap store.Snapshot) error {
		var heads []store.Head
		for _, shard := range written {
			found, err := snap.Heads([]memory.Owner{shard.Owner}, []string{shard.Scope})
			if err != nil {
				return err
			}
			heads = append(heads, found...)
		}
		if up.Scope != "" {
			read, err := c.VisibleShards(snap, up.Scope, up.Subtree)
			if err != nil {
				return err
			}
			heads = append(heads, slices.DeleteFunc(read, holdsNoFacts)...)
		}
		shards := make([]store.Shard, len(heads))
		for i, h := range heads {
			shards[i] = h.Shard
		}
		cursors, err := readCursors(snap, shards)
		if err != nil {
			return err
		}
		lags = nil
		for i, h := range heads {
			cursor := cursors[i]
			examined := cursor.Words
			if c.Meaning != nil && cursor.Model != "" {
				examined = cursor.Meaning
			}
			mayLackVectors := c.Meaning != nil && cursor.Model == ""
			if examined != h.Seq || mayLackVectors {
				lags = append(lags, lag{shard: h.Shard, memories: h.Seq - examined})
			}
		}
		return nil
	})
	return lags, err
}
