package cli

import (
	"context"
	"errors"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/client"
	"github.com/loam-memory/loam/internal/coding/anchor"
	"github.com/loam-memory/loam/internal/coding/workspace"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/learn"
	"github.com/loam-memory/loam/internal/replica/team"
	"github.com/loam-memory/loam/memory"
)

// A connection is an open engine, with what a command needs in order to call it.
type connection struct {
	engine   engine
	caller   memory.Caller
	settings *settings
	// workspace is where operations go when they name no scope. It is set by connectInWorkspace.
	workspace workspace.Workspace
	// checkout is the one that engine is used from, or nil. It is set by useCheckout.
	checkout *anchor.Checkout
	// local is the same engine if it is a store, and nil if it is a server.
	local *localEngine
	// peer is the server that the store is synced with in the background, or nil.
	peer *team.Peer
}

// An embedMode says when a store embeds the memories that lack a vector.
type embedMode int

const (
	embedOnDemand     embedMode = iota // for a short-lived command, which embeds its own writes as it exits
	embedInBackground                  // for a command that keeps running
)

// connect returns a connection to the server if one is set, and otherwise to the store.
func connect(ctx context.Context, term *terminal, s *settings) (*connection, error) {
	if s.Server != "" {
		return connectToServer(s)
	}
	return connectToStore(ctx, term, s, embedOnDemand)
}

// connectInWorkspace is connect for work in the scope of the folder dir.
func connectInWorkspace(ctx context.Context, term *terminal, s *settings, dir string) (*connection, error) {
	found, err := findWorkspace(ctx, s, dir)
	if err != nil {
		return nil, err
	}
	conn, err := connect(ctx, term, s)
	if err != nil {
		return nil, err
	}
	conn.workspace = found
	err = settleScope(ctx, term, &conn.workspace, conn.scopeEvidence())
	isOffline := s.worksOffline && (errors.Is(err, memory.ErrUnavailable) || errors.Is(err, context.DeadlineExceeded))
	if err != nil && !isOffline {
		return nil, errors.Join(err, conn.engine.Close())
	}
	conn.useCheckout(dir, func() string { return conn.workspace.Scope })
	return conn, nil
}

// useCheckout has facts anchored to the code around dir and checked against it, if that is in a checkout.
func (c *connection) useCheckout(dir string, scope func() string) {
	c.checkout = anchor.Open(dir, c.settings.cacheDir(), scope)
	c.engine = checkoutEngine{Engine: anchor.In(c.checkout, c.engine), features: c.engine}
}

func connectToServer(s *settings) (*connection, error) {
	opts := s.client
	opts.APIKey = s.APIKey
	c, err := client.New(s.Server, opts)
	if err != nil {
		return nil, err
	}
	return &connection{engine: remoteEngine{c}, caller: s.caller(), settings: s}, nil
}

// connectToStore opens the store, even if a server is set.
func connectToStore(ctx context.Context, term *terminal, s *settings, mode embedMode) (*connection, error) {
	created := storeIsMissing(s)
	opts, err := engineOptions(term, s, mode)
	if err != nil {
		return nil, err
	}
	opened, err := loam.Open(ctx, s.Store, opts)
	if err != nil {
		return nil, err
	}
	core.Of(opened).CheckCode = anchor.CheckAt
	store := &localEngine{Engine: opened, settings: s, embedder: opts.Embedder, created: created}
	conn := &connection{engine: store, local: store, caller: s.caller(), settings: s}
	if err := addSyncJob(conn); err != nil {
		return nil, errors.Join(err, store.Close())
	}
	return conn, nil
}

func engineOptions(term *terminal, s *settings, mode embedMode) (loam.Options, error) {
	embedder, err := s.newEmbedder()
	if err != nil {
		return loam.Options{}, err
	}
	opts := loam.Options{
		KeepSecrets:   s.KeepSecrets,
		Logger:        term.logger(s.logLevel),
		Embedder:      embedder,
		EmbedOnDemand: mode == embedOnDemand,
		Reranker:      s.newReranker(),
		LanguageModel: s.newLanguageModel(),
		ApplyVerdicts: s.appliesVerdicts(),
	}
	if s.Store != "inmem:" {
		opts.CacheDir = s.cacheDir()
	}
	return opts, nil
}

// close learns from what the command wrote, embeds it if the model runs in this process, looks for the facts
// that it replaces, and closes the engine. To leave that work to the backlog, close the engine itself.
func (c *connection) close(ctx context.Context, term *terminal) error {
	c.catchUp(ctx, core.CatchUp{Job: learn.JobName, Patience: 3 * time.Second, Persist: true})
	if c.localModel() != nil {
		embedOwnWrites(ctx, term, c)
	}
	c.catchUp(ctx, core.CatchUp{Patience: time.Second})
	return c.engine.Close()
}

// catchUp does some of the work that a server would do in the background. Whatever it cannot do, as on
// a store that is busy or read-only, stays in the backlog, which doctor reports.
func (c *connection) catchUp(ctx context.Context, up core.CatchUp) {
	if c.isRemote() || !core.Of(c.local.Engine).OnDemand {
		return
	}
	const lastBatch = 500 * time.Millisecond
	ctx, cancel := context.WithTimeout(ctx, up.Patience+lastBatch)
	defer cancel()
	_ = core.Of(c.local.Engine).CatchUp(ctx, c.caller, up)
}

func (c *connection) catchUpToRead(ctx context.Context, scope string, subtree bool) {
	c.catchUp(ctx, core.CatchUp{Scope: scope, Subtree: subtree, Patience: beforeRead})
}

// beforeRead is how long a read may spend catching up. It is enough for a few hundred facts.
const beforeRead = 200 * time.Millisecond

func (c *connection) isRemote() bool { return c.local == nil }

func (c *connection) createdStore() bool { return c.local != nil && c.local.created }

// hasEmbedder reports whether this process embeds. It does not when it uses a server.
func (c *connection) hasEmbedder() bool { return c.local != nil && c.local.embedder != nil }

// localModel returns the embedder if it is a model that runs in this process, and otherwise nil.
func (c *connection) localModel() *lazyModel {
	if c.local == nil {
		return nil
	}
	model, _ := c.local.embedder.(*lazyModel)
	return model
}

// findWorkspace returns the workspace of the scope that was set, or else that of dir.
func findWorkspace(ctx context.Context, s *settings, dir string) (workspace.Workspace, error) {
	if s.scope != "" {
		return workspace.Workspace{Home: core.HomeIn(s.scope)}, nil
	}
	found, err := workspace.Find(ctx, dir)
	if s.Server != "" {
		found.Home = found.ThroughServer()
	}
	return found, err
}

// pinScope saves the workspace's scope in its repository. Call it after a write to that scope.
func pinScope(ctx context.Context, term *terminal, w *workspace.Workspace) {
	if note := w.Pin(ctx); note != "" {
		term.notef("%s", note)
	}
}
