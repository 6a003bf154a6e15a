package loam

import (
	"github.com/loam-memory/loam/internal/storemark"
	"github.com/loam-memory/loam/memory"
)

// marks returns what the cache folder knows of the store's file, if there are both.
func (e *Engine) marks() (storemark.Marks, bool) {
	file, ok := e.store.(interface{ Path() string })
	if !ok || e.opts.CacheDir == "" {
		return storemark.Marks{}, false
	}
	return storemark.For(e.opts.CacheDir, file.Path()), true
}

// noteHeld leaves evidence, outside the store's file, that it has memories.
func (e *Engine) noteHeld() {
	e.notedHeld.Do(func() {
		if marks, ok := e.marks(); ok {
			marks.NoteHeld(e.store.ID())
		}
	})
}

// checkNotEmptied fails if the store is what was made of a file that had lost its contents.
func (e *Engine) checkNotEmptied() error {
	marks, ok := e.marks()
	if !ok {
		return nil
	}
	if err := marks.Check(e.store.ID()); err != nil {
		return memory.Errorf(memory.ErrUnavailable, "%w", err)
	}
	return nil
}
