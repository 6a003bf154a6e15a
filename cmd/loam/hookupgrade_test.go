package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"
	_ "github.com/jackc/pgx/v5/stdlib"

	"github.com/loam-memory/loam/internal/testkit/pgtest"
	"github.com/loam-memory/loam/internal/upgrade"
)

// openSQL opens a store's database directly.
func openSQL(t *testing.T, store string) *sql.DB {
	t.Helper()
	driver, source := "sqlite", store+"?_pragma=busy_timeout(60000)"
	if isPostgres(store) {
		driver, source = "pgx", store
	}
	db, err := sql.Open(driver, source)
	equal(t, err, nil)
	t.Cleanup(func() { db.Close() })
	return db
}

func isPostgres(store string) bool { return strings.HasPrefix(store, "postgres") }

// queryNumber returns the answer to a query of a store's database.
func queryNumber(t *testing.T, store, query string) (n int) {
	t.Helper()
	db := openSQL(t, store)
	equal(t, errors.Join(db.QueryRow(query).Scan(&n), db.Close()), nil)
	return n
}

func formatOf(t *testing.T, store string) int {
	t.Helper()
	if isPostgres(store) {
		return queryNumber(t, store, "SELECT format FROM loam_store")
	}
	return queryNumber(t, store, "PRAGMA user_version")
}

func firstFormat(t *testing.T, name string) string {
	data, err := os.ReadFile(filepath.Join("../../compat/v1", name))
	equal(t, err, nil)
	return string(data)
}

func TestAHookLeavesALongUpgradeToAnotherProcess(t *testing.T) {
	t.Parallel()
	t.Run("sqlite", func(t *testing.T) {
		c := newCoder(t)
		write(t, c.home, "old.db", firstFormat(t, "sqlite.db"))
		store := filepath.Join(c.home, "old.db")
		c.lengthen(store, "memories")
		c.postponesUpgrade(store)
		c.awaitUpgrade(store)
	})
	t.Run("postgres", func(t *testing.T) {
		c := newCoder(t)
		store := pgtest.URL(t)
		pgtest.Exec(t, store, firstFormat(t, "postgres.sql"))
		c.lengthen(store, "loam_memories")

		// The migration is held up at its last step, so that the second hook comes while it has the tables locked.
		holder, err := openSQL(t, store).Begin()
		equal(t, err, nil)
		_, err = holder.Exec("SELECT FROM loam_store FOR UPDATE")
		equal(t, err, nil)
		c.postponesUpgrade(store)
		await(t, "the migration to lock the memories", func() bool {
			return queryNumber(t, store,
				"SELECT count(*) FROM pg_locks WHERE relation = 'loam_memories'::regclass AND mode = 'AccessExclusiveLock'") > 0
		})
		c.postponesUpgrade(store)
		equal(t, holder.Rollback(), nil)
		c.awaitUpgrade(store)
	})
}

// lengthen adds enough memories to a store of format 1 for its migration to count as long.
func (c *coder) lengthen(store, table string) {
	db := openSQL(c.T, store)
	_, err := db.Exec(fmt.Sprintf(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d)
		INSERT INTO %s (place, tenant, id, scope, kind, status, private, importance, pinned, text)
		SELECT latest.place + i, tenant, 'filler' || i, scope, 'episode', 'active', private, importance, false, 'filler'
		FROM n, (SELECT * FROM %[2]s ORDER BY place DESC LIMIT 1) latest`, upgrade.Long, table))
	equal(c.T, errors.Join(err, db.Close()), nil)
}

func (c *coder) postponesUpgrade(store string) {
	c.Helper()
	c.env = []string{"LOAM_STORE=" + store, "LOAM_HOOK_TIMEOUT=20s"}
	equal(c.T, os.RemoveAll(filepath.Join(c.home, "loam", "hooks.log")), nil)
	c.raw(`{"hook_event_name": "SessionStart", "session_id": "s", "cwd": "/"}`, "hook")
	if troubles := c.troubles(); !strings.Contains(troubles, "being upgraded in the background") {
		c.Fatalf("the hook logged %q", troubles)
	}
}

func (c *coder) awaitUpgrade(store string) {
	// The process makes this file once it has opened the store. The folder cannot be removed while it is at work.
	lock := flock.New(filepath.Join(c.home, "loam", "cache", "indexing.lock"))
	await(c.T, "the store to be opened", func() bool {
		_, err := os.Stat(lock.Path())
		return err == nil
	})
	ctx, cancel := context.WithTimeout(c.Context(), time.Minute)
	defer cancel()
	_, err := lock.TryLockContext(ctx, 20*time.Millisecond)
	equal(c.T, errors.Join(err, lock.Close()), nil)
	equal(c.T, formatOf(c.T, store), 2)
}
