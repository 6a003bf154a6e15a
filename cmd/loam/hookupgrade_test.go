package main

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"github.com/loam-memory/loam/internal/upgrade"
)

func TestAHookLeavesALongUpgradeToAnotherProcess(t *testing.T) {
	c := newCoder(t)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	path := filepath.Join(c.home, "loam", "loam.db")
	old, err := os.ReadFile("../../compat/v1/sqlite.db")
	must(err)
	must(os.MkdirAll(filepath.Dir(path), 0o700))
	must(os.WriteFile(path, old, 0o600))
	db, err := sql.Open("sqlite", path+"?_pragma=busy_timeout(60000)")
	must(err)
	defer db.Close()
	_, err = db.Exec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
		INSERT INTO memories (place, tenant, id, scope, kind, status, private, importance, pinned, text)
		SELECT last.place + i, tenant, 'filler' || i, scope, 'episode', 'active', private, importance, 0, 'filler'
		FROM n, (SELECT * FROM memories ORDER BY place DESC LIMIT 1) last`, upgrade.Long)
	must(err)

	c.raw(`{"hook_event_name": "SessionStart", "session_id": "s", "cwd": "/"}`, "hook")
	if troubles := c.troubles(); !strings.Contains(troubles, "being upgraded in the background") {
		t.Fatalf("the hook logged %q", troubles)
	}
	// The process makes this file once it has opened the store. The folder cannot be removed while it is at work.
	lock := flock.New(filepath.Join(c.home, "loam", "cache", "indexing.lock"))
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for _, err := os.Stat(lock.Path()); err != nil; _, err = os.Stat(lock.Path()) {
		must(ctx.Err())
		time.Sleep(20 * time.Millisecond)
	}
	_, err = lock.TryLockContext(ctx, 20*time.Millisecond)
	must(errors.Join(err, lock.Close()))
	var format int
	must(db.QueryRow("PRAGMA user_version").Scan(&format))
	equal(t, format, 2)
}
