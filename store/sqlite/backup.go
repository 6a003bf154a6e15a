package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	codes "modernc.org/sqlite/lib"

	"github.com/loam-memory/loam/memory"
)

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
	damage, err := d.verifyCopy(ctx, name)
	if err != nil {
		return err
	}
	if len(damage) > 0 { // under the name that was asked for, it would push good backups out of a rotation
		kept := strings.TrimSuffix(name, ".part") + ".damaged"
		return cmp.Or(os.Rename(name, kept), memory.Errorf(memory.ErrUnavailable, "%s; keep your earlier backups. This copy is at %s", damage[0], kept))
	}
	if err := os.Rename(name, path); err != nil {
		return err
	}
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		_ = dir.Sync() // not every system can
		return dir.Close()
	}
	return nil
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
