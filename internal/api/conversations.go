package api

import (
	"context"

	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/conversation"
	"github.com/loam-memory/loam/memory"
)

// Conversations is the operations of a [conversation.Memory], be it in this process or on a server.
type Conversations interface {
	Add(context.Context, memory.Caller, chat.Turn) (conversation.Added, error)
	Context(ctx context.Context, c memory.Caller, query string) (conversation.Context, error)
	Tokens(context.Context, memory.Caller) (int, error)
	Health(context.Context, memory.Caller) (conversation.Status, error)
	Snapshot(context.Context, memory.Caller) (conversation.Snapshot, error)
	Restore(context.Context, memory.Caller, conversation.Snapshot) error
	TakeBack(context.Context, memory.Caller) (chat.Message, error)
	Clear(context.Context, memory.Caller) (int, error)
}

var _ Conversations = (*conversation.Memory)(nil)

// The bodies of the conversation routes that are not types of that package.
type (
	// ContextQuery asks for a context.
	ContextQuery struct {
		Query string `json:"query,omitempty" doc:"What to recall for: usually the new message"`
	}
	// TokenCount is the size of a context.
	TokenCount struct {
		Tokens int `json:"tokens"`
	}
	// Taken is a message that was taken back.
	Taken struct {
		Message chat.Message `json:"message"`
	}
	// Cleared counts the memories that a clear erased.
	Cleared struct {
		Erased int `json:"erased"`
	}
)
