package index

import (
	"errors"
	"runtime"
	"runtime/debug"
	"slices"
	"sync/atomic"
)

// mappings owns the memory of an index that is not on the heap. That is unmapped only when the collector finds
// that nothing refers to the index or to any of its segments, and so never under a reader.
type mappings struct {
	regions *[][]byte
}

func (x *Index) mappings() *mappings {
	if x.memory == nil {
		x.memory = &mappings{regions: new([][]byte)}
		runtime.AddCleanup(x.memory, func(regions *[][]byte) { unmap(*regions) }, x.memory.regions)
	}
	return x.memory
}

// A mappedFile is the file that a segment was mapped from.
type mappedFile struct {
	*segmentFile
	memory   *mappings
	pristine []byte      // the file's bytes, without this process's changes
	passed   atomic.Bool // its last check found it sound
}

// verify returns errDamaged if the file is damaged now. The nil file is sound.
func (f *mappedFile) verify() (err error) {
	if f == nil {
		return nil
	}
	// Reading faults if the file has been cut short, or the disk cannot be read.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recover() != nil {
			err = errDamaged
		}
		f.passed.Store(err == nil)
		release(f.pristine)
		runtime.KeepAlive(f.memory)
	}()
	return f.check(f.pristine)
}

// origins returns the files that x was mapped from.
func (x *Index) origins() (files []*mappedFile) {
	for _, g := range x.Segments {
		if g.origin != nil {
			files = append(files, g.origin)
		}
	}
	return files
}

// guard calls work, which uses the slots. If work fails or panics, and one of them was mapped
// from a damaged file, that index is discarded and the result is errBehind.
func (c *Cache) guard(slots []*slot, work func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	returned := false
	defer func() {
		if returned && (err == nil || errors.Is(err, errBehind) || isInterrupted(err)) {
			return
		}
		for _, s := range slots {
			if c.discardIfDamaged(s, !returned) {
				_ = recover()
				err = errBehind
			}
		}
	}()
	err = work()
	returned = true
	return err
}

// discardIfDamaged discards the slot's index if it was mapped from a damaged file, and reports whether it did.
// A file that has passed a check is read again only after a panic, since ordinary errors are too common.
func (c *Cache) discardIfDamaged(s *slot, panicked bool) bool {
	isDamaged := func(f *mappedFile) bool { return (panicked || !f.passed.Load()) && f.verify() != nil }
	files := s.origins.Load()
	if files == nil || !slices.ContainsFunc(*files, isDamaged) {
		return false
	}
	c.log.Debug("dropping a damaged index cache", "path", c.path(s.key))
	_ = c.discard(s.key)
	return true
}
