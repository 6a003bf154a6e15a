package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
	codes "modernc.org/sqlite/lib"

	"github.com/loam-memory/loam/internal/durable"
	"github.com/loam-memory/loam/memory"
)

func (d *db) Backup(ctx context.Context, path string) error {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return memory.Errorf(memory.ErrConflict, "%s exists already; name a new file", path)
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	removeAbandonedDrafts(path)
	draft, err := newDraft(filepath.Dir(path))
	if err != nil {
		return fmt.Errorf("cannot write a backup in %s: %w", filepath.Dir(path), err)
	}
	defer draft.remove()
	name := draft.file()
	if err := d.copyTo(ctx, name, filepath.Dir(path)); err != nil {
		return err
	}
	damage, err := d.verifyCopy(ctx, name)
	if err != nil {
		return err
	}
	if len(damage) > 0 { // under the name that was asked for, it would push good backups out of a rotation
		kept := path + "." + memory.NewID() + ".damaged"
		if err := atomic.ReplaceFile(name, kept); err != nil {
			return err
		}
		return memory.Errorf(memory.ErrUnavailable, "%s; keep your earlier backups. This copy is at %s", damage[0], kept)
	}
	if err := atomic.ReplaceFile(name, path); err != nil {
		return err
	}
	return durable.SyncPath(path)
}

// copyTo writes the store to an empty file, durably. Its errors name the folder that was asked for.
func (d *db) copyTo(ctx context.Context, name, folder string) error {
	file, err := os.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	err = d.with(ctx, d.readers, func(c *conn) error {
		err := c.execContext(ctx, "VACUUM INTO ?", fileURL(name))
		if code(err)&0xff == codes.SQLITE_FULL || code(err) == codes.SQLITE_IOERR_WRITE { // the backup's disk is full, not the store's
			return memory.Errorf(memory.ErrUnavailable,
				"cannot write a backup in %s; free some space there and try again (%s)", folder, err.Error())
		}
		return err
	})
	return errors.Join(err, file.Sync(), file.Close())
}

func (d *db) verifyCopy(ctx context.Context, name string) ([]string, error) {
	copied, err := sql.Open("sqlite", fileURL(name)+"?immutable=1")
	if err != nil {
		return nil, err
	}
	conns := &pool{db: copied}
	defer conns.close(func() bool { return false })
	c, err := conns.get(ctx)
	if err != nil {
		return nil, err
	}
	defer conns.put(c)
	return verify(ctx, c, d.path)
}
