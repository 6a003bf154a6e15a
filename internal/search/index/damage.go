package index

import (
	"slices"

	"github.com/loam-memory/loam/store"
)

// skippedIn returns the Seq of each damaged record of a shard that a snapshot has read past.
func skippedIn(snap store.Snapshot, shard store.Shard) (seqs []int64, err error) {
	skipper, ok := snap.(store.DamageSkipper)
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

// noteDamage records which of the shard's records x lacks because they are damaged.
func (x *Index) noteDamage(snap store.Snapshot, shard store.Shard) error {
	seqs, err := skippedIn(snap, shard)
	for _, seq := range seqs {
		if _, held := x.Find(seq); !held && !slices.Contains(x.damaged, seq) {
			x.damaged = append(x.damaged, seq)
		}
	}
	return err
}

// lacksMended reports whether a record that v lacks can now be read. By asking, it has the
// snapshot meet those that still cannot, so every read knows that they are missing.
func (v View) lacksMended(snap store.Snapshot) (bool, error) {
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

// useUnlessOutdated calls use. Damage moves no position, so an index may turn out to disagree with
// the snapshot about what is damaged. It is then discarded, and the answer is errBehind.
func (c *Cache) useUnlessOutdated(tenant string, snap store.Snapshot, views []View, use func(store.Snapshot, []View) error) error {
	discard := func(outdated func(View, store.Snapshot) (bool, error)) error {
		for _, v := range views {
			is, err := outdated(v, snap)
			if err != nil {
				return err
			}
			if is {
				return c.discard(key{tenant, v.Shard})
			}
		}
		return nil
	}
	if err := discard(View.lacksMended); err != nil {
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

// discard has an index built from the store when it is next read, and returns errBehind.
func (c *Cache) discard(k key) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if s := c.slots[k]; s != nil {
		c.evict(s)
	}
	s := &slot{key: k, distrustFile: true}
	s.element = c.recent.PushFront(s)
	c.slots[k] = s
	if c.dir != "" {
		_ = remove(c.path(k)) // if it stays, the next process finds out in the same way
	}
	return errBehind
}
