package loam_test

import (
	"testing"

	"github.com/loam-memory/loam"
)

func TestLetterCaseMakesAnotherFactOnlyWhereItCarriesMeaning(t *testing.T) {
	for _, c := range []struct {
		first, second string
		want          loam.Outcome
	}{
		{"Delete branches with git branch -D", "Delete branches with git branch -d", loam.Created},
		{"The link carries 5 Mb", "The link carries 5 MB.", loam.Created},
		{"The limit is 500m", "The limit is 500M", loam.Created},
		{"Run `make Test now`", "Run `make test now`", loam.Created},
		{"The field is userId", "The field is userID", loam.Created},
		{"Notes go in docs/Notes", "Notes go in docs/notes", loam.Created},
		{"Edit README.md", "Edit readme.md", loam.Created},
		{"Dates are yyyy-MM-dd", "Dates are yyyy-mm-dd", loam.Created},
		{"Press q to quit", "Press Q to quit", loam.Created},

		{"We use PostgreSQL", "we use postgresql.", loam.Duplicate},
		{"I think I use Node.js", "i think i use node.js", loam.Duplicate},
		{"Standup is at 9 AM", "STANDUP IS AT 9 am", loam.Duplicate},
		{"Use `make -j` First", "use `make -j` first", loam.Duplicate},
	} {
		w := newWorld(t, "inmem:", loam.Options{})
		w.note(c.first)
		if got := w.store(loam.Draft{Text: c.second}).Outcome; got != c.want {
			t.Errorf("%q after %q is %s, want %s", c.second, c.first, got, c.want)
		}
	}
}

func TestFactsThatDifferInMeaningfulCaseAreNotMarkedAsDuplicates(t *testing.T) {
	w := onSQLite(t, loam.Options{})
	forced := w.dated("2026-01-01", "Delete branches with git branch -D")
	w.note("Delete branches with git branch -d")
	w.findUpdates()
	w.equal(w.get(forced).Duplicates, []string{})
}
