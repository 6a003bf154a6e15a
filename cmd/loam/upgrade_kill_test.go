//go:build slow

package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/testkit/pgtest"
	"github.com/loam-memory/loam/memory"
)

const (
	killPoints   = 30
	notesInStore = 10_000
	overshoot    = 1.1 // the last kills come at about the end
)

// A killRun stops one step of an upgrade at many points, each time in a new copy of a store.
type killRun struct {
	*release
	copyStore func(t *testing.T) string
	command   []string                              // takes the step
	hasBegun  func(t *testing.T, store string) bool // is asked while the command runs
	// check runs after the command has ended, and reports whether that was in the middle of the step.
	check func(r *release) (wasInside bool)
}

func (k killRun) run() {
	whole := time.Hour
	for range 3 { // the shortest is the least disturbed
		k.Run("no kill", func(t *testing.T) {
			took, wasInside := k.killAfter(t, time.Hour)
			equal(t, wasInside, false)
			whole = min(whole, took)
		})
	}
	if k.Failed() {
		return
	}
	inside := 0
	for point := range killPoints {
		delay := time.Duration(overshoot * float64(whole) * float64(point) / killPoints)
		k.Run(delay.String(), func(t *testing.T) {
			if _, wasInside := k.killAfter(t, delay); wasInside {
				inside++
			}
		})
	}
	k.Logf("the step takes %v, and %d of %d kills landed inside it", whole, inside, killPoints)
	if inside < killPoints/4 {
		k.Error("too few kills landed inside the step")
	}
}

// killAfter kills the command if it is still running when the step has taken that long.
func (k killRun) killAfter(t *testing.T, delay time.Duration) (took time.Duration, wasInside bool) {
	r := newRelease(t, k.copyStore(t))
	cmd := command(r.home, binary, k.command...)
	equal(t, cmd.Start(), nil)
	ended := make(chan bool, 1) // whether it succeeded
	go func() { ended <- cmd.Wait() == nil }()
	for len(ended) == 0 && !k.hasBegun(t, r.store) {
		time.Sleep(time.Millisecond)
	}
	begun := time.Now()
	select {
	case succeeded := <-ended:
		equal(t, succeeded, true)
	case <-time.After(delay):
		_ = cmd.Process.Kill()
		<-ended
	}
	return time.Since(begun), k.check(r)
}

// largeFirstStore fills a store with the first release, and returns its export.
func largeFirstStore(t *testing.T, store string) (r *release, export string) {
	r = newRelease(t, store)
	r.program = firstBinary(t)
	r.fill()
	r.importNotes(notesInStore)
	return r, r.loam("export")
}

// copySQLite copies a store that nothing has open, with its WAL. Opening the copy leaves the original as it was.
func copySQLite(t *testing.T, store string) string {
	dir := t.TempDir()
	equal(t, os.CopyFS(dir, os.DirFS(filepath.Dir(store))), nil)
	return filepath.Join(dir, filepath.Base(store))
}

func hasWAL(_ *testing.T, store string) bool {
	_, err := os.Stat(store + "-wal")
	return err == nil
}

// expectWhole expects the release's loam to give this export.
func (r *release) expectWhole(export string) {
	r.Helper()
	if got := r.loam("export"); got != export {
		r.Fatalf("%s exported %d bytes, which differ from the %d that were stored", r.program, len(got), len(export))
	}
}

// checkMigration returns a check that a store is either migrated or as the first release
// left it, and that the next start leaves it as an undisturbed migration does.
func checkMigration(export, mentionsTable string, inspectable func(r *release) string) func(*release) bool {
	mentions := 0
	return func(r *release) bool {
		left := newRelease(r.T, inspectable(r))
		wasInside := formatOf(r.T, left.store) == 1
		if wasInside {
			left.program = firstBinary(r.T)
			left.expectWhole(export)
		}
		r.expectWhole(export)
		equal(r.T, ask[loam.Checkup](r, "doctor").Problems, []loam.Finding{})
		found := queryNumber(r.T, r.store, "SELECT count(*) FROM "+mentionsTable)
		if mentions == 0 { // the first run is not killed
			mentions = found
		}
		equal(r.T, []any{formatOf(r.T, r.store), found > 0, found}, []any{2, true, mentions})
		return wasInside
	}
}

