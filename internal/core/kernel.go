// Package core is the kernel of an engine: it checks the caller, decides where a write goes,
// and runs transactions in which Loam's rules hold.
//
// An operation starts with [Kernel.Begin], which gives a [Call]. The call reads with [Call.View]
// or [Call.Search], and writes with [Call.Write], which hands a [Tx] to the code that plans the change.
//
// Package loam is the public face of the kernel. Packages conversation and promote reach it through [Of].
package core

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/loam-memory/loam/embedding"
	"github.com/loam-memory/loam/internal/job"
	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/internal/search/meaning"
	"github.com/loam-memory/loam/internal/search/tokens"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

const defaultIndexMemory = 512 << 20

// Config is the part of loam.Options that the kernel needs. The zero value works.
type Config struct {
	Embedder    embedding.Embedder
	CacheDir    string
	IndexMemory int64
	KeepSecrets bool
	CountTokens func(string) int
	Bus         *memory.Bus
	Logger      *slog.Logger
	Clock       func() time.Time
	// OnDemand leaves each tenant's jobs to be run by a call, and not in the background.
	OnDemand bool
}

// A Kernel is a store, its caches and its jobs. It is safe for concurrent use.
type Kernel struct {
	Config
	Store   store.Store
	Indexes *index.Cache
	Meaning *meaning.Service // nil without an embedder
	Health  *job.Health

	reads     *skippingStore // the same store, for taking snapshots
	jobs      jobs
	notedHeld sync.Once

	mu      sync.Mutex
	closed  bool
	running sync.WaitGroup

	// CheckCode marks the facts that are stale at a commit of the repository in dir. The loam command sets it,
	// for lint. If it is nil, no fact is stale.
	CheckCode func(ctx context.Context, dir, commit, scope string, facts ...*memory.Memory)
}

// New returns a kernel on s, which closing the kernel closes.
func New(s store.Store, cfg Config) *Kernel {
	cfg.Logger = cmp.Or(cfg.Logger, slog.New(slog.DiscardHandler))
	if cfg.Clock == nil {
		cfg.Clock = time.Now
	}
	if cfg.CountTokens == nil {
		cfg.CountTokens = tokens.Estimate
	}
	k := &Kernel{Config: cfg, Store: s, reads: &skippingStore{Store: s, met: map[damageSite]bool{}}}
	k.Health = &job.Health{Store: s, Now: k.Now}
	k.Indexes = index.NewCache(k.reads, cfg.CacheDir, cmp.Or(cfg.IndexMemory, defaultIndexMemory), cfg.Logger)
	if cfg.Embedder != nil {
		k.Meaning = meaning.New(k.reads, cfg.Embedder, cfg.Logger, cfg.Clock)
	}
	k.startJobs()
	return k
}

// Close stops the jobs, waits for the operations under way, and closes the store. It may be called twice.
func (k *Kernel) Close() error {
	k.mu.Lock()
	wasClosed := k.closed
	k.closed = true
	k.mu.Unlock()
	if wasClosed {
		return nil
	}
	k.stopJobs()
	k.running.Wait()
	k.Indexes.Close()
	return k.Store.Close()
}

// Enter counts an operation as running until leave is called. It fails if the kernel is closed.
func (k *Kernel) Enter(operation string) (leave func(), err error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.closed {
		return nil, memory.Errorf(memory.ErrClosed, "cannot %s: the engine is closed", operation)
	}
	k.running.Add(1)
	return k.running.Done, nil
}

// Now returns the time as it is stored.
func (k *Kernel) Now() time.Time { return storedTime(k.Clock()) }

func storedTime(t time.Time) time.Time { return t.UTC().Truncate(time.Microsecond) }

// PublishFor fills in an event's time, tenant and actor, and publishes it.
func (k *Kernel) PublishFor(caller memory.Caller, e memory.Event) {
	e.Time = k.Now()
	e.Tenant = caller.Tenant
	e.Actor = caller.Actor()
	k.Bus.Publish(e)
}

// A Bridge lets other packages reach the kernel of a loam.Engine, which embeds one.
//
// The signatures of conversation.New and promote.Lint take a *loam.Engine and cannot change, and an
// exported accessor would make the kernel part of the public API. An unexported method does neither.
type Bridge struct{ k *Kernel }

// NewBridge returns a bridge to k.
func NewBridge(k *Kernel) Bridge { return Bridge{k} }

func (b Bridge) kernel() *Kernel { return b.k }

// Of returns the kernel of a *loam.Engine.
func Of(engine interface{ kernel() *Kernel }) *Kernel { return engine.kernel() }
