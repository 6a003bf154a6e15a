package loam_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

// at checks that recall and list agree on what a filter in time passes.
func (w world) at(f loam.Filter, want ...string) {
	w.Helper()
	f.Scope = api
	w.equal(w.list(f), want)
	w.equal(w.texts(loam.Query{Text: "lives", Filter: f}), want)
}

func TestTwoAxesOfTime(t *testing.T) {
	onEachDriver(t, func(w world) {
		learned := w.Now()
		oslo := w.store(loam.Draft{Text: "Lives in Oslo", At: date("2020-01-01")}).Memory.ID
		corrected := w.pass(day)
		rome := w.supersede(oslo, loam.Revision{Text: "Lives in Rome", At: date("2024-01-01")}).ID
		doubted := w.pass(day)

		w.at(loam.Filter{}, "Lives in Rome")
		w.at(loam.Filter{AsOf: date("2019-12-31")})
		w.at(loam.Filter{AsOf: date("2020-01-01")}, "Lives in Oslo")
		w.at(loam.Filter{AsOf: date("2024-01-01").Add(-time.Microsecond)}, "Lives in Oslo")
		w.at(loam.Filter{AsOf: date("2024-01-01")}, "Lives in Rome")
		w.at(loam.Filter{KnownAt: learned.Add(-time.Microsecond)})
		w.at(loam.Filter{KnownAt: learned}, "Lives in Oslo")
		w.at(loam.Filter{KnownAt: corrected}, "Lives in Rome")
		w.at(loam.Filter{KnownAt: learned, AsOf: date("2025-01-01")}, "Lives in Oslo")

		w.retract(rome)
		w.at(loam.Filter{AsOf: date("2025-01-01"), All: true})
		w.at(loam.Filter{KnownAt: corrected}, "Lives in Rome")
		restored := w.pass(day)
		w.ok(errOf(w.Restore(w.Context(), ana, rome, "")))
		w.at(loam.Filter{KnownAt: doubted})
		w.at(loam.Filter{KnownAt: restored}, "Lives in Rome")
	})
}

func TestALateFactTakesItsPlace(t *testing.T) {
	onEachDriver(t, func(w world) {
		live := func(city, since string) loam.Remembered {
			return w.store(loam.Draft{Key: "home", Text: "Lives in " + city, At: date(since)})
		}
		current := live("Rome", "2024-01-01").Memory.ID
		first := live("Oslo", "2018-01-01")
		w.equal([]any{first.Outcome, first.Memory.Status, first.Memory.Until}, []any{loam.Created, memory.Superseded, date("2024-01-01")})
		live("Lima", "2022-01-01")
		live("Rome", "2020-01-01")
		for city, since := range map[string]string{"Lima": "2022-01-01", "Oslo": "2019-01-01", "Rome": "2021-01-01"} {
			w.equal(live(city, since).Outcome, loam.Duplicate)
		}

		w.at(loam.Filter{}, "Lives in Rome")
		w.at(loam.Filter{KnownAt: w.Now()}, "Lives in Rome")
		for year, city := range map[string]string{"2019": "Oslo", "2021": "Rome", "2023": "Lima"} {
			w.at(loam.Filter{AsOf: date(year + "-06-01")}, "Lives in "+city)
		}
		line := w.history(current).Memories
		w.equal(textsOf(line), []string{"Lives in Oslo", "Lives in Rome", "Lives in Lima", "Lives in Rome"})
		for i, m := range line[1:] {
			w.equal([]any{m.Links, m.At}, []any{[]memory.Link{link(memory.Supersedes, line[i].ID)}, line[i].Until})
		}
	})
}

