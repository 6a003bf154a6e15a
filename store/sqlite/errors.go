package sqlite

import (
	"errors"
	"os"

	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/loam-memory/loam/memory"
)

// explain turns an error from SQLite into one that names the store and the remedy.
func (d *db) explain(err error) error {
	var advice string
	switch code(err) & 0xff {
	case codes.SQLITE_OK:
		return err
	case codes.SQLITE_NOTADB:
		return d.notOurs()
	case codes.SQLITE_BUSY:
		advice = "is locked by another process; try again when that has finished"
	case codes.SQLITE_FULL:
		advice = "is on a full disk; free some space and try again"
		if d.isNearSizeLimit() {
			advice = tooLarge
		}
	case codes.SQLITE_IOERR:
		advice = "cannot be read or written; check that its disk has free space and is sound"
	case codes.SQLITE_CORRUPT:
		advice = "is damaged; restore it from a backup"
	case codes.SQLITE_READONLY, codes.SQLITE_CANTOPEN, codes.SQLITE_PERM:
		advice = "cannot be written; check the permissions of the file and its folder"
	default:
		advice = "failed; if that lasts, it is damaged: restore it from a backup"
	}
	return memory.Errorf(memory.ErrUnavailable, "the store %s %s (%w)", d.path, advice, err)
}

const tooLarge = "has reached 128 GiB, the most that one file may hold; move to PostgreSQL"

// isNearSizeLimit allows for the pages that are in the WAL, or in the commit that failed.
func (d *db) isNearSizeLimit() bool {
	info, err := os.Stat(d.path)
	return err == nil && info.Size() > 127<<30
}

func (d *db) notOurs() error {
	return memory.Errorf(memory.ErrInvalid,
		"%s is not a Loam store, or its header is damaged, and was left as it is; name another file, or restore a backup", d.path)
}

// code returns the extended SQLite result code in err, or SQLITE_OK if it has none.
func code(err error) int {
	if e, ok := errors.AsType[*driver.Error](err); ok {
		return e.Code()
	}
	return codes.SQLITE_OK
}
