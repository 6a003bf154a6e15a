package index

import (
	"slices"

	"github.com/loam-memory/loam/internal/storeext"
	"github.com/loam-memory/loam/store"
)

// skippedIn returns the Seq of each damaged record that the snapshot has skipped in a shard.
func skippedIn(snap store.Snapshot, shard store.Shard) (seqs []int64, err error) {
	skipper, ok := snap.(storeext.DamageSkipper)
	if !ok {
		return nil, nil
	}
	damage, err := skipper.Skipped()
	for _, d := range damage {
		if d.Record != nil && d.Record.Shard() == shard {
			seqs = append(seqs, d.Record.Seq)
		}
	}
	return seqs, err
}

// recordDamage records which of the shard's records x lacks because they are damaged.
func (x *Index) recordDamage(snap store.Snapshot, shard store.Shard) error {
	seqs, err := skippedIn(snap, shard)
	for _, seq := range seqs {
		if _, held := x.Find(seq); !held && !slices.Contains(x.damaged, seq) {
			x.damaged = append(x.damaged, seq)
		}
	}
	return err
}

// missesRepaired reports whether a record that v left out as damaged can now be read. As a side
// effect, the snapshot notes the records that are still damaged, so every read can report them as
// missing.
func (v View) missesRepaired(snap store.Snapshot) (bool, error) {
	if len(v.damaged) == 0 {
		return false, nil
	}
	mended, err := snap.BySeq(v.Shard, v.damaged...)
	return len(mended) > 0, err
}

// holdsDamaged reports whether the snapshot has met damage in a record that v holds.
func (v View) holdsDamaged(snap store.Snapshot) (bool, error) {
	seqs, err := skippedIn(snap, v.Shard)
	return slices.ContainsFunc(seqs, func(seq int64) bool {
		_, held := v.Find(seq)
		return held
	}), err
}

// useUnlessOutdated calls use, unless an index and the snapshot disagree about which records are
// damaged. That can happen because damage does not change a shard's position. The index is then
// discarded, and the result is errBehind.
func (c *Cache) useUnlessOutdated(tenant string, snap store.Snapshot, views []View, use func(store.Snapshot, []View) error) error {
	discard := func(outdated func(View, store.Snapshot) (bool, error)) error {
		for _, v := range views {
			found, err := outdated(v, snap)
			if err != nil {
				return err
			}
			if found {
				return c.discard(key{tenant, v.Shard})
			}
		}
		return nil
	}
	if err := discard(View.missesRepaired); err != nil {
		return err
	}
	useErr := use(snap, views)
	if useErr == nil {
		return nil
	}
	if err := discard(View.holdsDamaged); err != nil {
		return err
	}
	return useErr
}

// discard drops the index of k, so that the next read rebuilds it from the store. It always returns
// errBehind, which makes Read try again.
func (c *Cache) discard(k key) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if s := c.slots[k]; s != nil {
		c.evict(s)
	}
	s := &slot{key: k, name: k.name(), distrustFile: true}
	s.element = c.recent.PushFront(s)
	c.slots[k] = s
	if c.dir != "" {
		_ = remove(c.path(k)) // if the file stays, the next process will discard it too
	}
	return errBehind
}
