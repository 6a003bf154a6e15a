package sqlite_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func says(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

// fill gives every table a row.
func fill(t *testing.T, s store.Store, id string) error {
	r := &store.Record{Memory: memory.Memory{ID: id, Scope: id, Text: "text"}}
	return s.Commit(t.Context(), "acme", &store.Batch{
		Put: []*store.Record{r}, Vectors: []store.Vector{{Shard: r.Shard(), Seq: 1, Model: "m", Data: []byte{1}}},
		Uses: []store.Use{{ID: id}}, States: []store.State{{Kind: "k", Key: id, Value: []byte("1")}},
	})
}

func TestVerifyFindsWhatSQLiteDoesNot(t *testing.T) {
	for statement, want := range map[string]string{
		"CREATE TABLE of_another_tool (id)":   "",
		"UPDATE memories SET ref = 'x'":       "the row of memories with place = 4294967297 does not match its checksum",
		"UPDATE commits SET place = 1":        "the row of commits with place = 1 does not match its checksum",
		"UPDATE vectors SET data = x'03'":     "the row of vectors with written = 4294967298 does not match its checksum",
		"UPDATE uses SET time = 1":            "the row of uses with place = 4294967297 does not match its checksum",
		"UPDATE states SET value = '3'":       "the row of states with rowid = 1 does not match its checksum",
		"ALTER TABLE uses RENAME time TO tim": "the definition of uses is not what was written",

		"PRAGMA writable_schema = 1; UPDATE sqlite_schema SET tbl_name = 'Uses' WHERE name = 'uses'":       "the definition of uses is not what was written",
		`UPDATE sqlite_dbpage SET data = unhex(replace(hex(data), '10000202', '10000302')) WHERE pgno = 1`: "its header allows no writes",
	} {
		path := filepath.Join(t.TempDir(), "loam.db")
		s := open(t, path)
		ok(t, fill(t, s, "a"))
		runSQL(t, path, statement)
		damage, err := s.(store.Verifier).Verify(t.Context())
		if got := strings.TrimPrefix(strings.Join(damage, "\n"), path+" is damaged: "); got != want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", statement, got, err, want)
		}
	}
}

func TestADamagedStoreDoesNotPassForABackup(t *testing.T) {
	dir := t.TempDir()
	path, backup := filepath.Join(dir, "loam.db"), filepath.Join(dir, "backup.db")
	s := open(t, path)
	ok(t, fill(t, s, "a"))
	runSQL(t, path, "UPDATE memories SET ref = 'x'")

	err := s.(store.Backuper).Backup(t.Context(), backup)
	says(t, err, path+" is damaged: the row of memories")
	left, _ := filepath.Glob(backup + "*")
	if len(left) != 1 || filepath.Ext(left[0]) != ".damaged" {
		t.Fatalf("it left %q", left)
	}
	says(t, err, left[0])
}

func TestAStoreThatIsReplacedWhileOpenTakesNoMoreWrites(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows lets nobody replace an open file")
	}
	// Another process does it, since closing the file here would drop SQLite's locks.
	for _, script := range []string{"mv backup.db loam.db", "cp backup.db loam.db", "rm loam.db-*; cp backup.db loam.db", "rm loam.db"} {
		dir := t.TempDir()
		s := open(t, filepath.Join(dir, "loam.db"))
		ok(t, fill(t, s, "a"))
		ok(t, s.(store.Backuper).Backup(t.Context(), filepath.Join(dir, "backup.db")))
		want, err := os.ReadFile(filepath.Join(dir, "backup.db"))
		ok(t, errors.Join(err, fill(t, s, "b")))
		cmd := exec.Command("sh", "-c", script)
		cmd.Dir = dir
		ok(t, cmd.Run())

		says(t, fill(t, s, "c"), "was replaced or deleted while this process had it open")
		says(t, s.View(t.Context(), "acme", func(store.Snapshot) error { return nil }), "restart the process")
		ok(t, s.Close())
		if got, err := os.ReadFile(filepath.Join(dir, "loam.db")); err == nil && string(got) != string(want) {
			t.Errorf("%s: the backup was written to", script)
		}
	}
}

func TestAStoreWhoseWALIsSwappedTakesNoMoreWrites(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows lets nobody replace an open file")
	}
	path := filepath.Join(t.TempDir(), "loam.db")
	s := open(t, path)
	ok(t, fill(t, s, "a"))
	ok(t, os.WriteFile(path+".other", nil, 0o600))
	ok(t, os.Rename(path+".other", path+"-wal"))
	says(t, fill(t, s, "b"), "was replaced or deleted while this process had it open")
}
