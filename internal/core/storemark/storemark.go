// Package storemark notices that a store's file has been cut to nothing. An empty file is a
// valid new store, so the evidence is kept outside it: a mark in the cache folder, which holds
// the id of the store that had memories at that path.
package storemark

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/loam-memory/loam/internal/cachefile"
)

// Marks are what a cache folder knows of one store file. Since the folder may be read-only or
// deleted, a failure to keep them is not an error.
type Marks struct {
	store string
	// held names the store that has memories. It is renamed to emptied when the file is found empty.
	held, emptied string
}

// For returns the marks of the store file at path, which is absolute.
func For(cacheDir, path string) Marks {
	sum := sha256.Sum256([]byte(resolved(path)))
	base := filepath.Join(cacheDir, "stores", fmt.Sprintf("%x", sum[:8]))
	return Marks{store: path, held: base + ".held", emptied: base + ".emptied"}
}

// resolved returns the one name of a file that may be reached through links. The file need not exist.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		return filepath.Join(dir, filepath.Base(path))
	}
	return path
}

// NoteHeld records that the store with this id has memories.
func (m Marks) NoteHeld(id string) {
	if held, _ := os.ReadFile(m.held); string(held) != id {
		_ = cachefile.Write(m.held, []byte(id))
	}
}

// BeforeOpen looks at the file, before opening it makes a new store of an empty one.
// A file that is not there was deleted on purpose, so its marks are dropped.
func (m Marks) BeforeOpen() {
	info, err := os.Stat(m.store)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		_ = os.Remove(m.held)
		_ = os.Remove(m.emptied)
	case err == nil && info.Size() <= 1: // SQLite takes a file of one byte for an empty one
		_ = os.Rename(m.held, m.emptied)
	}
}

// Check returns an error if the file was found empty, unless the store now in it, which has
// this id, is the lost one put back from a backup.
func (m Marks) Check(id string) error {
	lost, _ := os.ReadFile(m.emptied)
	if len(lost) == 0 || string(lost) == id {
		return nil
	}
	return fmt.Errorf("%s is damaged: it held memories, and was then cut to zero bytes; "+
		"restore a backup, or to go on without them, delete %s", m.store, m.emptied)
}
