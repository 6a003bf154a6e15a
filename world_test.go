package loam_test

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"go.uber.org/goleak"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/testkit/pgtest"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
	_ "github.com/loam-memory/loam/store/inmem"
	_ "github.com/loam-memory/loam/store/postgres"
	_ "github.com/loam-memory/loam/store/sqlite"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(pgtest.Main{M: m}) }

const (
	api = "repo/acme/api"
	day = 24 * time.Hour
)

var (
	ana  = memory.Caller{Tenant: "acme", User: "ana", Agent: "coder"}
	bo   = memory.Caller{Tenant: "acme", User: "bo", Agent: "coder"}
	here = loam.Filter{Scope: api}
	ever = loam.Filter{Scope: "/", Subtree: true, All: true}
)

// A world is an engine on a clock that moves only when told to, and a caller.
type world struct {
	*testing.T
	*loam.Engine
	*clock
	who memory.Caller
	url string
	bus *memory.Bus
	// embeds has each question wait for the backlog.
	embeds bool
}

type clock struct {
	mu  sync.Mutex
	now time.Time
}

func (c *clock) Now() time.Time { return c.pass(0) }

func (c *clock) pass(d time.Duration) time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.now = c.now.Add(d)
	return c.now
}

// onEachDriver runs a test in a new world on each kind of store.
func onEachDriver(t *testing.T, test func(w world)) {
	t.Parallel()
	t.Run("inmem", func(t *testing.T) { test(newWorld(t, "inmem:", loam.Options{})) })
	t.Run("sqlite", func(t *testing.T) { test(onSQLite(t, loam.Options{})) })
	t.Run("postgres", func(t *testing.T) { test(newWorld(t, pgtest.URL(t), loam.Options{})) })
}

func onSQLite(t *testing.T, opts loam.Options) world {
	return newWorld(t, filepath.Join(t.TempDir(), "loam.db"), opts)
}

func newWorld(t *testing.T, url string, opts loam.Options) world {
	w := world{T: t, clock: &clock{now: date("2026-03-04").Add(12 * time.Hour)}, who: ana, url: url, bus: new(memory.Bus)}
	return w.another(opts)
}

// another returns w with another engine on its store, as a second process would have.
// Unless the test closes it, the store must pass the doctor's check at the end.
func (w world) another(opts loam.Options) world {
	w.Helper()
	opts.Now, opts.Bus = w.Now, w.bus
	engine, err := loam.Open(w.Context(), w.url, opts)
	w.ok(err)
	w.Engine = engine
	w.Cleanup(func() {
		checkup, err := engine.Check(context.Background(), ana)
		if len(checkup.Problems) > 0 || err != nil && !errors.Is(err, memory.ErrClosed) {
			w.Errorf("the check found %v, %v", checkup.Problems, err)
		}
		w.ok(engine.Close())
	})
	return w
}

func (w world) as(who memory.Caller) world {
	w.who = who
	return w
}

func date(s string) time.Time {
	t, err := time.Parse(time.DateOnly, s)
	if err != nil {
		panic(err)
	}
	return t
}

func (w world) ok(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// refused checks an error's kind, and that its message has each of the phrases.
func (w world) refused(err, kind error, phrases ...string) {
	w.Helper()
	if !errors.Is(err, kind) {
		w.Fatalf("got error %v, want one of kind %q", err, kind)
	}
	for _, phrase := range phrases {
		if !strings.Contains(err.Error(), phrase) {
			w.Fatalf("the error %q does not say %q", err, phrase)
		}
	}
}

func (w world) equal(got, want any) {
	w.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		w.Fatalf("(-want +got):\n%s", diff)
	}
}

func errOf[T any](_ T, err error) error { return err }

func (w world) try(d loam.Draft) (loam.Remembered, error) {
	if d.Scope == "" {
		d.Scope = api
	}
	return w.Remember(w.Context(), w.who, d)
}

func (w world) store(d loam.Draft) loam.Remembered {
	w.Helper()
	stored, err := w.try(d)
	w.ok(err)
	return stored
}

// note stores facts, and returns the id of the last.
func (w world) note(texts ...string) (id string) {
	w.Helper()
	for _, text := range texts {
		id = w.store(loam.Draft{Text: text}).Memory.ID
	}
	return id
}

