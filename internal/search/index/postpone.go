package index

import (
	"context"
	"errors"
	"slices"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// longBuild is the number of writes that take about two seconds to index.
const longBuild = 150_000

// ErrPostponed says that a read needs an index that would take too long to build. See [Cache.PostponeLongBuilds].
var ErrPostponed = memory.Errorf(memory.ErrUnavailable, "a large index is being built in the background; memories will be back when it is done")

// PostponeLongBuilds makes a read return [ErrPostponed] at once, where it would otherwise spend seconds on an index.
// It is for a process with a deadline, which should have another one build the indexes of [Cache.Unfinished].
func (c *Cache) PostponeLongBuilds() { c.postpones.Store(c.dir != "") }

// Unfinished returns the shards of a tenant whose indexes were postponed, or were being built when a context ended.
func (c *Cache) Unfinished(tenant string) (shards []store.Shard) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for k := range c.unfinished {
		if k.tenant == tenant {
			shards = append(shards, k.shard)
		}
	}
	slices.SortFunc(shards, store.Shard.Compare)
	return shards
}

func (c *Cache) noteUnfinished(k key) {
	if !c.postpones.Load() {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.unfinished[k] = true
}

// isLongBuild reports whether x is so far from what n needs that the read should not wait for it.
func (c *Cache) isLongBuild(x *Index, n request) bool {
	writes := n.head.Seq - x.Position.Seq
	if !x.has(n.source) {
		writes = n.head.Seq
	}
	return c.postpones.Load() && writes > longBuild
}

func isInterrupted(err error) bool {
	return errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) || errors.Is(err, ErrPostponed)
}
