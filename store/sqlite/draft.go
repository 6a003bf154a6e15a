package sqlite

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/gofrs/flock"
)

// A draft is a folder in which a backup is written before it takes its name. Its maker
// holds a lock in it, which ends with the process, so a later backup can tell what a killed one left.
type draft struct {
	dir  string
	lock *flock.Flock
}

var (
	draftName = regexp.MustCompile(`^loam-backup-\d+\.part$`)
	// The first release wrote NAME.1234.part, with no lock.
	unlockedDraftName = regexp.MustCompile(`^(.+)\.\d+\.part(-journal)?$`)
	datedBackupName   = regexp.MustCompile(`^loam-\d{8}-\d{6}\.db$`)
)

// abandonedAfter is how long a draft that has no lock may lie untouched.
const abandonedAfter = time.Hour

func draftIn(dir string) *draft { return &draft{dir: dir, lock: flock.New(filepath.Join(dir, "lock"))} }

func newDraft(parent string) (*draft, error) {
	dir, err := os.MkdirTemp(parent, "loam-backup-*.part")
	if err != nil {
		return nil, errors.Unwrap(err) // without the made-up name
	}
	d := draftIn(dir)
	if err = d.takeLock(); err == nil {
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

// takeLock fails if the lock is held.
func (d *draft) takeLock() error {
	taken, err := d.lock.TryLock()
	if err == nil && !taken {
		return errors.New("another backup is using " + d.dir)
	}
	return err
}

func (d *draft) unlock() { _ = d.lock.Unlock() } // at worst, it ends with the process

func (d *draft) remove() {
	d.unlock()
	_ = os.RemoveAll(d.dir) // or else the next backup will
}

// removeAbandonedDrafts clears away what killed backups left in the folder of path.
func removeAbandonedDrafts(path string) {
	entries, _ := os.ReadDir(filepath.Dir(path)) // a folder may take files without listing them
	for _, entry := range entries {
		name := filepath.Join(filepath.Dir(path), entry.Name())
		info, err := entry.Info()
		old := err == nil && time.Since(info.ModTime()) > abandonedAfter
		if entry.IsDir() && draftName.MatchString(entry.Name()) {
			removeIfUnlocked(draftIn(name), old)
			continue
		}
		match := unlockedDraftName.FindStringSubmatch(entry.Name())
		if old && match != nil && (match[1] == filepath.Base(path) || datedBackupName.MatchString(match[1])) {
			_ = os.Remove(name)
		}
	}
}

func removeIfUnlocked(d *draft, old bool) {
	if _, err := os.Stat(d.file()); err != nil && !old {
		return // its maker may be about to take the lock
	}
	if d.takeLock() == nil {
		d.remove()
	}
}
