package sqlite

import (
	"bytes"
	"context"
	"database/sql"
	"os"
	"path/filepath"
	"testing"

	"github.com/loam-memory/loam/store"
)

// leaveTrace writes and deletes a row as another program would, without zeroing it.
func leaveTrace(t *testing.T, path, before string) {
	other, err := sql.Open("sqlite", path)
	if err != nil {
		t.Fatal(err)
	}
	defer other.Close()
	_, err = other.Exec(before + `;
		INSERT INTO states VALUES ('acme', 'k', 'k', '', '', 1, replace(hex(zeroblob(9000)), '00', 'zanzibar'), NULL);
		DELETE FROM states;
		PRAGMA wal_checkpoint(TRUNCATE)`)
	if err != nil {
		t.Fatal(err)
	}
}

func inFiles(t *testing.T, d *db, word string) bool {
	for _, name := range []string{d.path, d.path + "-wal"} {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		if bytes.Contains(data, []byte(word)) {
			return true
		}
	}
	return false
}

func openFormatOne(t *testing.T) *db {
	path := filepath.Join(t.TempDir(), "loam.db")
	leaveTrace(t, path, migrations[0]+"PRAGMA application_id = 0x4c6f616d; PRAGMA user_version = 1")
	return openAt(t, path)
}

func TestAStoreOfFormatOneIsRewrittenByItsFirstScrubAlone(t *testing.T) {
	d := openFormatOne(t)
	if !inFiles(t, d, "zanzibar") {
		t.Fatal("opening the store rewrote it")
	}
	if err := d.Scrub(t.Context()); err != nil || inFiles(t, d, "zanzibar") {
		t.Errorf("the first scrub left the trace: %v", err)
	}
	if err := d.Scrub(t.Context()); err != nil || rewrites(t, d) != 1 {
		t.Errorf("the file was rewritten %d times, want 1: %v", rewrites(t, d), err)
	}
}

func TestARewriteThatFailsIsStillOwed(t *testing.T) {
	d := openFormatOne(t)
	other, err := sql.Open("sqlite", d.path)
	if err != nil {
		t.Fatal(err)
	}
	defer other.Close()
	other.SetMaxOpenConns(1)
	if _, err := other.Exec("BEGIN IMMEDIATE"); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if d.RewriteIfOld(ctx, func(int) { cancel() }) == nil {
		t.Fatal("the rewrite went ahead while another program held the lock")
	}
	if _, err := other.Exec("ROLLBACK"); err != nil {
		t.Fatal(err)
	}
	again := openAt(t, d.path)
	if err := again.Scrub(t.Context()); err != nil || inFiles(t, again, "zanzibar") {
		t.Errorf("the next scrub left the trace: %v", err)
	}
}

func TestOnlyARewriteRemovesWhatAnotherProgramLeft(t *testing.T) {
	d, _ := openTwice(t)
	leaveTrace(t, d.path, "")
	if err := d.Scrub(t.Context()); err != nil || !inFiles(t, d, "zanzibar") {
		t.Fatalf("a scrub of a new store rewrote it: %v", err)
	}
	if err := d.Rewrite(t.Context(), nil); err != nil || inFiles(t, d, "zanzibar") {
		t.Errorf("the rewrite left the trace: %v", err)
	}
}

// rewrites counts the VACUUMs since the store was migrated. Each moves the schema's version on by one.
func rewrites(t *testing.T, d *db) int {
	version := func(d *db) (n int) {
		err := d.View(t.Context(), "acme", func(s store.Snapshot) error {
			return s.(*snapshot).row([]any{&n}, "PRAGMA schema_version")
		})
		if err != nil {
			t.Fatal(err)
		}
		return n
	}
	return version(d) - version(openAt(t, filepath.Join(t.TempDir(), "new.db")))
}
