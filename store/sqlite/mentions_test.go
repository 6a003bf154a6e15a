package sqlite_test

import (
	"context"
	"database/sql"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/loam-memory/loam/internal/mention"
	"github.com/loam-memory/loam/internal/storeext"
	"github.com/loam-memory/loam/internal/upgrade"
	"github.com/loam-memory/loam/store"
	"github.com/loam-memory/loam/store/sqlite"
)

func TestAnUpgradeFindsTheMentionsOfTheFirstRelease(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	path := filepath.Join(t.TempDir(), "loam.db")
	data, err := os.ReadFile("../../compat/v1/sqlite.db")
	must(err)
	must(os.WriteFile(path, data, 0o600))
	raw, err := sql.Open("sqlite", path)
	must(err)
	var tenant, linking, target, damaged string
	must(raw.QueryRow("SELECT tenant, id, links ->> '$[0].to' FROM memories WHERE links IS NOT NULL").Scan(&tenant, &linking, &target))
	must(raw.QueryRow(`UPDATE memories SET text = 'rot'
		WHERE place = (SELECT max(place) FROM memories WHERE tenant = ? AND id != ?) RETURNING id`, tenant, linking).Scan(&damaged))
	_, err = raw.Exec(`INSERT INTO states VALUES (?, 'memory.erased', 'gone', '', '', 1, '{"actor":{"user":"zed"}}', NULL)`, tenant)
	must(err)
	must(raw.Close())

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := sqlite.Open(upgrade.WithProgress(ctx, func(int, int) { cancel() }), path); err == nil {
		t.Fatal("the upgrade went on after it was stopped")
	}
	var done, total int
	s, err := sqlite.Open(upgrade.WithProgress(t.Context(), func(d, all int) { done, total = d, all }), path)
	must(err)
	defer s.Close()
	if done == 0 || done != total {
		t.Errorf("the progress ended at %d of %d", done, total)
	}

	must(s.View(t.Context(), tenant, func(snap store.Snapshot) error {
		finder, skipper := snap.(mention.Finder), snap.(storeext.DamageSkipper)
		skipper.SkipDamage()
		for _, err := range finder.Mentioning(mention.Query{}) {
			must(err)
		}
		if damage, _ := skipper.Skipped(); len(damage) != 1 || damage[0].Record.ID != damaged {
			t.Errorf("a search met the damage %v, want %s", damage, damaged)
		}
		var found []string
		for r, err := range finder.Mentioning(mention.Query{IDs: []string{target}}) {
			must(err)
			found = append(found, r.ID)
		}
		if !slices.Contains(found, linking) {
			t.Errorf("found %v, want %s among them", found, linking)
		}
		states, err := finder.StatesMentioning([]string{"zed"}, nil)
		if len(states) != 1 {
			t.Errorf("found the states %v, want one", states)
		}
		return err
	}))
}
