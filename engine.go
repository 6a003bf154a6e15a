// Package loam is memory for AI agents that stays true.
//
// An [Engine] stores what agents learn, finds it again from plain questions, and
// keeps a trail of every change. It needs no model, key or server. Open one on a
// store, whose driver you import for its side effect:
//
//	import _ "github.com/loam-memory/loam/store/sqlite"
//
//	engine, err := loam.Open(ctx, "loam.db", loam.Options{})
//
// Every operation takes a [memory.Caller], and is checked against it. Errors are
// of the kinds in package memory. Any number of engines, in any number of
// processes, may share a store, and each sees the others' writes at once.
package loam

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/loam-memory/loam/embedding"
	"github.com/loam-memory/loam/internal/index"
	"github.com/loam-memory/loam/internal/meaning"
	"github.com/loam-memory/loam/internal/tokens"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// Options configure an engine. The zero value works.
type Options struct {
	// Embedder adds recall by meaning to recall by words. No write waits for it:
	// memories are embedded afterwards, and found by their words meanwhile. Closing the
	// engine does not close it.
	Embedder embedding.Embedder
	// EmbedOnDemand leaves the embedding of memories to [Engine.Embed], which suits a
	// short-lived process. By default it goes on in the background, for each tenant
	// that the engine has been called for.
	EmbedOnDemand bool
	// Reranker is for queries that ask for it.
	Reranker embedding.Reranker
	// CacheDir is where the indexes of large scopes are kept between runs. Without
	// one, each process indexes a scope again when it first reads it, which takes
	// about a second for 100,000 memories. The folder can be deleted at any time.
	CacheDir string
	// IndexMemory caps the bytes of index held in the process; the default is
	// 512 MiB. Past it, the scopes read longest ago are dropped, and cost a reload.
	IndexMemory int64
	// KeepSecrets turns off the masking of credentials in what is stored.
	KeepSecrets bool
	// CountTokens measures text against a budget. The default is a fast estimate
	// that leans high; a model's own tokenizer fills budgets more tightly.
	CountTokens func(string) int
	// Bus receives an event after each commit. By default there is none.
	Bus *memory.Bus
	// Logger hears of trouble that fails no operation, never of a memory's text.
	// By default nothing is logged.
	Logger *slog.Logger
	// Now is the clock. The default is [time.Now].
	Now func() time.Time
}

// An Engine applies Loam's rules to a store. It is safe for concurrent use.
type Engine struct {
	store   store.Store
	reads   *skippingStore // the same store, for taking snapshots
	indexes *index.Cache
	meaning *meaning.Service // nil without an embedder
	opts    Options

	notedHeld sync.Once

	mu      sync.Mutex
	closed  bool
	running sync.WaitGroup
	stop    func() // ends the work in the background
}

// Open returns an engine on the store at url: see [store.Open].
func Open(ctx context.Context, url string, opts Options) (*Engine, error) {
	s, err := store.Open(ctx, url)
	if err != nil {
		return nil, err
	}
	return New(s, opts), nil
}

// New returns an engine on s, which closing the engine closes.
func New(s store.Store, opts Options) *Engine {
	opts.Logger = cmp.Or(opts.Logger, slog.New(slog.DiscardHandler))
	if opts.Now == nil {
		opts.Now = time.Now
	}
	if opts.CountTokens == nil {
		opts.CountTokens = tokens.Estimate
	}
	background, stop := context.WithCancel(context.Background())
	e := &Engine{store: s, reads: &skippingStore{Store: s, met: map[damageSite]bool{}}, opts: opts, stop: stop}
	e.indexes = index.NewCache(e.reads, opts.CacheDir, cmp.Or(opts.IndexMemory, 512<<20), opts.Logger)
	if opts.Embedder != nil {
		if e.meaning = meaning.New(e.reads, opts.Embedder, opts.Logger, opts.Now); !opts.EmbedOnDemand {
			e.running.Go(func() { e.meaning.Run(background) })
		}
	}
	return e
}

// Close waits for the operations under way, and closes the store. Later ones
// return [memory.ErrClosed]. It may be called twice.
func (e *Engine) Close() error {
	e.mu.Lock()
	again := e.closed
	e.closed = true
	e.mu.Unlock()
	if again {
		return nil
	}
	e.stop()
	e.running.Wait()
	e.indexes.Close()
	return e.store.Close()
}

// A call is one operation by a caller that has been checked.
type call struct {
	*Engine
	memory.Caller
	ctx    context.Context
	damage damageLog
}

// begin admits an operation that needs a role. The call must be ended.
func (e *Engine) begin(ctx context.Context, caller memory.Caller, operation string, needs memory.Role) (*call, error) {
	c := &call{Engine: e, Caller: caller, ctx: ctx}
	if err := c.admit(operation, needs); err != nil {
		return nil, err
	}
	if e.meaning != nil {
		e.meaning.Watch(c.Tenant)
	}
	return c, e.enter(operation)
}

// enter counts an operation as running, unless the engine is closed.
func (e *Engine) enter(operation string) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.closed {
		return memory.Errorf(memory.ErrClosed, "cannot %s: the engine is closed", operation)
	}
	e.running.Add(1)
	return nil
}

func (c *call) end() { c.running.Done() }

func (c *call) view(read func(store.Snapshot) error) error {
	return c.reads.View(c.ctx, c.Tenant, func(snap store.Snapshot) error {
		if err := read(snap); err != nil {
			return err
		}
		return c.noteDamage(snap)
	})
}

func (e *Engine) now() time.Time { return stamp(e.opts.Now()) }

// stamp returns t as it is stored.
func stamp(t time.Time) time.Time { return t.UTC().Truncate(time.Microsecond) }

func (c *call) publish(name, detail string, ids ...string) {
	c.opts.Bus.Publish(memory.Event{Name: name, Time: c.now(), Tenant: c.Tenant, Actor: c.Actor(), IDs: ids, Detail: detail})
}
