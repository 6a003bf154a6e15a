package loam_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
)

func tally(r loam.Imported) []int { return []int{r.Created, r.Duplicates, len(r.Rejected)} }

func TestImportKeepsGoodLinesAndNamesBadOnes(t *testing.T) {
	onEachDriver(t, func(w world) {
		result := w.load(`{"text":"one"}{"text":"two"}`, `{"text":"bro`, `{"text":"three","colour":"red"}`,
			`{"text":"x","importance":9}`, `{"text":"y","at":"03/04/2024"}`)
		w.equal(w.list(here), []string{"three", "two", "one"})
		w.equal([]any{tally(result), result.Ignored}, []any{[]int{3, 0, 3}, []string{"colour"}})
		for i, line := range []int{2, 4, 5} {
			w.equal(result.Rejected[i].Line, line)
		}
		w.equal(result.Rejected[1].Reason, "importance 9 is out of range; use 1 to 5")
	})
}

func TestASecondImportAddsAndRevivesNothing(t *testing.T) {
	lines := []string{
		`{"kind":"episode","text":"ok"}`, `{"kind":"episode","text":"ok"}`,
		`{"key":"auth","text":"cookies"}`, `{"key":"auth","text":"JWT"}`, `{"key":"auth","text":"cookies"}`, `{"key":"auth","text":"cookies"}`,
		`{"key":"db","text":"MySQL"}`, `{"id":"1","text":"foreign id"}`,
	}
	onEachDriver(t, func(w world) {
		w.store(loam.Draft{Key: "db", Text: "MySQL"})
		w.equal(tally(w.load(lines...)), []int{6, 2, 0})
		w.store(loam.Draft{Key: "auth", Text: "passkeys"})
		w.store(loam.Draft{Key: "db", Text: "Postgres"})
		before := w.export(loam.Selection{})

		w.pass(day)
		w.equal(tally(w.as(bo).load(lines...)), []int{0, 8, 0})
		w.equal(w.export(loam.Selection{}), before)
		w.equal(tally(w.load(append(lines, lines[0], `{"id":"1","text":"another file's first"}`)...)), []int{2, 8, 0})
		w.equal(tally(w.load(`{"key":"db","text":"MySQL","at":"2026-03-05T00:00:00Z"}`)), []int{1, 0, 0})
	})
}

// Stores hold ids made by this recipe, so it must never change.
func TestImportKnowsLinesAcrossVersions(t *testing.T) {
	w := newWorld(t, "inmem:", loam.Options{})
	w.load(`{"text":"pinned down","tags":["a"],"at":"2024-01-02","metadata":{"k":"v"}}`)
	w.equal(w.ask(loam.Query{}).Results[0].ID, "hw89rkbywka4")
}

func TestAnImportThatFailsCanBeRunAgain(t *testing.T) {
	onEachDriver(t, func(w world) {
		var lines []string
		for i := range 2500 {
			lines = append(lines, fmt.Sprintf(`{"kind":"episode","session":"s","text":"turn %d"}`, i))
		}
		broken := errors.New("the disk went away")
		half := io.MultiReader(strings.NewReader(strings.Join(lines[:2200], "\n")+"\n"), iotest.ErrReader(broken))
		result, err := w.Import(w.Context(), ana, half, loam.ImportOptions{Scope: api})
		w.refused(err, broken)
		w.equal(tally(result), []int{2200, 0, 0})
		w.equal(tally(w.load(lines...)), []int{300, 2200, 0})
		w.equal(w.list(here)[:2], []string{"turn 2499", "turn 2498"})
	})
}

