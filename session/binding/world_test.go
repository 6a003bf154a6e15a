package binding_test

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"go.uber.org/goleak"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/client"
	"github.com/loam-memory/loam/conversation"
	"github.com/loam-memory/loam/internal/serve/server"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/session"
	"github.com/loam-memory/loam/session/binding"
	_ "github.com/loam-memory/loam/store/sqlite"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var ana = memory.Caller{Tenant: "acme", User: "ana", Agent: "concierge", Session: "s1"}

// A world is a store, and a way to bind to it.
type world struct {
	*testing.T
	engine *loam.Engine
	bind   func(binding.Options) (*binding.Binding, error)
}

func local(t *testing.T, engine *loam.Engine) world {
	t.Cleanup(func() { engine.Close() })
	return world{t, engine, func(opts binding.Options) (*binding.Binding, error) { return binding.Local(engine, opts) }}
}

// bothWays runs a test over an engine, and over a server on its store.
func bothWays(t *testing.T, test func(world)) {
	t.Parallel()
	for _, way := range []string{"local", "remote"} {
		t.Run(way, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "loam.db")
			w := local(t, must(loam.Open(t.Context(), path, loam.Options{})))
			if way == "remote" {
				node := must(server.Listen(t.Context(), server.Config{
					Store: path, Addr: "127.0.0.1:0", Local: memory.Caller{Tenant: "acme"}, Summariser: conversation.Extractive{}, Engine: loam.Options{Logger: slog.New(slog.DiscardHandler)},
				}))
				ctx, stop := context.WithCancel(context.Background())
				done := make(chan error)
				go func() { done <- node.Serve(ctx) }()
				c := must(client.New(node.URL(), client.Options{}))
				t.Cleanup(func() { stop(); w.ok(c.Close(), <-done) })
				w.bind = func(opts binding.Options) (*binding.Binding, error) { return binding.Remote(c, opts) }
			}
			test(w)
		})
	}
}

// A run is one life of an agent.
type run struct {
	*session.Agent
	*session.Session
	binding *binding.Binding
}

func (w world) start(spec string, opts binding.Options) run {
	if opts.Caller == (memory.Caller{}) {
		opts.Caller = ana
	}
	r := run{Agent: new(session.Agent), binding: must(w.bind(opts))}
	r.Session = must(session.Apply(w.Context(), r.Agent, must(session.Load(strings.NewReader(spec))), r.binding))
	w.Cleanup(func() { _ = r.Close(context.Background()) })
	return r
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func errOf[T any](_ T, err error) error { return err }

func (w world) equal(got, want any) {
	w.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		w.Fatalf("(-want +got):\n%s", diff)
	}
}

func (w world) ok(errs ...error) {
	w.Helper()
	if err := errors.Join(errs...); err != nil {
		w.Fatal(err)
	}
}

func (w world) refused(err, kind error, phrase string) {
	w.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), phrase) {
		w.Fatalf("got error %v, want one of kind %q that says %q", err, kind, phrase)
	}
}

func (w world) store(who memory.Caller, d loam.Draft) string {
	return must(w.engine.Remember(w.Context(), who, d)).Memory.ID
}

// list returns ana's memories of a kind, newest first.
func (w world) list(kind memory.Kind) []memory.Memory {
	f := loam.Filter{Scope: "/", Subtree: true, All: true, Kinds: []memory.Kind{kind}}
	return must(w.engine.List(w.Context(), ana, loam.Listing{Filter: f, Limit: 1000})).Memories
}

func (w world) facts() (texts []string) {
	for _, m := range w.list(memory.Fact) {
		texts = append(texts, m.Text)
	}
	return texts
}

type args = map[string]any

func with(a args) session.Call { return session.Call{Arguments: must(json.Marshal(a))} }

func names(tools []session.Tool) string {
	var all []string
	for _, t := range tools {
		all = append(all, t.Name)
	}
	return strings.Join(all, " ")
}