func TestUpgradeOfSQLiteSurvivesKills(t *testing.T) {
	t.Parallel()
	first, export := largeFirstStore(t, filepath.Join(t.TempDir(), "loam.db"))
	killRun{
		release:   first,
		copyStore: func(t *testing.T) string { return copySQLite(t, first.store) },
		command:   []string{"keys", "list"},
		hasBegun:  hasWAL,
		check:     checkMigration(export, "mentions", func(r *release) string { return copySQLite(r.T, r.store) }),
	}.run()
}

// The first erasure after the migration rewrites the file.
func TestUpgradeOfSQLiteSurvivesKillsInTheRewrite(t *testing.T) {
	t.Parallel()
	r, _ := largeFirstStore(t, filepath.Join(t.TempDir(), "loam.db"))
	secret := r.remember("Zanzibar acquisitions")
	r.program = binary
	before := r.loam("export")
	erase := []string{"erase", secret, "--yes"}
	others := func(export string) []string { // leaves out the secret, and the record of its erasure
		return slices.DeleteFunc(strings.Split(export, "\n"), func(line string) bool { return strings.Contains(line, secret) })
	}

	killRun{
		release:   r,
		copyStore: func(t *testing.T) string { return copySQLite(t, r.store) },
		command:   erase,
		hasBegun:  hasWAL,
		check: func(r *release) bool {
			left := copySQLite(r.T, r.store)
			isErased := queryNumber(r.T, left, "SELECT count(*) FROM erasures") > 0
			isPending := queryNumber(r.T, left, "SELECT count(*) FROM pending_rewrite") > 0
			if isErased {
				r.loam("upkeep")
			} else {
				r.expectWhole(before)
				r.loam(erase...)
			}
			equal(r.T, slices.Equal(others(r.loam("export")), others(before)), true)
			equal(r.T, ask[loam.Checkup](r, "doctor").Problems, []loam.Finding{})
			equal(r.T, strings.Contains(r.exec("sh", "-c", `cat "$0"*`, r.store), "Zanzibar"), false)
			equal(r.T, queryNumber(r.T, r.store, "SELECT count(*) FROM pending_rewrite"), 0)
			return isErased && isPending
		},
	}.run()
}

func TestUpgradeOfPostgreSQLSurvivesKills(t *testing.T) {
	t.Parallel()
	server := pgtest.Start(t)
	database := func(name string) string { return strings.Replace(server.URL, "/postgres?", "/"+name+"?", 1) }
	pgtest.Exec(t, server.URL, "CREATE DATABASE first")
	first, export := largeFirstStore(t, database("first"))
	admin := openSQL(t, server.URL)
	exists := func(t *testing.T, rows string) (found bool) {
		equal(t, admin.QueryRow("SELECT EXISTS (SELECT FROM "+rows+")").Scan(&found), nil)
		return found
	}
	killRun{
		release: first,
		copyStore: func(t *testing.T) string {
			name := "copy_" + memory.NewID()
			pgtest.Exec(t, server.URL, "CREATE DATABASE "+name+" TEMPLATE first")
			t.Cleanup(func() { pgtest.Exec(t, server.URL, "DROP DATABASE "+name+" WITH (FORCE)") })
			return database(name)
		},
		command:  []string{"keys", "list"},
		hasBegun: func(t *testing.T, _ string) bool { return exists(t, "pg_locks WHERE locktype = 'advisory'") },
		check: checkMigration(export, "loam_mentions", func(r *release) string {
			await(r.T, "the server to end the transaction", func() bool { return !exists(r.T, "pg_locks WHERE locktype = 'advisory'") })
			return r.store
		}),
	}.run()
}