func TestDatedValuesInAnyOrderGiveOneTimeline(t *testing.T) {
	cities := []string{"Oslo", "Oslo", "Rome", "Oslo", "Oslo", "Lima", "Rome", "Rome"}
	for seed := range uint64(100) {
		w := newWorld(t, "inmem:", loam.Options{})
		var lines []string
		for _, year := range rand.New(rand.NewPCG(seed, 0)).Perm(len(cities)) {
			lines = append(lines, fmt.Sprintf(`{"key":"home","text":"Lives in %s","at":"201%d-01-01"}`, cities[year], year))
		}
		w.load(lines[:seed%8]...)
		w.load(lines...)
		for year, city := range cities {
			w.at(loam.Filter{AsOf: date(fmt.Sprintf("201%d-06-01", year))}, "Lives in "+city)
		}
		w.at(loam.Filter{}, "Lives in Rome")
		before := w.export(loam.Selection{})
		w.equal([]any{tally(w.load(lines...)), w.export(loam.Selection{})}, []any{[]int{0, 8, 0}, before})
	}
}

func TestAKeyHasOneValueAtATimeWhateverBecameOfTheLast(t *testing.T) {
	onEachDriver(t, func(w world) {
		live := func(city string, since time.Time) string {
			return w.store(loam.Draft{Key: "home", Text: "Lives in " + city, At: since}).Memory.ID
		}
		oslo := live("Oslo", date("2020-01-01"))
		w.retain(policy.DropWrittenBefore(w.pass(day)))
		rome := live("Rome", date("2022-01-01"))
		w.at(loam.Filter{AsOf: date("2023-01-01")}, "Lives in Rome")
		w.equal([]any{w.get(oslo).Status, len(w.history(rome).Memories)}, []any{memory.Archived, 2})

		mars := w.supersede(rome, loam.Revision{Text: "Lives on Mars", At: date("2040-01-01")}).ID
		w.retract(w.supersede(mars, loam.Revision{Text: "Lives in Lima", At: w.Now()}).ID)
		w.at(loam.Filter{AsOf: date("2030-01-01")})
		live("Bern", date("2010-01-01"))
		w.at(loam.Filter{})
		w.at(loam.Filter{AsOf: date("2021-01-01")}, "Lives in Oslo")

		w.ok(errOf(w.Restore(w.Context(), ana, oslo, "")))
		w.at(loam.Filter{AsOf: date("2030-01-01")}, "Lives in Oslo")
		w.erase(ids(rome))
		w.at(loam.Filter{}, "Lives in Oslo")
	})
}

func TestABackdatedCorrectionEndsAllThatItOverlaps(t *testing.T) {
	onEachDriver(t, func(w world) {
		oslo := w.store(loam.Draft{Text: "Lives in Oslo", At: date("2020-01-01")}).Memory.ID
		rome := w.supersede(oslo, loam.Revision{Text: "Lives in Rome", At: date("2024-01-01")}).ID
		w.supersede(rome, loam.Revision{Text: "Lives in Lima", At: date("2022-01-01")})
		w.at(loam.Filter{AsOf: date("2021-01-01")}, "Lives in Oslo")
		w.at(loam.Filter{AsOf: date("2023-01-01")}, "Lives in Lima")
		w.at(loam.Filter{AsOf: date("2025-01-01")}, "Lives in Lima")
	})
}

func TestTheStoreNeverHeldTwoVersionsThoughTheClockWentBack(t *testing.T) {
	onEachDriver(t, func(w world) {
		start := w.Now()
		id := w.store(loam.Draft{Key: "home", Text: "Oslo"}).Memory.ID
		w.pass(2 * day)
		w.store(loam.Draft{Key: "home", Text: "Rome"})
		w.pass(-9 * day)
		lima := w.store(loam.Draft{Key: "home", Text: "Lima"}).Memory.ID
		w.pass(-day)
		w.supersede(lima, loam.Revision{Text: "Pune"})

		knownAt := func(days time.Duration) []string {
			return w.list(loam.Filter{Scope: api, KnownAt: start.Add(days * day)})
		}
		w.equal([][]string{w.list(here), knownAt(-1), knownAt(1), knownAt(3)}, [][]string{{"Pune"}, {}, {"Oslo"}, {"Pune"}})
		w.equal(w.history(lima).Audit[0].ID, id)
	})
}
