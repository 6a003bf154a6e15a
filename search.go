package loam

import (
	"github.com/loam-memory/loam/internal/index"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// search calls use with a snapshot, the indexes that f covers, and f as they take it.
// If a model is named, the indexes hold its vectors.
func (c *call) search(f Filter, model string, use func(store.Snapshot, []index.View, index.Filter) error) error {
	scope, err := c.readScope(f.Scope)
	if err != nil {
		return err
	}
	filter, err := f.compile(c.now())
	if err != nil {
		return err
	}
	return c.indexes.Read(c.ctx, c.Tenant, model,
		func(snap store.Snapshot) ([]store.Head, error) { return c.visible(snap, scope, f.Subtree) },
		func(snap store.Snapshot, views []index.View) error {
			if len(views) > 0 {
				c.noteHeld()
			}
			if err := use(snap, views, filter); err != nil {
				return err
			}
			return c.noteDamage(snap)
		})
}

// readIndex calls use with one shard's index, if the shard exists.
func (c *call) readIndex(s store.Shard, use func(store.Snapshot, index.View) error) error {
	model, err := c.model()
	if err != nil {
		return err
	}
	return c.indexes.Read(c.ctx, c.Tenant, model,
		func(snap store.Snapshot) ([]store.Head, error) {
			return snap.Heads([]memory.Owner{s.Owner}, []string{s.Scope})
		},
		func(snap store.Snapshot, views []index.View) error {
			if len(views) == 0 {
				return nil
			}
			return use(snap, views[0])
		})
}

// index indexes the shards that have grown by much, so that the operation which grew
// them bears that cost, and not the next recall.
func (c *call) index(grown map[store.Shard]int) {
	const much = 1000
	for shard, added := range grown {
		if added < much || c.opts.CacheDir == "" {
			continue
		}
		if err := c.readIndex(shard, func(store.Snapshot, index.View) error { return nil }); err != nil {
			c.opts.Logger.Warn("cannot index what was added, so the next recall will", "error", err)
		}
	}
}
