package conversation_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"go.uber.org/goleak"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/conversation"
	"github.com/loam-memory/loam/internal/testkit/pgtest"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
	_ "github.com/loam-memory/loam/store/inmem"
	_ "github.com/loam-memory/loam/store/postgres"
	_ "github.com/loam-memory/loam/store/sqlite"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(pgtest.Main{M: m}) }

var ana = memory.Caller{Tenant: "acme", User: "ana", Session: "trip", Agent: "planner"}

// A world is one process's view of a store, on a clock that moves only when told to.
type world struct {
	*testing.T
	*conversation.Memory
	*rig
	engine *loam.Engine
	who    memory.Caller
}

// A rig is what outlives a process: the store, the clock, the bus, and a summariser
// that echoes unless it is down.
type rig struct {
	store  store.Store
	bus    *memory.Bus
	events *memory.Subscription

	mu     sync.Mutex
	now    time.Time
	down   bool
	during func() // called once, in the middle of the next summary
	folded []string
}

func (r *rig) set(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
}

func (r *rig) clock() (now time.Time) {
	r.set(func() { now = r.now })
	return now
}

func (r *rig) Summarise(ctx context.Context, request conversation.SummaryRequest) (string, error) {
	var down bool
	var during func()
	r.set(func() {
		down, during, r.during = r.down, r.during, nil
		for i := 0; i < len(request.Turns) && !down; i++ {
			r.folded = append(r.folded, request.Turns[i].Messages[0].Content)
		}
	})
	if during != nil {
		during()
	}
	if down {
		return "", errors.New("down")
	}
	return conversation.Echo{}.Summarise(ctx, request)
}

type unclosed struct{ store.Store }

func (unclosed) Close() error { return nil }

func drivers(t *testing.T) map[string]func(*testing.T) string {
	t.Parallel()
	return map[string]func(*testing.T) string{
		"inmem":    func(*testing.T) string { return "inmem:" },
		"sqlite":   func(t *testing.T) string { return filepath.Join(t.TempDir(), "loam.db") },
		"postgres": pgtest.URL,
	}
}

func onEachDriver(t *testing.T, test func(world)) {
	for name, url := range drivers(t) {
		t.Run(name, func(t *testing.T) { test(newWorld(t, url(t))) })
	}
}

func newWorld(t *testing.T, url string) world {
	r := &rig{store: must(store.Open(t.Context(), url)), bus: new(memory.Bus), now: time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)}
	r.events = r.bus.Subscribe(100_000)
	w := world{T: t, rig: r, who: ana}
	t.Cleanup(func() {
		engine := loam.New(r.store, loam.Options{})
		w.equal(must(engine.Check(context.Background(), ana)).Problems, []loam.Finding{})
		w.ok(engine.Close())
	})
	return w.another()
}

// another starts another process.
func (w world) another() world {
	w.engine = loam.New(unclosed{w.store}, loam.Options{Bus: w.bus, Now: w.clock})
	w.Memory = must(conversation.New(w.engine, conversation.Options{Window: conversation.Window{Scope: "chat"}, Summariser: w.rig}))
	w.Cleanup(w.stop)
	return w
}

func (w world) stop() { w.ok(errors.Join(w.Close(), w.engine.Close())) }

func (w world) with(window conversation.Window) world {
	w.Memory = must(w.With(window))
	return w
}

func (w world) truncating(budget int) world {
	return w.with(conversation.Window{Strategy: conversation.Truncation, Budget: budget})
}

func (w world) as(who memory.Caller) world {
	w.who = who
	return w
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func errOf[T any](_ T, err error) error { return err }

func (w world) ctx() context.Context { return w.T.Context() }

func (w world) ok(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w world) refused(err, kind error, phrase string) {
	w.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), phrase) {
		w.Fatalf("got error %v, want one of kind %q that says %q", err, kind, phrase)
	}
}

func (w world) equal(got, want any) {
	w.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		w.Fatalf("(-want +got):\n%s", diff)
	}
}

func (w world) add(messages ...chat.Message) conversation.Added {
	return must(w.Add(w.ctx(), w.who, chat.Turn{Messages: messages}))
}

func user(text string) chat.Message {
	return chat.Message{Role: chat.User, Content: text}
}

// talk adds the turns q<first>, a<first> up to q<last>, a<last>, and lets the summary follow each.
func (w world) talk(first, last int) {
	for n := first; n <= last; n++ {
		must(w.Add(w.ctx(), w.who, chat.Exchange(fmt.Sprint("q", n), fmt.Sprint("a", n))))
		w.after(0)
	}
}

// after moves the clock on, and does what has become due.
func (w world) after(d time.Duration) conversation.Status {
	w.set(func() { w.now = w.now.Add(d) })
	return must(w.Flush(w.ctx(), w.who))
}

func (w world) context(query string) conversation.Context {
	return must(w.Context(w.ctx(), w.who, query))
}

// window returns the contents of the context, but for its system messages.
func (w world) window() string {
	var contents []string
	for _, m := range w.context("").Messages {
		if m.Role != chat.System {
			contents = append(contents, m.Content)
		}
	}
	return strings.Join(contents, " ")
}

// summary returns an echoed summary without its speakers.
func (w world) summary() string {
	return strings.NewReplacer("user: ", "", "assistant: ", "", "\n", " ").Replace(w.context("").Summary)
}

func (w world) recall(query string, all bool) (texts []string) {
	for _, r := range must(w.engine.Recall(w.ctx(), w.who, loam.Query{Text: query, Filter: loam.Filter{Scope: "chat", All: all}})).Results {
		texts = append(texts, r.Text)
	}
	return texts
}

// published returns the events of a name since it was last called.
func (w world) published(name string) (events []memory.Event) {
	for len(w.events.C) > 0 {
		if e := <-w.events.C; e.Name == name {
			events = append(events, e)
		}
	}
	return events
}

func (w world) transitions() (all []string) {
	for _, e := range w.published(memory.EventHealthChanged) {
		all = append(all, e.From+" > "+e.To+": "+e.Detail)
	}
	return all
}