// chat stores a conversation whose turns are written "speaker: text".
func (w world) chat(session string, at time.Time, turns ...string) {
	w.Helper()
	w.who.Session = session
	var drafts []loam.Draft
	for _, turn := range turns {
		speaker, text, _ := strings.Cut(turn, ": ")
		drafts = append(drafts, loam.Draft{Scope: api, Kind: memory.Episode, Speaker: speaker, Text: text, At: at})
	}
	w.ok(errOf(w.RememberAll(w.Context(), w.who, drafts)))
}

func (w world) ask(q loam.Query) loam.Recalled {
	w.Helper()
	if q.Scope == "" {
		q.Scope = api
	}
	if w.embeds {
		w.embed()
	}
	w.findUpdates()
	answer, err := w.Recall(w.Context(), w.who, q)
	w.ok(err)
	return answer
}

// findUpdates makes the marks that the background job would make in its own time.
func (w world) findUpdates() {
	w.Helper()
	everyone := memory.Caller{Tenant: w.who.Tenant, User: w.who.User}
	w.ok(core.Of(w.Engine).CatchUp(w.Context(), everyone, core.CatchUp{Scope: "/", Subtree: true, Patience: time.Hour}))
}

func (w world) texts(q loam.Query) (texts []string) {
	w.Helper()
	for _, r := range w.ask(q).Results {
		texts = append(texts, r.Text)
	}
	return texts
}

func (w world) recall(query string) []string {
	w.Helper()
	return w.texts(loam.Query{Text: query})
}

// first checks the best result of a query.
func (w world) first(query, want string) {
	w.Helper()
	if got := w.recall(query); len(got) == 0 || got[0] != want {
		w.Errorf("recall %q = %q, want %q first", query, got, want)
	}
}

func textsOf(memories []memory.Memory) (texts []string) {
	for _, m := range memories {
		texts = append(texts, m.Text)
	}
	return texts
}

func (w world) list(f loam.Filter) []string {
	w.Helper()
	page, err := w.List(w.Context(), w.who, loam.Listing{Filter: f, Limit: memory.MaxResults})
	w.ok(err)
	return textsOf(page.Memories)
}

func (w world) get(id string) memory.Memory {
	w.Helper()
	m, err := w.Get(w.Context(), w.who, id)
	w.ok(err)
	return m
}

func (w world) history(id string) loam.History {
	w.Helper()
	h, err := w.History(w.Context(), w.who, id)
	w.ok(err)
	return h
}

func (w world) use(ids ...string) []memory.Memory {
	w.Helper()
	used, err := w.MarkUsed(w.Context(), w.who, ids...)
	w.ok(err)
	return used
}

func (w world) set(id string, ch loam.Changes) {
	w.Helper()
	w.ok(errOf(w.Set(w.Context(), w.who, ch, id)))
}

func (w world) load(lines ...string) loam.Imported {
	w.Helper()
	result, err := w.Import(w.Context(), w.who, strings.NewReader(strings.Join(lines, "\n")), loam.ImportOptions{Scope: api})
	w.ok(err)
	return result
}

func (w world) export(sel loam.Selection) string {
	w.Helper()
	var out strings.Builder
	w.ok(w.Export(w.Context(), w.who, &out, sel))
	return out.String()
}

func (w world) supersede(id string, rev loam.Revision) memory.Memory {
	w.Helper()
	made, err := w.Supersede(w.Context(), w.who, id, rev)
	w.ok(err)
	return made.Memory
}

func (w world) retract(id string) {
	w.Helper()
	w.ok(errOf(w.Retract(w.Context(), w.who, []string{id}, "a mistake")))
}

func (w world) retain(rules ...policy.Rule) loam.Retained {
	w.Helper()
	done, err := w.Retain(w.Context(), ana, loam.RetainOptions{Policy: policy.Retention{Rules: rules}})
	w.ok(err)
	return done
}

func (w world) erase(er loam.Erasure) loam.Erased {
	w.Helper()
	done, err := w.Erase(w.Context(), w.who, er)
	w.ok(err)
	return done
}

// events returns the names and details of the events published while do ran.
func (w world) events(do func()) (events []string) {
	sub := w.bus.Subscribe(100)
	do()
	sub.Close()
	for e := range sub.C {
		events = append(events, strings.TrimSpace(e.Name+" "+e.Detail))
	}
	return events
}
