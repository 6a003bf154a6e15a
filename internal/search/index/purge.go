package index

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/loam-memory/loam/store"
)

// SweepEvery is how often [Cache.Sweep] should be called.
const SweepEvery = 25 * time.Second

// Sweep drops the indexes that an erasure in another process has made out of date. No read would
// use such an index, but its terms should not linger. Sweep also deletes the part files that a
// crash left behind, which are those that have not been written to for [SweepEvery].
func (c *Cache) Sweep(ctx context.Context) error { return c.purge(ctx, SweepEvery) }

// Purge drops every index, in memory or on disk, at a position that the store no
// longer knows, and stops any that another process is saving.
func (c *Cache) Purge(ctx context.Context) error { return c.purge(ctx, 0) }

// An indexCopy is an index in memory or on disk, with the function that drops it.
type indexCopy struct {
	head store.Head
	drop func() error
}

func (c *Cache) purge(ctx context.Context, partAge time.Duration) error {
	// Part files are deleted first, or one could be renamed to an index file after those were checked.
	errs := []error{c.eachFile(partSuffix, func(path string) error {
		if info, err := os.Stat(path); err == nil && partAge > 0 && time.Since(info.ModTime()) < partAge {
			return nil
		}
		return remove(path)
	})}

	byTenant := map[string][]indexCopy{}
	errs = append(errs, c.eachFile(fileSuffix, func(path string) error {
		drop := func() error { return remove(path) }
		h, err := readFileHeader(path)
		if err != nil {
			return drop()
		}
		byTenant[h.Tenant] = append(byTenant[h.Tenant], indexCopy{h.Head, drop})
		return nil
	}))
	for _, s := range c.held() {
		s.mu.RLock()
		if s.index != nil {
			head := store.Head{Shard: s.key.shard, Position: s.index.Position}
			drop := func() error {
				c.forget(s)
				return nil
			}
			byTenant[s.key.tenant] = append(byTenant[s.key.tenant], indexCopy{head, drop})
		}
		s.mu.RUnlock()
	}

	for tenant, copies := range byTenant {
		errs = append(errs, c.store.View(ctx, tenant, func(snap store.Snapshot) error {
			for _, held := range copies {
				known, err := snap.Knows(held.head)
				if err != nil {
					return err
				}
				if !known {
					errs = append(errs, held.drop())
				}
			}
			return nil
		}))
	}
	return errors.Join(errs...)
}

// Reset drops every index, in memory and on disk.
func (c *Cache) Reset() error {
	for _, s := range c.held() {
		c.forget(s)
	}
	return c.eachFile("", remove)
}

func (c *Cache) forget(s *slot) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.evict(s)
}

func (c *Cache) eachFile(suffix string, visit func(path string) error) error {
	if c.dir == "" {
		return nil
	}
	entries, err := os.ReadDir(c.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), suffix) {
			err = errors.Join(err, visit(filepath.Join(c.dir, entry.Name())))
		}
	}
	return err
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
