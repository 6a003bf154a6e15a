package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/go-cmp/cmp"

	"github.com/loam-memory/loam/internal/importer"
)

// The fact of the first release's store that is erased.
const oldFactID, oldFactText = "fb6k8mkt525p", "The moon is cheese"

// migrationUntilCut opens the first release's store, which migrates it. Its file is then rewritten, either by
// loam upkeep or by the first erasure.
func migrationUntilCut(r *recording) {
	check(os.MkdirAll(r.home, 0o700))
	check(os.WriteFile(r.store, firstReleaseFile("sqlite.db"), 0o600))
	r.model = "none"
	rows := rowsByID(string(firstReleaseFile("sqlite.jsonl")))
	require(rows[oldFactID].Text == oldFactText, "the first release's store has no %s", oldFactID)
	r.mount()

	checkAt := func(erasure stage) func() bool {
		return func() bool { return r.checkMigrated(rows, erasure) }
	}
	r.run(checkAt(notStarted), "list")
	if r.random.IntN(2) == 0 {
		r.run(checkAt(notStarted), "upkeep")
	}
	r.run(checkAt(cutOff), "erase", "--yes", oldFactID)
	r.run(checkAt(finished), "remember", "The store has been upgraded")
}

// A stage is how far an erasure had come.
type stage int

const (
	notStarted stage = iota
	cutOff
	finished
)

// checkMigrated requires that the store has all the rows that the first release exported, but for the one that
// is erased, and that an erasure can still be finished.
func (r *recording) checkMigrated(want map[string]importer.Row, erasure stage) (repaired bool) {
	requireGone := func() {
		for path, data := range readFiles(r.dir) {
			require(!strings.Contains(data, oldFactText), "%s was erased, and is still in %s", oldFactID, path)
		}
	}
	if erasure == finished {
		requireGone()
	}
	got := rowsByID(r.mustRun("export"))
	_, kept := got[oldFactID]
	require(!kept || erasure != finished, "%s was erased, and has come back", oldFactID)
	for id, row := range want {
		if id != oldFactID || kept || erasure == notStarted {
			diff := cmp.Diff(row, got[id])
			require(diff == "", "%s differs (-first release +stored):\n%.3000s", id, diff)
		}
	}
	repaired = r.passDoctor()
	if kept {
		r.mustRun("erase", "--yes", oldFactID)
	}
	requireGone()
	return repaired
}

// rowsByID returns the memories of an export.
func rowsByID(export string) map[string]importer.Row {
	rows := map[string]importer.Row{}
	for line := range strings.Lines(export) {
		var row importer.Row
		check(json.Unmarshal([]byte(line), &row))
		if row.State == nil {
			rows[row.ID] = row
		}
	}
	return rows
}

// firstReleaseFile reads a file of compat/v1, from anywhere in the checkout.
func firstReleaseFile(name string) []byte {
	for dir := must(os.Getwd()); ; dir = filepath.Dir(dir) {
		if data, err := os.ReadFile(filepath.Join(dir, "compat", "v1", name)); err == nil {
			return data
		}
		require(dir != filepath.Dir(dir), "cannot find compat/v1/%s; run this in a checkout of Loam", name)
	}
}
