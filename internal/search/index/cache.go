package index

import (
	lru "container/list"
	"context"
	"errors"
	"log/slog"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/loam-memory/loam/internal/search/vector"
	"github.com/loam-memory/loam/store"
)

// A Cache holds the indexes of the shards in use, under a cap on memory, and
// keeps large ones on disk for the next process. It is safe for concurrent use.
type Cache struct {
	store store.Store
	dir   string
	limit int64
	log   *slog.Logger
	ticks atomic.Int64   // orders snapshots and index updates in this process
	saves sync.WaitGroup // the saves running in the background

	mu     sync.Mutex
	slots  map[key]*slot
	recent lru.List // of *slot, most recently used first
	size   int64
}

type key struct {
	tenant string
	shard  store.Shard
}

// A slot is the cache's entry for one shard.
type slot struct {
	key key
	// distrustFile is set if the saved index may be one that was discarded.
	distrustFile bool

	mu      sync.RWMutex
	index   *Index // nil until loaded
	updated int64  // the tick of the last update
	// grownFrom is the Seq since which docs have only been added to the index, and none has changed.
	grownFrom int64
	unsaved   int // the indexing work done since the last save

	// The cache's lock guards these.
	element *lru.Element
	size    int64
}

// A View is a shard's index as a snapshot sees it. Docs from Len on are newer
// than the snapshot, and pass no filter.
type View struct {
	*Index
	Shard store.Shard
	Len   int
}

// errBehind says that an index has changed in ways that a snapshot has not seen.
var errBehind = errors.New("index: the snapshot is behind")

// NewCache returns a cache of s's indexes that holds about limit bytes, or more
// while one read needs more. With an empty dir it keeps nothing on disk. It
// must be closed.
func NewCache(s store.Store, dir string, limit int64, log *slog.Logger) *Cache {
	if dir != "" {
		dir = filepath.Join(dir, s.ID())
	}
	return &Cache{store: s, dir: dir, limit: limit, log: log, slots: map[key]*slot{}}
}

// Read takes a snapshot and calls pick to choose shards from it. It then calls use with the
// snapshot and the up-to-date indexes of those shards, in shard order. use must not keep either. If
// the source is not zero, the indexes hold its vectors.
//
// If use fails on a record that has been damaged since it was indexed, use is called again with an
// index that leaves the record out.
func (c *Cache) Read(
	ctx context.Context, tenant string, source vector.Source,
	pick func(store.Snapshot) ([]store.Head, error),
	use func(store.Snapshot, []View) error,
) error {
	for {
		began := c.ticks.Add(1)
		err := c.store.View(ctx, tenant, func(snap store.Snapshot) error {
			heads, err := pick(snap)
			if err != nil {
				return err
			}
			slices.SortFunc(heads, func(a, b store.Head) int { return a.Compare(b.Shard) })
			views := make([]View, len(heads))
			for i, h := range heads {
				s := c.slot(key{tenant, h.Shard})
				if err := c.readLock(s, request{snap, h, source, began, len(heads)}); err != nil {
					return err
				}
				defer s.mu.RUnlock()
				n, _ := s.index.Find(h.Seq + 1)
				views[i] = View{Index: s.index, Shard: h.Shard, Len: n}
			}
			return c.useUnlessOutdated(tenant, snap, views, use)
		})
		if !errors.Is(err, errBehind) {
			return err
		}
	}
}

// A request is what one read needs from a slot.
type request struct {
	snap   store.Snapshot
	head   store.Head
	source vector.Source
	began  int64 // the snapshot was taken after this tick
	inUse  int   // the number of slots that the read uses
}

// readLock brings s up to date for n, and returns with s locked for reading.
func (c *Cache) readLock(s *slot, n request) error {
	for {
		s.mu.RLock()
		if s.serves(n) {
			return nil
		}
		s.mu.RUnlock()
		if err := c.update(s, n); err != nil {
			return err
		}
	}
}

// serves reports whether the slot's index can answer n. An index that is ahead of the snapshot can,
// if only docs and vectors have been added since, because a view leaves the newer docs out.
func (s *slot) serves(n request) bool {
	if s.index == nil || !s.index.has(n.source) {
		return false
	}
	if s.index.Position == n.head.Position {
		return true
	}
	return s.updated > n.began && s.grownFrom <= n.head.Seq && n.head.Seq < s.index.Position.Seq
}

// update loads the slot's index if necessary, and applies the changes up to n's snapshot.
func (c *Cache) update(s *slot, n request) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.serves(n) {
		return nil
	}
	known := false
	if s.index != nil {
		if known, err = n.snap.Knows(store.Head{Shard: n.head.Shard, Position: s.index.Position}); err != nil {
			return err
		}
		if !known && s.updated > n.began {
			return errBehind
		}
	}
	x := s.index
	s.index = nil // in case of an error below
	if !known {
		if s.distrustFile {
			x = newIndex()
		} else if x, err = c.load(n.snap, s.key); err != nil {
			return err
		}
		s.unsaved = 0
	}
	done, err := x.follow(n.snap, n.head, n.source)
	if err != nil {
		return err
	}
	if done.rewritten || !known {
		s.grownFrom = n.head.Seq
	}
	s.index = x
	s.updated = c.ticks.Add(1)
	s.unsaved += done.work
	c.resize(s, x.Size(), n.inUse)

	// A long-running process saves more rarely as the index grows, and again at Close.
	if threshold := saveWork + len(x.Docs)*recordWork/8; c.dir != "" && s.unsaved >= threshold {
		c.saves.Go(func() { c.save(s, threshold) })
	}
	return nil
}

func (c *Cache) slot(k key) *slot {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := c.slots[k]
	if s == nil {
		s = &slot{key: k}
		s.element = c.recent.PushFront(s)
		c.slots[k] = s
	}
	c.recent.MoveToFront(s.element)
	return s
}

// resize records a slot's size, and evicts the least recently used slots until
// the rest fit or only inUse are left. A reader keeps an evicted index until it is done.
func (c *Cache) resize(s *slot, size int64, inUse int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.slots[s.key] == s {
		c.size += size - s.size
		s.size = size
	}
	for c.size > c.limit && c.recent.Len() > inUse {
		c.evict(c.recent.Back().Value.(*slot))
	}
}

// evict removes s from the cache. The caller must hold c.mu.
func (c *Cache) evict(s *slot) {
	if c.slots[s.key] == s {
		c.recent.Remove(s.element)
		delete(c.slots, s.key)
		c.size -= s.size
	}
}

func (c *Cache) held() []*slot {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Collect(maps.Values(c.slots))
}

// Close saves the indexes that have enough unsaved work. Read must not be called during or after Close.
func (c *Cache) Close() {
	c.saves.Wait()
	for _, s := range c.held() {
		c.save(s, saveWork)
	}
}
