package sqlite

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestABackupClearsAwayOnlyWhatKilledOnesLeft(t *testing.T) {
	d, _ := openTwice(t)
	dir := t.TempDir()
	running, err := newDraft(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer running.remove()
	killed, err := newDraft(dir)
	if err != nil {
		t.Fatal(err)
	}
	killed.unlock()
	const day = 24 * time.Hour
	for name, age := range map[string]time.Duration{
		"b.db.1.part": day, "b.db.1.part-journal": day, "loam-20260304-120000.db.2.part": day,
		"b.db.3.part": 0, "film.4.part": day,
	} {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Chtimes(path, time.Time{}, time.Now().Add(-age))); err != nil {
			t.Fatal(err)
		}
	}

	if err := d.Backup(t.Context(), filepath.Join(dir, "b.db")); err != nil {
		t.Fatal(err)
	}
	left, _ := filepath.Glob(filepath.Join(dir, "*"))
	for i := range left {
		left[i] = filepath.Base(left[i])
	}
	if want := []string{"b.db", "b.db.3.part", "film.4.part", filepath.Base(running.dir)}; !slices.Equal(left, want) {
		t.Errorf("got %q, want %q", left, want)
	}
}
