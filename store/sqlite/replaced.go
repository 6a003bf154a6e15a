package sqlite

import (
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/loam-memory/loam/memory"
)

// A watch notices a backup being put in place of a store that is in use. SQLite does not:
// it would go on committing to a file that is gone, or mix the old WAL into the backup.
type watch struct {
	path           string // with links followed, so the WAL is beside it
	file, wal      fs.FileInfo
	checkedModTime atomic.Int64 // the file's time when its header was last read
}

// newWatch must be called before SQLite opens the file, and noteWAL afterwards.
func newWatch(path string) (w *watch, err error) {
	w = new(watch)
	if w.path, err = filepath.EvalSymlinks(path); err != nil {
		return nil, err
	}
	if w.file, err = os.Stat(w.path); err != nil {
		return nil, err
	}
	if _, err := os.Stat(w.path + "-wal"); err == nil && w.overwritten(w.file) {
		return nil, memory.Errorf(memory.ErrUnavailable,
			"the store %s was replaced, but the WAL of the old one is still there; "+
				"stop all that uses the store, then delete %[1]s-wal and %[1]s-shm", w.path)
	}
	return w, nil
}

// noteWAL records which file the WAL is. That file lasts for as long as any connection does.
func (w *watch) noteWAL() { w.wal, _ = os.Stat(w.path + "-wal") }

// check returns an error unless the files are still the ones that were opened.
func (w *watch) check() error {
	if w.wal == nil {
		return nil
	}
	file, err := os.Stat(w.path)
	wal, walErr := w.statWAL()
	deleted := errors.Is(err, fs.ErrNotExist) || errors.Is(walErr, fs.ErrNotExist)
	replaced := err == nil && walErr == nil &&
		(!os.SameFile(w.file, file) || !os.SameFile(w.wal, wal) || file.Size() == 0 || w.overwritten(file))
	if deleted || replaced {
		return memory.Errorf(memory.ErrUnavailable,
			"the store %s was replaced or deleted while this process had it open; restart the process", w.path)
	}
	return nil
}

// statWAL returns what identifies the file that is now at the WAL's path.
func (w *watch) statWAL() (fs.FileInfo, error) {
	path := w.path + "-wal"
	if isSurelyAt(w.wal, path) {
		return w.wal, nil
	}
	return os.Stat(path)
}

// overwritten reports whether the file's own header says that it has no WAL, as a backup's
// does. SQLite reads it, since closing any other descriptor would drop this process's locks.
func (w *watch) overwritten(file fs.FileInfo) bool {
	modified := file.ModTime().UnixNano()
	if w.checkedModTime.Load() == modified {
		return false
	}
	withoutWAL, err := sql.Open("sqlite", fileURL(w.path)+"?immutable=1")
	if err != nil {
		return false
	}
	defer withoutWAL.Close()
	var walMode bool
	if withoutWAL.QueryRow("SELECT substr(data, 19, 1) != x'01' FROM sqlite_dbpage WHERE pgno = 1").Scan(&walMode) != nil {
		return false // a checkpoint is under way, or there is damage that SQLite will report
	}
	if walMode {
		w.checkedModTime.Store(modified)
	}
	return !walMode
}
