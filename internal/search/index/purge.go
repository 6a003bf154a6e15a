package index

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam/internal/durable"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// SweepEvery is how often [Cache.Sweep] should be called.
const SweepEvery = 25 * time.Second

// Sweep purges what another process or machine has erased. No read would return it, but its terms should not
// linger. Sweep also checks the files that are mapped, except the first time, so that a short-lived process does not.
func (c *Cache) Sweep(ctx context.Context) error {
	if c.swept.Swap(true) {
		for _, s := range c.held() {
			c.discardIfDamaged(s, false)
		}
	}
	err := c.followErasures(ctx, everyIndex)
	names, filesErr := c.outdatedFiles(ctx, everyIndex)
	if len(names) > 0 {
		filesErr = c.deleteOutdatedFiles(ctx, everyIndex)
	}
	err = errors.Join(err, filesErr)
	c.tidy.Store(err == nil)
	return err
}

// Purge clears everything that has been erased out of the indexes, in memory and on disk, and out of any that
// another process is saving. It also deletes the files that a crash left behind.
func (c *Cache) Purge(ctx context.Context) error {
	err := c.purge(ctx, everyIndex)
	c.tidy.Store(err == nil)
	return err
}

// PurgeNamed is [Cache.Purge] for the indexes with the given [Name]s, so that it need not ask the store about all the others.
// Until the whole cache has been purged once, it does that: an older version or a restored store may have left anything.
func (c *Cache) PurgeNamed(ctx context.Context, names []string) error {
	if !c.tidy.Load() {
		return c.Purge(ctx)
	}
	names = slices.Sorted(slices.Values(names))
	return c.purge(ctx, func(name string) bool {
		_, found := slices.BinarySearch(names, name)
		return found
	})
}

// A selection reports whether to purge the index with a [Name].
type selection func(name string) bool

func everyIndex(string) bool { return true }

func (c *Cache) purge(ctx context.Context, selected selection) error {
	return errors.Join(c.followErasures(ctx, selected), c.deleteOutdatedFiles(ctx, selected))
}

// selectedFiles returns the names of the files of the selected indexes.
func (c *Cache) selectedFiles(selected selection) ([]string, error) {
	names, err := c.files("")
	return slices.DeleteFunc(names, func(file string) bool { return !selected(file[:strings.IndexAny(file, "-.")]) }), err
}

// followErasures brings up to date each index that an erasure has outdated. If that cannot be done, it drops the
// index from memory, and leaves its files outdated.
func (c *Cache) followErasures(ctx context.Context, selected selection) error {
	// An erasure that comes during one round leaves an index out of date again. That is no reason to lose it.
	const rounds = 3
	failed := map[key]bool{}
	for range rounds {
		stale, err := c.outdated(ctx, selected)
		maps.DeleteFunc(stale, func(k key, _ bool) bool { return failed[k] })
		if err != nil || len(stale) == 0 {
			return err
		}
		for k, onDisk := range stale {
			err := c.refresh(ctx, k, onDisk)
			if ctx.Err() != nil {
				return ctx.Err()
			}
			if err != nil {
				c.log.Debug("dropping an index that cannot follow an erasure", "error", err)
				failed[k] = true
			}
		}
	}
	return nil
}

// outdated returns the keys of the indexes at positions that the store does not know, and whether each is saved.
func (c *Cache) outdated(ctx context.Context, selected selection) (map[key]bool, error) {
	var copies []header
	for _, s := range c.held() {
		if !selected(s.name) {
			continue
		}
		s.mu.RLock()
		if s.index != nil {
			copies = append(copies, header{Tenant: s.key.tenant, Head: store.Head{Shard: s.key.shard, Position: s.index.Position}})
		}
		s.mu.RUnlock()
	}
	names, err := c.selectedFiles(selected)
	if err != nil {
		return nil, err
	}
	stale := map[key]bool{}
	err = c.eachCopy(ctx, append(copies, c.manifests(names)...), func(h header, knows bool) {
		if !knows {
			stale[h.key()] = stale[h.key()] || h.Format != ""
		}
	})
	return stale, err
}

var errShardGone = errors.New("index: its shard has no memories left")