func TestExportRoundTripsToTheSameBytes(t *testing.T) {
	onEachDriver(t, func(w world) {
		w.who.Session = "s"
		w.store(loam.Draft{Key: "k", Text: "old <b>&", Metadata: map[string]string{"z": "1", "a": ""}, Tags: []string{"x,y"}})
		w.pass(day)
		id := w.store(loam.Draft{Key: "k", Text: "new\r\n明天 "}).Memory.ID
		w.use(id)
		w.as(bo).use(id)
		w.set(id, loam.Changes{Pinned: new(true), Reason: "why"})
		w.store(loam.Draft{Text: "API_TOKEN=fake-0123456789abcdef", Kind: memory.Working})
		w.as(bo).store(loam.Draft{Text: "bo's", Private: true, Scope: "/", ExpiresAt: w.Now().Add(day)})
		w.as(memory.Caller{Tenant: "acme"}).chat("c", date("1999-01-01"), "Cy: ok", "Cy: ok")
		w.load(`{"state":{"kind":"cursor","key":"c","owner":{"user":"bo"},"value":{"at":7}}}`)
		w.pass(2 * day)
		first := w.export(loam.Selection{})
		w.equal(strings.Count(first, "\n"), 7)

		fresh := onSQLite(w.T, loam.Options{}).as(memory.Caller{Tenant: "elsewhere", User: "root", Agent: "mover"})
		w.equal(tally(fresh.load(first)), []int{6, 0, 0})
		w.equal(fresh.export(loam.Selection{}), first)
		w.equal(tally(w.load(first)), []int{0, 6, 0})
		w.equal(w.export(loam.Selection{}), first)

		w.equal(strings.Count(w.export(loam.Selection{Scope: "/"}), "\n"), 1)
		w.equal(strings.Count(w.export(loam.Selection{Scope: "repo", Subtree: true}), "\n"), 5)
	})
}

func TestImportRefusesWhatWouldBreakTheStore(t *testing.T) {
	onEachDriver(t, func(w world) {
		id := w.store(loam.Draft{Key: "k", Text: "mine"}).Memory.ID
		for line, reason := range map[string]string{
			`{"id":"` + id + `","text":"other"}`:                                      "belongs to another memory",
			`{"id":"000000000000","recorded_at":"2024-01-01","key":"k","text":"x"}`:   "is taken by " + id,
			`{"text":"x","links":[{"type":"supersedes","to":"nope"}]}`:                "not an id",
			`{"text":"x","history":[{"action":"retract","status":"retracted"}]}`:      "history ends at retracted",
			`{"id":"000000000000","recorded_at":"2024-01-01","private":1,"text":"x"}`: "needs a user",
		} {
			if got := w.load(line).Rejected; len(got) != 1 || !strings.Contains(got[0].Reason, reason) {
				w.Errorf("%s: got %v, want %q", line, got, reason)
			}
		}
		w.equal(w.list(here), []string{"mine"})
	})
}

func TestOnlyAnAdminImportsIdentityOrThePast(t *testing.T) {
	w := newWorld(t, "inmem:", loam.Options{})
	w.who.Role = memory.Writer
	w.equal(tally(w.load(
		`{"text":"a","id":"000000000000"}`, `{"text":"b","user":"bo"}`, `{"text":"c","agent":"other"}`, `{"text":"d","recorded_at":"2020-01-01"}`,
		`{"text":"e","uses":[{"time":"2020-01-01T00:00:00Z"}]}`, `{"text":"f","status":"retracted"}`, `{"state":{"kind":"k","key":"k","value":1}}`,
		`{"text":"g","user":"ana","at":"2020-01-01"}`,
	)), []int{1, 0, 7})
}

func TestImportRefusesAnotherToolsExport(t *testing.T) {
	e, err := loam.Open(t.Context(), "inmem:", loam.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer e.Close()
	file := strings.NewReader(`{"results":[{"memory":"Is allergic to peanuts","user_id":"alice"}]}`)
	got, err := e.Import(t.Context(), memory.Caller{Tenant: "default", User: "bo"}, file, loam.ImportOptions{Scope: "team"})
	if err == nil || !strings.Contains(err.Error(), "mem0 format") || got.Created != 0 {
		t.Errorf("got %+v, %v", got, err)
	}
}
