//go:build slow

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/loam-memory/loam/internal/testkit/pgtest"
)

// The tests whose names start with TestUpgrade build the first release from git history, and run it.

const firstCommit = "06ef8c6"

var buildFirstRelease = sync.OnceValues(func() ([]byte, error) {
	build := exec.Command("sh", "-ec", `mkdir "$1" && git archive "$2" | tar -x -C "$1" && cd "$1" && go build -o loam ./cmd/loam`,
		"sh", firstSource(), firstCommit)
	build.Dir = "../.."
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	return build.CombinedOutput()
})

// firstSource returns the folder for the first release's files.
func firstSource() string { return filepath.Join(filepath.Dir(binary), "first") }

func firstBinary(t *testing.T) string {
	t.Helper()
	if out, err := buildFirstRelease(); err != nil {
		t.Fatalf("building %s, which a shallow clone lacks: %v\n%s", firstCommit, err, out)
	}
	return filepath.Join(firstSource(), "loam")
}

// onBothDrivers runs a test with the first release and an empty store.
func onBothDrivers(t *testing.T, test func(r *release)) {
	start := func(t *testing.T, store string) {
		r := newRelease(t, store)
		r.program = firstBinary(t)
		test(r)
	}
	t.Run("sqlite", func(t *testing.T) { start(t, filepath.Join(t.TempDir(), "loam.db")) })
	t.Run("postgres", func(t *testing.T) { start(t, pgtest.URL(t)) })
}

// Unlike compat/v1, this store comes with the first release's caches.
func TestUpgradeOfAStoreWithItsCaches(t *testing.T) {
	onBothDrivers(t, func(r *release) {
		key := r.fill()
		r.loam("recall", "billing", "--scope", "team", "--embedder", r.embedder)
		export := r.loam("export")
		first := r.program
		r.program = binary
		r.check(export, key)

		out, err := command(r.home, first, "stats").CombinedOutput()
		if err == nil || !strings.Contains(string(out), "written by a newer Loam") {
			r.Errorf("the first release opened the new format: %v: %s", err, out)
		}
		if !isPostgres(r.store) { // check ran upkeep
			equal(r.T, queryNumber(r.T, r.store, "SELECT count(*) FROM pending_rewrite"), 0)
		}
	})
}
