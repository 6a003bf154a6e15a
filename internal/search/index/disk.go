package index

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/loam-memory/loam/store"
)

// saveWork is the unsaved indexing work at which an index is worth saving. It is about 250 short
// memories, which would take the next process 3 ms to index.
const saveWork = 256 << 10

// A shard's manifest is named KEY.index, and each of its segments KEY-RANDOM.index.
const (
	fileSuffix = ".index"
	partSuffix = ".part"
	lockSuffix = ".lock" // after the name of the folder
)

// Name returns the name of a shard's index, which its files start with. It is a hash.
func Name(tenant string, shard store.Shard) string { return key{tenant, shard}.name() }

func (k key) name() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", []string{k.tenant, k.shard.Scope, k.shard.Owner.User, k.shard.Owner.Session}))
	return fmt.Sprintf("%x", sum[:16])
}

// path returns the path of the manifest of k.
func (c *Cache) path(k key) string { return filepath.Join(c.dir, k.name()+fileSuffix) }

// load returns the saved index of k, or nil if there is none that can be read.
func (c *Cache) load(k key) *Index {
	if c.dir == "" {
		return nil
	}
	x, err := readIndex(c.path(k), k)
	if x != nil && errors.Is(err, fs.ErrNotExist) { // another process has just replaced a segment
		x, err = readIndex(c.path(k), k)
	}
	if err == nil {
		return x
	}
	if x != nil || !errors.Is(err, fs.ErrNotExist) {
		c.log.Debug("dropping an index cache", "path", c.path(k), "error", err)
		_ = remove(c.path(k)) // if it stays, it is refused again
	}
	return nil
}

var errCannotLock = errors.New("cannot lock the cache folder")

// withFilesLocked calls work while no other process or goroutine is writing or purging the cache's files.
func (c *Cache) withFilesLocked(ctx context.Context, work func() error) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	if err := os.MkdirAll(c.dir, 0o700); err != nil {
		return err
	}
	lock := flock.New(c.dir + lockSuffix)
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return cmp.Or(ctx.Err(), fmt.Errorf("%w: %w", errCannotLock, err))
	}
	defer lock.Close()
	return work()
}

// saveOrWarn saves a slot's index if its unsaved work is at least threshold. A failure is only
// logged, since it does no more than slow the next process down.
func (c *Cache) saveOrWarn(s *slot, threshold int) {
	const patience = 30 * time.Second // with another process's lock
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	if err := c.save(ctx, s, threshold); err != nil && !errors.Is(err, errBehind) {
		c.log.Warn("cannot save an index cache, so the next start will be slower", "error", err)
	}
}

// save writes a slot's index to disk if its unsaved work is at least threshold. It returns errBehind if the index
// went out of date first.
//
// The order of its steps keeps erased words off the disk: it locks the files, checks that the store still knows
// the position, and only then writes. An erasure before the check makes the check fail. A later one waits for
// the lock, and then purges what was written.
func (c *Cache) save(ctx context.Context, s *slot, threshold int) error {
	s.mu.RLock()
	x := s.index
	due := c.dir != "" && x != nil && s.unsaved >= threshold
	s.mu.RUnlock()
	if !due {
		return nil
	}
	return c.withFilesLocked(ctx, func() error {
		head, due := s.headIfDue(x, threshold)
		if !due {
			return nil
		}
		if knows, err := c.knows(ctx, s.key.tenant, head); err != nil {
			return err
		} else if !knows {
			return errBehind
		}
		return c.guard([]*slot{s}, func() error { return c.write(s, x) })
	})
}

// headIfDue returns the head of x, and whether the slot still holds x, with at least threshold of unsaved work.
func (s *slot) headIfDue(x *Index, threshold int) (store.Head, bool) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return store.Head{Shard: s.key.shard, Position: x.Position}, s.index == x && s.unsaved >= threshold
}

// write saves x, which is the slot's index. The files must be locked.
func (c *Cache) write(s *slot, x *Index) error {
	updated, unsaved := s.freeze(x)
	unchanged := func() bool { return s.index == x && s.updated == updated }
	err := func() error {
		s.mu.RLock()
		defer s.mu.RUnlock()
		if !unchanged() {
			return errBehind
		}
		return c.writeFiles(s.key, x)
	}()
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.index == x {
		s.unsaved -= unsaved
	}
	if unchanged() && x.isWorthRemapping() {
		if mapped := c.load(s.key); mapped != nil && mapped.Position == x.Position {
			s.hold(mapped)
		}
	}
	return nil
}

// freeze readies x to be written if it is still the slot's index, and returns the slot's state at that moment.
func (s *slot) freeze(x *Index) (updated int64, unsaved int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.index == x {
		for _, g := range x.Segments {
			g.freeze()
		}
	}
	return s.updated, s.unsaved
}

// isWorthRemapping reports whether x should give way to its saved copy. That frees the heap after a long build,
// and after an erasure it lets go of the deleted files, which keep their space for as long as they are mapped.
func (x *Index) isWorthRemapping() bool {
	mapped := len(x.origins())
	return canMap && (len(x.Segments)-mapped > 2 || mapped > 0 && x.followedErasure)
}

// writeFiles writes the segments that have no file, and the manifest. It then deletes the files that this replaces.
func (c *Cache) writeFiles(k key, x *Index) error {
	existing, err := c.files(k.name() + "-")
	if err != nil {
		return err
	}
	for i, g := range x.Segments {
		switch {
		case g.saved == nil || !slices.Contains(existing, g.saved.Name):
			g.saved, err = x.writeSegment(i, c.dir, k.name()+"-*"+fileSuffix)
		case i == 0 && len(x.Segments) > 1: // it was not synced if it was written as the only one
			err = syncFile(filepath.Join(c.dir, g.saved.Name))
		}
		if err != nil {
			return err
		}
	}
	manifest, err := x.manifest(k)
	if err != nil {
		return err
	}
	part := filepath.Join(c.dir, k.name()+partSuffix)
	if err := os.WriteFile(part, manifest, 0o600); err != nil {
		return err
	}
	if err := os.Rename(part, c.path(k)); err != nil {
		return err
	}
	return c.removeAll(slices.DeleteFunc(existing, func(name string) bool {
		return slices.ContainsFunc(x.Segments, func(g *Segment) bool { return g.saved.Name == name })
	}))
}

func syncFile(path string) error {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}

// files returns the names of the cache's manifests, segments and part files that start with prefix.
func (c *Cache) files(prefix string) (names []string, err error) {
	if c.dir == "" {
		return nil, nil
	}
	entries, err := os.ReadDir(c.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		name := entry.Name()
		if ext := filepath.Ext(name); strings.HasPrefix(name, prefix) && (ext == fileSuffix || ext == partSuffix) {
			names = append(names, name)
		}
	}
	return names, err
}

func (c *Cache) knows(ctx context.Context, tenant string, h store.Head) (knows bool, err error) {
	err = c.store.View(ctx, tenant, func(snap store.Snapshot) error {
		knows, err = snap.Knows(h)
		return err
	})
	return knows, err
}
