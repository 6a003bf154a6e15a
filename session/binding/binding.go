// Package binding is Loam's [session.Binding], over an engine in the process or a server.
//
// Make one for each session, with [Local] or [Remote], and give it to [session.Apply]. It adds
// Loam's tools to the host, keeps the turns as a conversation, and fills the slots. Turns and
// notes are written in the background, so close the host, which waits for them and returns
// any that failed.
package binding

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/client"
	"github.com/loam-memory/loam/conversation"
	"github.com/loam-memory/loam/internal/gate"
	"github.com/loam-memory/loam/internal/llm"
	"github.com/loam-memory/loam/internal/serve/api"
	"github.com/loam-memory/loam/internal/serve/tools"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/session"
)

// Options configure a binding.
type Options struct {
	// Caller must have a session. It needs a user to write privately and to keep its
	// conversation, even with a server whose key names one.
	Caller memory.Caller
	// Scope is for a spec that names none.
	Scope string
	// Summariser is for a local engine; the default is [conversation.Extractive].
	Summariser conversation.Summariser
	// Extractor, if it has a URL, turns what the user says into keyed facts.
	Extractor Extractor
	// Bus receives a [memory.EventWriteFailed] for each background write that fails.
	Bus *memory.Bus
	// Queue is how many writes may wait before the next is held up; the default is 64.
	Queue int
}

// A Binding is a [session.TaskBinding]. It is safe for concurrent use. It must be sealed after use,
// which closing its host does. Sealing leaves the engine or client open.
type Binding struct {
	opts          Options
	engine        api.Engine
	conversations func(conversation.Window) (api.Conversations, error)
	local         *conversation.Memory // nil with a server
	extractor     *llm.Client

	root     atomic.Pointer[root]
	teardown sync.Once

	writing             gate.Gate
	writes, extractions queue
	sealing             sync.Once
	sealed              chan struct{}

	mu       sync.Mutex
	failures []error
	failure  error            // the failures joined into one, set when the binding is sealed
	used     map[string]bool  // the memories whose use has been reported
	talked   map[string]*view // the views that have stored a turn, by the session of their conversation
}

var _ session.TaskBinding = (*Binding)(nil)

// Local returns a binding to an engine.
func Local(engine *loam.Engine, opts Options) (*Binding, error) {
	b, err := newBinding(engine, opts)
	if err != nil {
		return nil, err
	}
	if opts.Summariser == nil {
		opts.Summariser = conversation.Extractive{}
	}
	b.local, err = conversation.New(engine, conversation.Options{Summariser: opts.Summariser})
	b.conversations = func(w conversation.Window) (api.Conversations, error) { return b.local.With(w) }
	return b, err
}

// Remote returns a binding to a server.
func Remote(c *client.Client, opts Options) (*Binding, error) {
	b, err := newBinding(c, opts)
	if err == nil {
		b.conversations = func(w conversation.Window) (api.Conversations, error) { return c.Conversations(w), nil }
	}
	return b, err
}

func newBinding(engine api.Engine, opts Options) (b *Binding, err error) {
	if strings.TrimSpace(opts.Caller.Session) == "" {
		return nil, memory.Errorf(memory.ErrIdentityRequired, "a binding needs a session")
	}
	opts.Caller.RequestID = ""
	b = &Binding{opts: opts, engine: engine, sealed: make(chan struct{}), used: map[string]bool{}, talked: map[string]*view{}}
	size := max(1, cmp.Or(opts.Queue, 64))
	b.writes.room = make(chan struct{}, size)
	b.extractions.room = make(chan struct{}, size)
	if x := opts.Extractor; x.URL != "" && opts.Caller.User == "" {
		err = memory.Errorf(memory.ErrIdentityRequired, "an extractor needs a user, to own the facts")
	} else if x.URL != "" {
		b.extractor, err = llm.New(x.URL, llm.Options{Model: x.Model, APIKey: x.APIKey})
	}
	return b, err
}

// The root is the view of the host's own conversation.
type root struct {
	*view
	state      *session.State
	projecting sync.Mutex // keeps older slot values from overwriting newer ones
}

func (r *root) refresh(ctx context.Context) error {
	r.projecting.Lock()
	defer r.projecting.Unlock()
	p, err := r.project(ctx)
	if err == nil {
		r.state.Project(p)
	}
	return err
}

// Install implements [session.Binding].
func (b *Binding) Install(ctx context.Context, host session.Host, spec *session.Spec) error {
	v, err := b.newView("", spec.Memory)
	if err != nil {
		return err
	}
	r := &root{view: v, state: host.State()}
	if !b.root.CompareAndSwap(nil, r) {
		return memory.Errorf(memory.ErrConflict, "the binding is installed already; make one for each session")
	}
	b.teardown.Do(func() { host.OnClose(b.Seal) })
	for _, t := range tools.All() {
		err = cmp.Or(err, host.AddTool(adapt(t, func(ctx context.Context, c session.Call) (any, error) {
			result, err := v.call(ctx, t, c)
			if err == nil && !t.ReadOnly {
				_ = r.refresh(ctx) // the write succeeded; if the refresh keeps failing, the next turn reports it
			}
			return result, err
		})))
	}
	host.Instruct(tools.Instructions)
	host.BeforeTurn(func(ctx context.Context, input string) ([]chat.Message, error) {
		if err := b.Refresh(ctx); err != nil {
			return nil, err
		}
		return v.past(ctx, input)
	})
	host.AfterTurn(func(ctx context.Context, t chat.Turn) error {
		t.Messages = cloneMessages(t.Messages)
		return b.writeLater(ctx, "a turn", func(ctx context.Context) error { return v.ingest(ctx, t) })
	})
	return cmp.Or(err, r.refresh(ctx))
}

var errNotInstalled = memory.Errorf(memory.ErrInvalid, "the binding is not installed; apply a spec that has a memory section")

// Refresh waits for the writes accepted so far, and fills the host's slots again. Each turn starts with it.
func (b *Binding) Refresh(ctx context.Context) error {
	r := b.root.Load()
	if r == nil {
		return errNotInstalled
	}
	if err := b.writes.wait(ctx); err != nil {
		return err
	}
	return r.refresh(ctx)
}

// Remember implements [session.Binding].
func (b *Binding) Remember(ctx context.Context, n session.Note) error {
	r := b.root.Load()
	if r == nil {
		return errNotInstalled
	}
	return b.writeLater(ctx, nameOf(n), func(ctx context.Context) error {
		err := r.remember(ctx, n)
		if err == nil && n.Key != "" {
			_ = r.refresh(ctx) // the write succeeded; if the refresh keeps failing, the next turn reports it
		}
		return err
	})
}

func nameOf(n session.Note) string { return strings.TrimSpace("the note " + n.ID) }
