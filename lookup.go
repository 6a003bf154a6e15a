package loam

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
	"github.com/loam-memory/loam/store"
)

// Get returns a memory, of any status. It returns [memory.ErrNotFound] alike for
// one that does not exist, has expired, or is not the caller's to read.
func (e *Engine) Get(ctx context.Context, caller memory.Caller, id string) (m memory.Memory, err error) {
	c, err := e.kernel.Begin(ctx, caller, "get", memory.Reader)
	if err != nil {
		return m, err
	}
	defer c.End()
	err = c.View(func(snap store.Snapshot) error {
		found, err := core.Find(snap, []string{id}, c.Sees)
		if err != nil {
			return err
		}
		m, err = only(c.PresentMarked(snap, found, c.Sees))
		return err
	})
	return m, err
}

// Lookup returns the nearest current memory with each key that has one, in the order of the
// keys. Nearest is the session's working memory, then the user's private one, then the shared
// one; and of each, that in scope before those in its ancestors. A value that has not begun,
// or has ended, is passed over.
func (e *Engine) Lookup(ctx context.Context, caller memory.Caller, scope string, keys ...string) ([]memory.Memory, error) {
	c, err := e.kernel.Begin(ctx, caller, "look up keys", memory.Reader)
	if err != nil {
		return nil, err
	}
	defer c.End()
	if scope, err = c.ReadScope(scope); err != nil {
		return nil, err
	}
	if keys, err = cleanKeys(keys); err != nil {
		return nil, err
	}
	var found []memory.Memory
	err = c.View(func(snap store.Snapshot) error {
		nearest, err := nearestByKey(c, snap, scope, keys)
		if err != nil {
			return err
		}
		var records []*store.Record
		for _, key := range keys {
			if r := nearest[key]; r != nil {
				records = append(records, r)
				delete(nearest, key)
			}
		}
		found, err = c.PresentMarked(snap, records, func(r *store.Record) bool { return c.Sees(r) && policy.ScopeContains(r.Scope, scope) })
		return err
	})
	return found, err
}

func cleanKeys(keys []string) ([]string, error) {
	if _, err := core.CleanLimit(len(keys), 0); err != nil {
		return nil, err
	}
	clean := make([]string, len(keys))
	for i, key := range keys {
		clean[i] = strings.TrimSpace(key)
		if err := core.CheckName("key", clean[i]); err != nil {
			return nil, err
		}
	}
	return clean, nil
}

func nearestByKey(c *core.Call, snap store.Snapshot, scope string, keys []string) (map[string]*store.Record, error) {
	heads, err := c.VisibleShards(snap, scope, false)
	if err != nil {
		return nil, err
	}
	owners := c.Owners()
	nearest := map[string]*store.Record{}
	isNearest := func(r *store.Record) bool {
		other := nearest[r.Key]
		if other == nil {
			return true
		}
		byOwner := slices.Index(owners, r.Owner()) - slices.Index(owners, other.Owner())
		return cmp.Or(byOwner, depth(r.Scope)-depth(other.Scope)) > 0
	}
	for _, h := range heads {
		records, err := core.InForceByKey(snap, h.Shard, c.Now(), keys...)
		if err != nil {
			return nil, err
		}
		for _, r := range records {
			if c.Sees(r) && isNearest(r) {
				nearest[r.Key] = r
			}
		}
	}
	damaged, err := core.SkippedRecords(snap)
	for _, r := range damaged {
		if isNearest(r) { // a farther memory must not pass for the nearest
			return nil, core.DamagedMemory(r.ID)
		}
	}
	return nearest, err
}

// depth orders a scope after its ancestors.
func depth(scope string) int { return len(strings.Trim(scope, "/")) }
