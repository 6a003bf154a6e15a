package index

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/loam-memory/loam/store"
)

// saveWork is the unsaved indexing work at which an index is worth saving. It is about 250 short
// memories, which would take the next process 3 ms to index.
const saveWork = 256 << 10

const (
	fileSuffix = ".index"
	partSuffix = ".part"
)

func (c *Cache) path(k key) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", []string{k.tenant, k.shard.Scope, k.shard.Owner.User, k.shard.Owner.Session}))
	return filepath.Join(c.dir, fmt.Sprintf("%x", sum[:16])+fileSuffix)
}

// load returns the saved index of k if the store knows its position, and
// otherwise an empty one.
func (c *Cache) load(snap store.Snapshot, k key) (*Index, error) {
	if c.dir == "" {
		return newIndex(), nil
	}
	x, err := readFile(c.path(k), k)
	if errors.Is(err, fs.ErrNotExist) {
		return newIndex(), nil
	}
	if err == nil {
		known, err := snap.Knows(store.Head{Shard: k.shard, Position: x.Position})
		if known || err != nil {
			return x, err
		}
	}
	c.log.Debug("dropping an index cache", "path", c.path(k), "error", err)
	_ = os.Remove(c.path(k)) // if it stays, it is refused again
	return newIndex(), nil
}

func readFile(path string, k key) (*Index, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	return read(f, info.Size(), k)
}

// save writes a slot's index to disk if its unsaved work is at least threshold. A failure is only
// logged, since it does no more than slow the next process down.
func (c *Cache) save(s *slot, threshold int) {
	s.mu.Lock()
	x := s.index
	if c.dir == "" || x == nil || s.unsaved < threshold {
		s.mu.Unlock()
		return
	}
	x.dict.freeze()
	s.unsaved = 0
	position := x.Position
	s.mu.Unlock()

	err := c.replace(s.key, position, func(f *os.File) error {
		s.mu.RLock()
		defer s.mu.RUnlock()
		if s.index != x || x.Position != position {
			return errBehind
		}
		return x.write(f, s.key)
	})
	if errors.Is(err, errBehind) {
		s.mu.Lock()
		s.unsaved += threshold
		s.mu.Unlock()
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) { // ErrNotExist means that a purge deleted the part file
		c.log.Warn("cannot save an index cache, so the next start will be slower", "error", err)
	}
}

// replace writes the index file of k. The order of its steps keeps erased words off the disk: it
// creates an empty part file, checks that the store still knows the position, and only then fills
// the file. An erasure before the check makes the check fail, and a later one deletes the part
// file.
func (c *Cache) replace(k key, position store.Position, write func(*os.File) error) error {
	if err := os.MkdirAll(c.dir, 0o700); err != nil {
		return err
	}
	f, err := os.CreateTemp(c.dir, "*"+partSuffix)
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	known, err := c.knows(context.Background(), k.tenant, store.Head{Shard: k.shard, Position: position})
	if known {
		err = write(f)
	}
	if err = errors.Join(err, f.Close()); err != nil || !known {
		return err
	}
	return os.Rename(f.Name(), c.path(k))
}

func (c *Cache) knows(ctx context.Context, tenant string, h store.Head) (known bool, err error) {
	err = c.store.View(ctx, tenant, func(snap store.Snapshot) error {
		known, err = snap.Knows(h)
		return err
	})
	return known, err
}
