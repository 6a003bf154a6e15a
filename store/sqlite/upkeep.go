package sqlite

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	codes "modernc.org/sqlite/lib"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

var _ interface {
	store.Scrubber
	store.Backuper
	store.Verifier
} = (*db)(nil)

// readerWait is how long a scrub waits for readers of the old pages to finish.
const readerWait = 10 * time.Second

// Scrub rewrites the whole file and empties the WAL. SQLite's secure_delete would be
// quicker, but leaves the copies of a row that splitting pages has strewn about.
func (d *db) Scrub(ctx context.Context) error {
	return d.with(ctx, d.writer, func(c *conn) error {
		if err := c.execContext(ctx, "VACUUM"); err != nil {
			return err
		}
		// A checkpoint holds up writers while it waits, so it waits a little at a time.
		if err := c.exec("PRAGMA busy_timeout = 250"); err != nil {
			return err
		}
		defer func() { _ = c.exec("PRAGMA busy_timeout = " + writerWait) }()
		for deadline := time.Now().Add(readerWait); time.Now().Before(deadline) && ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
			var busy bool
			if err := c.row([]any{&busy, new(int), new(int)}, "PRAGMA wal_checkpoint(TRUNCATE)"); err != nil || !busy {
				return err
			}
		}
		return errors.New("another process is in the middle of reading " + d.path)
	})
}

func (d *db) Backup(ctx context.Context, path string) error {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return memory.Errorf(memory.ErrConflict, "%s exists already; name a new file", path)
	}
	part, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*.part")
	if err != nil {
		return fmt.Errorf("cannot write a backup in %s: %w", filepath.Dir(path), errors.Unwrap(err))
	}
	defer os.Remove(part.Name())
	name, err := filepath.Abs(part.Name())
	if err == nil {
		err = d.with(ctx, d.readers, func(c *conn) error {
			err := c.execContext(ctx, "VACUUM INTO ?", fileURL(name))
			if code(err)&0xff == codes.SQLITE_FULL || code(err) == codes.SQLITE_IOERR_WRITE { // which is not the store's disk
				return memory.Errorf(memory.ErrUnavailable, "cannot write a backup in %s; free some space there and try again (%s)", filepath.Dir(path), err.Error())
			}
			return err
		})
	}
	if err := errors.Join(err, part.Sync(), part.Close()); err != nil {
		return err
	}
	if err := os.Rename(part.Name(), path); err != nil {
		return err
	}
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		_ = dir.Sync() // not every system can
		return dir.Close()
	}
	return nil
}
