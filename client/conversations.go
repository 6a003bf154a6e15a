package client

import (
	"context"

	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/conversation"
	"github.com/loam-memory/loam/internal/serve/api"
	"github.com/loam-memory/loam/memory"
)

// Conversations is a [conversation.Memory] on the server, which does the summarising.
type Conversations struct {
	client *Client
	window conversation.Window
}

var _ api.Conversations = (*Conversations)(nil)

// Conversations returns the server's conversations, kept as w says. It makes no request.
func (c *Client) Conversations(w conversation.Window) *Conversations { return &Conversations{c, w} }

func callConversation[T any](ctx context.Context, c *Conversations, caller memory.Caller, path string, body any) (T, error) {
	return call[T](ctx, c.client, caller, request{path: "conversations/" + path, query: parameters(c.window, nil), body: body})
}

// Add is [conversation.Memory.Add].
func (c *Conversations) Add(ctx context.Context, caller memory.Caller, t chat.Turn) (conversation.Added, error) {
	return callConversation[conversation.Added](ctx, c, caller, "turns", t)
}

// Context is [conversation.Memory.Context].
func (c *Conversations) Context(ctx context.Context, caller memory.Caller, query string) (conversation.Context, error) {
	return callConversation[conversation.Context](ctx, c, caller, "context", api.ContextRequest{Query: query})
}

// Tokens is [conversation.Memory.Tokens].
func (c *Conversations) Tokens(ctx context.Context, caller memory.Caller) (int, error) {
	answer, err := callConversation[api.TokensResponse](ctx, c, caller, "tokens", nil)
	return answer.Tokens, err
}

// Health is [conversation.Memory.Health].
func (c *Conversations) Health(ctx context.Context, caller memory.Caller) (conversation.Status, error) {
	return callConversation[conversation.Status](ctx, c, caller, "health", nil)
}

// Snapshot is [conversation.Memory.Snapshot].
func (c *Conversations) Snapshot(ctx context.Context, caller memory.Caller) (conversation.Snapshot, error) {
	return callConversation[conversation.Snapshot](ctx, c, caller, "snapshot", nil)
}

// Restore is [conversation.Memory.Restore].
func (c *Conversations) Restore(ctx context.Context, caller memory.Caller, s conversation.Snapshot) error {
	_, err := callConversation[struct{}](ctx, c, caller, "restore", s)
	return err
}

// TakeBack is [conversation.Memory.TakeBack].
func (c *Conversations) TakeBack(ctx context.Context, caller memory.Caller) (chat.Message, error) {
	answer, err := callConversation[api.TakeBackResponse](ctx, c, caller, "take-back", struct{}{})
	return answer.Message, err
}

// Clear is [conversation.Memory.Clear].
func (c *Conversations) Clear(ctx context.Context, caller memory.Caller) (int, error) {
	answer, err := callConversation[api.ClearResponse](ctx, c, caller, "clear", struct{}{})
	return answer.Erased, err
}
