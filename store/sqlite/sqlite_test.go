package sqlite_test

import (
	"bytes"
	"database/sql"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/loam-memory/loam/store"
	"github.com/loam-memory/loam/store/sqlite"
	"github.com/loam-memory/loam/store/storetest"
)

func open(t *testing.T, path string) store.Store {
	t.Helper()
	s, err := sqlite.Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

func runSQL(t *testing.T, path, statement string) {
	t.Helper()
	db, err := sql.Open("sqlite", path)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec(statement); err != nil {
		t.Fatal(err)
	}
}

func TestConformance(t *testing.T) {
	storetest.Run(t, func(t *testing.T) store.Store { return open(t, filepath.Join(t.TempDir(), "loam.db")) })
}

func TestOpenCreatesPrivateFilesUnderAnyName(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no Unix modes")
	}
	path := filepath.Join(t.TempDir(), "my notes #1", "100%?.db")
	first := open(t, path)
	for name, want := range map[string]os.FileMode{filepath.Dir(path): 0o700, path: 0o600, path + "-wal": 0o600} {
		if info, err := os.Stat(name); err != nil || info.Mode().Perm() != want {
			t.Errorf("%s: %v, %v; want mode %v", name, info, err, want)
		}
	}
	if again := open(t, path); again.ID() != first.ID() {
		t.Errorf("the id changed from %s to %s", first.ID(), again.ID())
	}
}

func TestOpenRefusesAndLeavesAlone(t *testing.T) {
	for name, c := range map[string]struct {
		make func(path string)
		want string
	}{
		"a newer format": {func(path string) {
			open(t, path).Close()
			runSQL(t, path, "PRAGMA user_version = 99")
		}, "written by a newer Loam (format 99"},
		"a negative format": {func(path string) {
			open(t, path).Close()
			runSQL(t, path, "PRAGMA user_version = -1")
		}, "its header is damaged"},
		"a backup beside another's WAL": {func(path string) {
			ok(t, open(t, path+".live").(store.Backuper).Backup(t.Context(), path))
			ok(t, os.WriteFile(path+"-wal", []byte("frames"), 0o600))
		}, "the WAL of the old one is still there"},
		"another program's database": {func(path string) { runSQL(t, path, "CREATE TABLE orders (id)") }, "is not a Loam store"},
		"a text file": {func(path string) {
			if err := os.WriteFile(path, []byte(strings.Repeat("my notes\n", 100)), 0o600); err != nil {
				t.Fatal(err)
			}
		}, "is not a Loam store"},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "loam.db")
			c.make(path)
			before, _ := os.ReadFile(path)
			if _, err := sqlite.Open(t.Context(), path); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
			if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
				t.Error("the file was changed")
			}
		})
	}
}
