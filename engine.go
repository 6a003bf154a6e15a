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
	"context"
	"log/slog"
	"time"

	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/embedding"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/erasure"
	"github.com/loam-memory/loam/internal/learn"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// Options configure an engine. The zero value works.
type Options struct {
	// Embedder adds recall by meaning to recall by words. No write waits for it:
	// memories are embedded afterwards, and found by their words meanwhile. Closing the
	// engine does not close it.
	Embedder embedding.Embedder
	// EmbedOnDemand leaves embedding and the other jobs to [Engine.Embed] and [Engine.Upkeep],
	// which suits a short-lived process. By default they go on in the background, for each
	// tenant that the engine has been called for.
	EmbedOnDemand bool
	// Reranker is for queries that ask for it.
	Reranker embedding.Reranker
	// LanguageModel, if set, is asked in the background about each pair of facts of which one may
	// replace the other, private ones included. Its verdict then stands in place of the rules' guess.
	// It also reads the episodes that are to be learned from: see [Draft.Learn].
	LanguageModel chat.Model
	// ApplyVerdicts has a fact superseded, without review, when LanguageModel finds that a fact of the
	// same scope and owner replaces or repeats it. The audit trail names the model, and
	// [Engine.Restore] undoes it.
	ApplyVerdicts bool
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
	// Now is the clock, which background jobs read too. The default is [time.Now].
	Now func() time.Time
}

// An Engine applies Loam's rules to a store. It is safe for concurrent use.
type Engine struct {
	bridge
	kernel   *core.Kernel
	reranker embedding.Reranker
}

// bridge is embedded under this name so that it adds nothing to the public API.
type bridge = core.Bridge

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
	k := core.New(s, core.Config{
		Embedder:    opts.Embedder,
		OnDemand:    opts.EmbedOnDemand,
		CacheDir:    opts.CacheDir,
		IndexMemory: opts.IndexMemory,
		KeepSecrets: opts.KeepSecrets,
		CountTokens: opts.CountTokens,
		Bus:         opts.Bus,
		Logger:      opts.Logger,
		Clock:       opts.Now,
	})
	k.AddJob(learn.Job(k, opts.LanguageModel)) // first, since the others work on the facts that it makes
	if opts.Embedder != nil {
		k.AddJob(embeddingJob(k))
	}
	addUpdateJobs(k, opts)
	k.AddJob(erasure.ScrubJob(k))
	return &Engine{bridge: core.NewBridge(k), kernel: k, reranker: opts.Reranker}
}

// Close waits for the operations under way, and closes the store. Later ones
// return [memory.ErrClosed]. It may be called twice.
func (e *Engine) Close() error { return e.kernel.Close() }

// only returns the one result of an operation that succeeded.
func only[T any](results []T, err error) (T, error) {
	if err != nil {
		var zero T
		return zero, err
	}
	return results[0], nil
}
