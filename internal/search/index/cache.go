package index

import (
	lru "container/list"
	"context"
	"errors"
	"log/slog"
	"maps"
	"path/filepath"
	"runtime"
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
	// writing is held along with the lock on the cache's files.
	writing   sync.Mutex
	postpones atomic.Bool
	swept     atomic.Bool
	tidy      atomic.Bool // the last sweep or purge of the whole cache succeeded

	mu         sync.Mutex
	slots      map[key]*slot
	recent     lru.List // of *slot, most recently used first
	size       int64
	unfinished map[key]bool
}

type key struct {
	tenant string
	shard  store.Shard
}

// slotSize is what a slot counts for without its index's tables. It allows for rounding by the allocator.
const slotSize = 4096

// A slot is the cache's entry for one shard.
type slot struct {
	key  key
	name string // the key's
	// distrustFile is set if the saved index may be one that was discarded.
	distrustFile bool
	// origins holds the files that the index was mapped from. They outlast an index that fails.
	origins atomic.Pointer[[]*mappedFile]

	mu      sync.RWMutex
	index   *Index // nil until loaded
	updated int64  // the tick of the last update
	// grownFrom is the Seq since which docs have only been added to the index, and none has changed.
	grownFrom int64
	unsaved   int // the indexing work done since the last save
	// aheadAt is the position of a saved index that was found to be ahead of a snapshot.
	aheadAt store.Position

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

// ShardsOf returns the shard of each view.
func ShardsOf(views []View) []store.Shard {
	shards := make([]store.Shard, len(views))
	for i, v := range views {
		shards[i] = v.Shard
	}
	return shards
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
	return &Cache{store: s, dir: dir, limit: limit, log: log, slots: map[key]*slot{}, unfinished: map[key]bool{}}
}

// Read takes a snapshot and calls pick to choose shards from it. It then calls use with the
// snapshot and the up-to-date indexes of those shards, in shard order. use must not keep either. If
// the source is not zero, the indexes hold its vectors.
//
// If use fails on a record that has been damaged since it was indexed, use is called again with an
// index that leaves the record out. It is also called again if it fails or panics on a damaged file.
func (c *Cache) Read(
	ctx context.Context, tenant string, source vector.Source,
	pick func(store.Snapshot) ([]store.Head, error),
	use func(store.Snapshot, []View) error,
) error {
	return c.read(ctx, tenant, request{source: source}, pick, use)
}

func (c *Cache) read(
	ctx context.Context, tenant string, n request,
	pick func(store.Snapshot) ([]store.Head, error),
	use func(store.Snapshot, []View) error,
) error {
	for {
		n.began = c.ticks.Add(1)
		err := c.store.View(ctx, tenant, func(snap store.Snapshot) error {
			heads, err := pick(snap)
			if err != nil {
				return err
			}
			slices.SortFunc(heads, func(a, b store.Head) int { return a.Compare(b.Shard) })
			n.snap, n.inUse = snap, len(heads)
			slots := make([]*slot, len(heads))
			for i, h := range heads {
				slots[i] = c.slot(key{tenant, h.Shard})
			}
			return c.guard(slots, func() error {
				views := make([]View, len(heads))
				for i, s := range slots {
					n.head = heads[i]
					if err := c.readLock(s, n); err != nil {
						return err
					}
					defer s.mu.RUnlock() // until then the slot keeps its index, and so the files, mapped
					views[i] = View{Index: s.index, Shard: n.head.Shard, Len: s.index.lenAt(n.head.Position)}
				}
				return c.useUnlessOutdated(tenant, snap, views, use)
			})
		})
		if !errors.Is(err, errBehind) {
			return err
		}
	}
}

// lenAt returns the number of docs that had been added by a position.
func (x *Index) lenAt(p store.Position) int {
	if p == x.Position {
		return len(x.Docs)
	}
	n, _ := x.Find(p.Seq + 1)
	return n
}

// A request is what one read needs from a slot.
type request struct {
	snap   store.Snapshot
	head   store.Head
	source vector.Source
	began  int64 // the snapshot was taken after this tick
	inUse  int   // the number of slots that the read uses
	// onlyFollow says that the read should fail with errCannotFollow rather than build an index.
	onlyFollow bool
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
	x, was, err := c.startingPoint(s, n)
	if err != nil {
		return err
	}
	replaced := x != s.index
	s.index = nil // in case of an error below
	done, err := c.follow(s.key, x, was, n)
	if errors.Is(err, errCannotFollow) && !n.onlyFollow {
		x, replaced = newIndex(), true
		done, err = c.follow(s.key, x, known, n)
	}
	if err != nil {
		return err
	}
	if replaced {
		s.unsaved = 0
	}
	if replaced || was == forgotten || !done.onlyAdded() {
		s.grownFrom = n.head.Seq
	}
	s.hold(x)
	s.updated = c.ticks.Add(1)
	s.unsaved += done.work
	c.resize(s, x.Size(), n.inUse)

	// A long-running process saves more rarely as the index grows, and again at Close.
	if threshold := saveWork + min(len(x.Docs), SegmentSize)*recordWork/8; c.dir != "" && s.unsaved >= threshold {
		c.saves.Go(func() { c.saveOrWarn(s, threshold) })
	}
	return nil
}

// startingPoint returns the index that is to follow n's snapshot: the slot's, or else the saved one, or else nil.
func (c *Cache) startingPoint(s *slot, n request) (*Index, standing, error) {
	if x := s.index; x != nil {
		was, err := standingOf(n.snap, store.Head{Shard: n.head.Shard, Position: x.Position})
		if was != foreign || err != nil {
			return x, was, err
		}
		if s.updated > n.began {
			return nil, foreign, errBehind
		}
	}
	if s.distrustFile {
		return nil, foreign, nil
	}
	x := c.load(s.key)
	if x == nil {
		return nil, foreign, nil
	}
	was, err := standingOf(n.snap, store.Head{Shard: n.head.Shard, Position: x.Position})
	if was != foreign || err != nil {
		s.noteOrigins(x)
		return x, was, err
	}
	if x.Position.Seq > n.head.Seq && s.aheadAt != x.Position { // it may have been saved since the snapshot was taken
		s.aheadAt = x.Position
		return nil, foreign, errBehind
	}
	_ = remove(c.path(s.key)) // if it stays, it is refused again
	return nil, foreign, nil
}

// follow brings x up to n's snapshot, unless that is a job for another process.
func (c *Cache) follow(k key, x *Index, was standing, n request) (done changesApplied, err error) {
	switch {
	case x == nil:
		return done, errCannotFollow
	case c.isLongBuild(x, n):
		err = ErrPostponed
	default:
		done, err = x.follow(n.snap, n.head, n.source, was)
	}
	if isInterrupted(err) {
		c.noteUnfinished(k)
	}
	runtime.KeepAlive(x)
	return done, err
}

// hold makes x the slot's index. The caller must hold s.mu.
func (s *slot) hold(x *Index) {
	s.index = x
	s.noteOrigins(x)
}

func (s *slot) noteOrigins(x *Index) {
	files := x.origins()
	s.origins.Store(&files)
}

func (c *Cache) slot(k key) *slot {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := c.slots[k]
	if s == nil {
		s = &slot{key: k, name: k.name()}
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
		c.saveOrWarn(s, saveWork)
	}
}
