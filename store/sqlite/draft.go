package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"time"
)

// A draft is a folder in which a backup is written before it takes its name. Its maker
// holds a lock in it, which ends with the process, so a later backup can tell what a killed one left.
type draft struct {
	dir  string
	lock *sql.DB
}

var (
	draftName = regexp.MustCompile(`^loam-backup-\d+\.part$`)
	// The first release wrote NAME.1234.part, with no lock.
	unlockedDraftName = regexp.MustCompile(`^(.+)\.\d+\.part(-journal)?$`)
	datedBackupName   = regexp.MustCompile(`^loam-\d{8}-\d{6}\.db$`)
)

// abandonedAfter is how long a draft that has no lock may lie untouched.
const abandonedAfter = time.Hour

func newDraft(ctx context.Context, parent string) (*draft, error) {
	dir, err := os.MkdirTemp(parent, "loam-backup-*.part")
	if err != nil {
		return nil, errors.Unwrap(err) // without the made-up name
	}
	d := &draft{dir: dir}
	if err = d.takeLock(ctx); err == nil {
		err = os.WriteFile(d.file(), nil, 0o600)
	}
	if err != nil {
		d.remove()
		return nil, err
	}
	return d, nil
}

// file is the copy. It is created only once the lock is held.
func (d *draft) file() string { return filepath.Join(d.dir, "copy") }

// takeLock fails if the lock is held. It is SQLite's, which works alike on every system.
func (d *draft) takeLock(ctx context.Context) (err error) {
	if d.lock, err = sql.Open("sqlite", fileURL(filepath.Join(d.dir, "lock"))); err != nil {
		return err
	}
	_, err = d.lock.ExecContext(ctx, "PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
	return err
}

func (d *draft) unlock() {
	if d.lock != nil {
		_ = d.lock.Close()
	}
}

func (d *draft) remove() {
	d.unlock()
	_ = os.RemoveAll(d.dir) // or else the next backup will
}

// removeAbandonedDrafts clears away what killed backups left in the folder of path.
func removeAbandonedDrafts(ctx context.Context, path string) {
	entries, _ := os.ReadDir(filepath.Dir(path)) // a folder may take files without listing them
	for _, entry := range entries {
		name := filepath.Join(filepath.Dir(path), entry.Name())
		info, err := entry.Info()
		old := err == nil && time.Since(info.ModTime()) > abandonedAfter
		if entry.IsDir() && draftName.MatchString(entry.Name()) {
			removeIfUnlocked(ctx, &draft{dir: name}, old)
			continue
		}
		match := unlockedDraftName.FindStringSubmatch(entry.Name())
		if old && match != nil && (match[1] == filepath.Base(path) || datedBackupName.MatchString(match[1])) {
			_ = os.Remove(name)
		}
	}
}

func removeIfUnlocked(ctx context.Context, d *draft, old bool) {
	if _, err := os.Stat(d.file()); err != nil && !old {
		return // its maker may be about to take the lock
	}
	if d.takeLock(ctx) != nil {
		d.unlock()
		return
	}
	d.remove()
}
