package loam_test

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
)

func (w world) problems() (checks []string) {
	w.Helper()
	checkup, err := w.Check(w.Context(), ana)
	w.ok(err)
	for _, p := range checkup.Problems {
		checks = append(checks, p.Check)
	}
	return checks
}

func TestCheckFindsWhatWasChangedBehindItsBack(t *testing.T) {
	for statement, want := range map[string][2][]string{ // before a repair, and after
		`UPDATE memories SET checksum = NULL, importance = 1`:                         {{"index"}, {}},
		`UPDATE memories SET checksum = NULL, tags = '["x"]'`:                         {{"index"}, {}},
		`UPDATE memories SET checksum = NULL, text = 'third' WHERE text = 'first'`:    {{"store", "index"}, {"store"}},
		`DELETE FROM memories WHERE text = 'first'`:                                   {{"links", "index"}, {}},
		`UPDATE memories SET checksum = NULL, status = 'active' WHERE text = 'first'`: {{"audit", "keys", "index"}, {"audit", "keys"}},
	} {
		w := onSQLite(t, loam.Options{})
		w.supersede(w.store(loam.Draft{Text: "first", Key: "k"}).Memory.ID, loam.Revision{Text: "second"})
		w.equal(w.problems(), []string{})
		w.sql(statement)

		w.equal(w.problems(), want[0])
		w.ok(w.Repair(w.Context(), ana))
		w.equal(w.problems(), want[1])
		w.ok(w.Close())
	}
}

func TestCheckFindsADamagedFile(t *testing.T) {
	w := onSQLite(t, loam.Options{})
	w.load(babble(1, 500)...)
	w.ok(w.Close())
	data, err := os.ReadFile(w.url)
	w.ok(err)
	clear(data[len(data)-4096:])
	w.ok(os.WriteFile(w.url, data, 0o600))
	w = w.another(loam.Options{})
	w.equal(w.problems()[0], "store")
	w.ok(w.Close())
}

func TestABackupIsConsistentWhileOthersWrite(t *testing.T) {
	w, dir := onSQLite(t, loam.Options{}), t.TempDir()
	w.store(loam.Draft{Key: "k", Text: "start"})
	writer := w.another(loam.Options{})
	var wg sync.WaitGroup
	defer wg.Wait()
	wg.Go(func() {
		for i := range 200 {
			if _, err := writer.try(loam.Draft{Key: "k", Text: fmt.Sprint("value ", i)}); err != nil {
				t.Error(err)
			}
		}
	})
	for i := range 5 {
		path := filepath.Join(dir, fmt.Sprintf("copy #%d?.db", i))
		marker := w.note(fmt.Sprint("before backup ", i))
		w.ok(w.Backup(w.Context(), path))
		w.refused(w.Backup(w.Context(), path), memory.ErrConflict, "exists already")

		backup := newWorld(t, path, loam.Options{})
		w.equal([]any{backup.get(marker).ID, len(backup.list(here))}, []any{marker, i + 2})
	}
	left, err := filepath.Glob(filepath.Join(dir, "*.part*"))
	w.ok(err)
	w.equal(strings.Join(left, " "), "")
}

func TestADamagedMemoryIsRefusedUntilItIsAccepted(t *testing.T) {
	w := onSQLite(t, loam.Options{})
	id := w.store(loam.Draft{Kind: memory.Episode, Text: "pay 100"}).Memory.ID
	db := must(sql.Open("sqlite", w.url+"?_pragma=busy_timeout(60000)"))
	defer db.Close()
	must(db.Exec(`UPDATE memories SET text = 'pay 900'`))
	w.refused(errOf(w.Get(w.Context(), ana, id)), memory.ErrUnavailable, id, "is damaged", "restore a backup")
	w.equal(w.problems(), []string{"store"})

	must(db.Exec(`UPDATE memories SET checksum = NULL, status = 'activa'`))
	w.equal(must(w.List(w.Context(), ana, loam.Listing{Filter: here})).Damaged, 1)
	must(db.Exec(`UPDATE memories SET status = 'active'`))
	w.equal(w.list(here), []string{"pay 900"})
}

type namedToy struct{ *toy }

func (namedToy) Name() string { return "./model" }

func TestCheckFindsThatAModelHasBecomeAnother(t *testing.T) {
	e := &toy{id: "before"}
	w := onSQLite(t, loam.Options{Embedder: namedToy{e}, EmbedOnDemand: true})
	write := func(text string) {
		w.note(text)
		must(w.Embed(w.Context(), ana, loam.EmbedOptions{OwnWrites: true}))
	}
	write("first")
	w.equal(w.problems(), []string{})
	e.id = "after"
	write("second")
	w.equal(w.problems(), []string{"model"})
	w.embed()
	w.equal(w.problems(), []string{})
}

func TestUpkeepRecordsAModelThatAnotherProgramUsedWithoutAName(t *testing.T) {
	e := &toy{id: "before"}
	program := onSQLite(t, loam.Options{Embedder: e, EmbedOnDemand: true})
	program.note("first")
	program.embed()
	w := program.another(loam.Options{Embedder: namedToy{e}, EmbedOnDemand: true})
	must(w.Upkeep(w.Context(), ana, loam.UpkeepOptions{}))
	e.id = "after"
	w.equal(w.problems(), []string{"model"})
	e.id = "before"
}
