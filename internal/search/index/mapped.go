package index

import (
	"errors"
	"runtime"
	"runtime/debug"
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
	memory *mappings
	check  func() error // compares the file with its checksum, the first time that it is called
}

// verify returns errDamaged if the file is damaged. The nil file is sound.
func (f *mappedFile) verify() error {
	if f == nil {
		return nil
	}
	defer runtime.KeepAlive(f.memory)
	return f.check()
}

// checkMapped is check for a mapped file, which faults if it has been cut short or the disk cannot be read.
func (s *segmentFile) checkMapped(data []byte) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recover() != nil {
			err = errDamaged
		}
	}()
	return s.check(data)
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

// verify returns errDamaged if any of the files is damaged. It is called when a read fails or panics, and by
// [Cache.Sweep]. Each file is read only once.
func verify(files []*mappedFile) error {
	for _, f := range files {
		if err := f.verify(); err != nil {
			return err
		}
	}
	return nil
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
			if c.discardIfDamaged(s) {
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
func (c *Cache) discardIfDamaged(s *slot) bool {
	files := s.origins.Load()
	if files == nil || verify(*files) == nil {
		return false
	}
	c.log.Debug("dropping a damaged index cache", "path", c.path(s.key))
	_ = c.discard(s.key)
	return true
}
