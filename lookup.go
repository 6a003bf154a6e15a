package loam

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// Get returns a memory, of any status. It returns [memory.ErrNotFound] alike for
// one that does not exist, has expired, or is not the caller's to read.
func (e *Engine) Get(ctx context.Context, caller memory.Caller, id string) (m memory.Memory, err error) {
	c, err := e.begin(ctx, caller, "get", memory.Reader)
	if err != nil {
		return m, err
	}
	defer c.end()
	err = c.view(func(snap store.Snapshot) error {
		found, err := find(snap, []string{id}, c.sees)
		if err != nil {
			return err
		}
		m, err = only(c.present(snap, found...))
		return err
	})
	return m, err
}

// Lookup returns the nearest current memory with each key that has one, in the order of the
// keys. Nearest is the session's working memory, then the user's private one, then the shared
// one; and of each, that in scope before those in its ancestors.
func (e *Engine) Lookup(ctx context.Context, caller memory.Caller, scope string, keys ...string) ([]memory.Memory, error) {
	c, err := e.begin(ctx, caller, "look up keys", memory.Reader)
	if err != nil {
		return nil, err
	}
	defer c.end()
	scope, err = c.readScope(scope)
	_, tooMany := cleanLimit(len(keys), 0)
	err, keys = cmp.Or(err, tooMany), slices.Clone(keys)
	for i := range keys {
		keys[i] = strings.TrimSpace(keys[i])
		err = cmp.Or(err, checkName("key", keys[i]))
	}
	if err != nil {
		return nil, err
	}
	var found []memory.Memory
	err = c.view(func(snap store.Snapshot) error {
		heads, err := c.visible(snap, scope, false)
		if err != nil {
			return err
		}
		nearest := map[string]*store.Record{}
		owners := c.owners()
		slices.SortFunc(heads, func(a, b store.Head) int { // the farthest first
			return cmp.Or(slices.Index(owners, a.Owner)-slices.Index(owners, b.Owner), depth(a.Scope)-depth(b.Scope))
		})
		for _, h := range heads {
			records, err := snap.ByKey(h.Shard, false, keys...)
			if err != nil {
				return err
			}
			for _, r := range records {
				if c.sees(r) {
					nearest[r.Key] = r
				}
			}
		}
		damaged, err := skippedRecords(snap)
		if err != nil {
			return err
		}
		for _, d := range damaged { // a farther memory must not pass for the nearest
			if r := nearest[d.Key]; r == nil || isNearer(d, r, owners) {
				return errDamaged(d.ID)
			}
		}
		var records []*store.Record
		for _, key := range keys {
			if r := nearest[key]; r != nil {
				records = append(records, r)
				delete(nearest, key)
			}
		}
		found, err = c.present(snap, records...)
		return err
	})
	return found, err
}

// isNearer reports whether a look-up prefers a's shard to b's.
func isNearer(a, b *store.Record, owners []memory.Owner) bool {
	return cmp.Or(slices.Index(owners, a.Owner())-slices.Index(owners, b.Owner()), depth(a.Scope)-depth(b.Scope)) > 0
}

// depth orders a scope after its ancestors.
func depth(scope string) int { return len(strings.Trim(scope, "/")) }
