package cli

import (
	"context"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/client"
	"github.com/loam-memory/loam/conversation"
	"github.com/loam-memory/loam/embedding"
	"github.com/loam-memory/loam/internal/serve/api"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/promote"
	"github.com/loam-memory/loam/session/binding"
)

// An engine is a store that this process has opened, or a server. Commands use both in the same way.
type engine interface {
	api.Engine
	features
}

// A checkoutEngine is an engine as it is used from a checkout.
type checkoutEngine struct {
	api.Engine
	features
}

// features are what is built on an engine, which a store and a server provide in different ways.
type features interface {
	// Lint makes a pass of promotion. A server refuses any option but DryRun.
	Lint(context.Context, memory.Caller, promote.Options) (promote.Report, error)
	// OpenConversations returns the conversations, kept as the window says.
	OpenConversations(conversation.Window) (conversations, error)
	// Bind returns a binding through which an agent's spec uses the engine.
	Bind(binding.Options) (*binding.Binding, error)
}

// conversations is an engine's conversations. Close them before the engine.
type conversations interface {
	api.Conversations
	// Flush finishes the summarising that this process is responsible for.
	Flush(context.Context, memory.Caller) (conversation.Status, error)
	Close() error
}

// A localEngine is a store that this process has opened.
type localEngine struct {
	*loam.Engine
	settings *settings
	embedder embedding.Embedder // nil if there is none
	created  bool               // opening the store created its file
}

func (e *localEngine) Lint(ctx context.Context, caller memory.Caller, opts promote.Options) (promote.Report, error) {
	return promote.Lint(ctx, e.Engine, caller, opts)
}

func (e *localEngine) OpenConversations(window conversation.Window) (conversations, error) {
	summariser, err := e.settings.newSummariser()
	if err != nil {
		return nil, err
	}
	return conversation.New(e.Engine, conversation.Options{Window: window, Summariser: summariser})
}

func (e *localEngine) Bind(opts binding.Options) (*binding.Binding, error) {
	return binding.Local(e.Engine, opts)
}

// A remoteEngine is a server.
type remoteEngine struct{ *client.Client }

func (e remoteEngine) OpenConversations(window conversation.Window) (conversations, error) {
	return remoteConversations{e.Conversations(window)}, nil
}

func (e remoteEngine) Bind(opts binding.Options) (*binding.Binding, error) {
	return binding.Remote(e.Client, opts)
}

// remoteConversations are summarised by the server, so this process has nothing to finish or to close.
type remoteConversations struct{ *client.Conversations }

func (remoteConversations) Flush(context.Context, memory.Caller) (conversation.Status, error) {
	return conversation.Status{Health: conversation.Healthy}, nil
}

func (remoteConversations) Close() error { return nil }