// refresh has the index of k follow its shard, and saves it if asked. It fails rather than build one.
func (c *Cache) refresh(ctx context.Context, k key, save bool) error {
	pick := func(snap store.Snapshot) ([]store.Head, error) {
		return snap.Heads([]memory.Owner{k.shard.Owner}, []string{k.shard.Scope})
	}
	began := c.ticks.Add(1)
	err := c.read(ctx, k.tenant, request{onlyFollow: true}, pick, func(_ store.Snapshot, views []View) error {
		if len(views) == 0 {
			return errShardGone
		}
		return nil
	})
	if err != nil {
		s := c.slot(k)
		if c.emptyUnlessUpdated(s, began) && errors.Is(err, errShardGone) {
			c.forget(s) // or each session that ends would leave a slot
		}
		return err
	}
	if !save {
		return nil
	}
	if err := c.save(ctx, c.slot(k), 0); !errors.Is(err, errBehind) {
		return err
	}
	return nil
}

// emptyUnlessUpdated drops a slot's index, unless a read has brought it up to date since a tick. The slot stays,
// because a read may be about to build an index in it.
func (c *Cache) emptyUnlessUpdated(s *slot, since int64) (emptied bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.index != nil && s.updated >= since {
		return false
	}
	s.index = nil
	s.origins.Store(nil)
	c.resize(s, slotSize, math.MaxInt)
	return true
}

// deleteOutdatedFiles waits for any save to end, and then deletes the outdated files.
func (c *Cache) deleteOutdatedFiles(ctx context.Context, selected selection) error {
	if _, err := os.Stat(c.dir); c.dir == "" || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	deleteThem := func() error {
		names, err := c.outdatedFiles(ctx, selected)
		// The sync also covers the files that earlier saves replaced, which a power cut could bring back.
		return errors.Join(err, c.removeAll(names), durable.SyncFolder(c.dir))
	}
	if err := c.withFilesLocked(ctx, deleteThem); !errors.Is(err, errCannotLock) {
		return err
	}
	return deleteThem() // nothing is saved without the lock, so there is no save to wait for
}

// outdatedFiles returns the name of every file but those of the indexes at positions that the store knows.
func (c *Cache) outdatedFiles(ctx context.Context, selected selection) ([]string, error) {
	names, err := c.selectedFiles(selected)
	if err != nil {
		return nil, err
	}
	keep := map[string]bool{}
	err = c.eachCopy(ctx, c.manifests(names), func(h header, knows bool) {
		keep[h.key().name()+fileSuffix] = knows
		for _, s := range h.Segments {
			keep[s.Name] = knows
		}
	})
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(names, func(name string) bool { return keep[name] }), nil
}

// manifests returns the headers of those of the files that are manifests and can be read.
func (c *Cache) manifests(names []string) (headers []header) {
	for _, name := range names {
		if strings.Contains(name, "-") {
			continue
		}
		if h, err := readFileHeader(filepath.Join(c.dir, name)); err == nil && name == h.key().name()+fileSuffix {
			headers = append(headers, h)
		}
	}
	return headers
}

// eachCopy calls visit with each header, and whether the store knows its position.
func (c *Cache) eachCopy(ctx context.Context, headers []header, visit func(h header, knows bool)) error {
	byTenant := map[string][]header{}
	for _, h := range headers {
		byTenant[h.Tenant] = append(byTenant[h.Tenant], h)
	}
	for tenant, headers := range byTenant {
		err := c.store.View(ctx, tenant, func(snap store.Snapshot) error {
			for _, h := range headers {
				knows, err := snap.Knows(h.Head)
				if err != nil {
					return err
				}
				visit(h, knows)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Reset drops every index, in memory and on disk.
func (c *Cache) Reset() error {
	for _, s := range c.held() {
		c.forget(s)
	}
	names, err := c.files("")
	return errors.Join(err, c.removeAll(names))
}

func (c *Cache) removeAll(names []string) (err error) {
	for _, name := range names {
		err = errors.Join(err, remove(filepath.Join(c.dir, name)))
	}
	return err
}

func (c *Cache) forget(s *slot) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.evict(s)
}

func readFileHeader(path string) (header, error) {
	f, err := os.Open(path)
	if err != nil {
		return header{}, err
	}
	defer f.Close()
	return readHeader(f)
}

func remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
