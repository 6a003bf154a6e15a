package core

import (
	"github.com/loam-memory/loam/internal/core/storemark"
	"github.com/loam-memory/loam/memory"
)

// marks returns what the cache folder knows of the store's file, if there are both.
func (k *Kernel) marks() (storemark.Marks, bool) {
	file, ok := k.Store.(interface{ Path() string })
	if !ok || k.CacheDir == "" {
		return storemark.Marks{}, false
	}
	return storemark.For(k.CacheDir, file.Path()), true
}

// NoteHeld leaves evidence, outside the store's file, that it has memories.
func (k *Kernel) NoteHeld() {
	k.notedHeld.Do(func() {
		if marks, ok := k.marks(); ok {
			marks.NoteHeld(k.Store.ID())
		}
	})
}

// CheckNotEmptied fails if the store is what was made of a file that had lost its contents.
func (k *Kernel) CheckNotEmptied() error {
	marks, ok := k.marks()
	if !ok {
		return nil
	}
	if err := marks.Check(k.Store.ID()); err != nil {
		return memory.Errorf(memory.ErrUnavailable, "%w", err)
	}
	return nil
}
