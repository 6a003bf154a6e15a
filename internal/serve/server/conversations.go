package server

import (
	"cmp"
	"context"
	"reflect"

	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/conversation"
	"github.com/loam-memory/loam/internal/serve/api"
	"github.com/loam-memory/loam/memory"
)

// Window is the parameters of every conversation route. Loam-Session names the conversation.
type Window struct {
	Headers
	Scope    string `query:"scope" doc:"Where a new conversation is stored"`
	Strategy string `query:"strategy" doc:"none, truncation or rolling_summary, which is the default"`
	Budget   int    `query:"budget" doc:"The most tokens of context; default 4000"`
	Recent   int    `query:"recent" doc:"The turns that rolling_summary keeps word for word; default 4"`
	Learn    bool   `query:"learn" doc:"Learn from what the user says, and put their profile in the context"`
	Extras   bool   `query:"extras" doc:"Keep each message's extra in the context, and give such turns as they were stored"`
}

func (w Window) window() Window { return w }

type windowAnd[T any] struct {
	Window
	Body T
}

// handleConversation adds a route whose handler is given the conversations, with the window that the request asks for.
func handleConversation[In interface{ window() Window }, Out any](s *Server, rest *router, rt route,
	do func(context.Context, *conversation.Memory, memory.Caller, In) (Out, error),
) {
	handle(rest, rt, func(ctx context.Context, v *visit, in *In) (out Out, _ error) {
		w := (*in).window()
		m, err := s.conversations.With(conversation.Window{
			Scope: v.home.Resolve(w.Scope), Strategy: conversation.Strategy(w.Strategy), Budget: w.Budget, Recent: w.Recent,
			Learn: w.Learn, Extras: w.Extras,
		})
		if err != nil {
			return out, err
		}
		return do(ctx, m, v.caller, *in)
	})
}

// ChatMessage describes what a [chat.Message] takes as JSON.
type ChatMessage struct {
	_          struct{}        `additionalProperties:"true"`
	Role       string          `json:"role" enum:"system,developer,user,assistant,tool"`
	Speaker    string          `json:"speaker,omitempty"`
	Content    any             `json:"content,omitempty" doc:"Text, or a list of parts that have text"`
	ToolCalls  []chat.ToolCall `json:"tool_calls,omitempty"`
	ToolCallID string          `json:"tool_call_id,omitempty"`
	Extra      string          `json:"extra,omitempty" doc:"Whatever else a framework needs to rebuild the message; not searched or summarised"`
}

func (s *Server) conversationRoutes(rest *router) {
	rest.api.OpenAPI().Components.Schemas.RegisterTypeAlias(reflect.TypeFor[chat.Message](), reflect.TypeFor[ChatMessage]())
	handleConversation(s, rest, route{
		name: "conversation-add", pattern: "POST /v1/conversations/turns",
		summary: "Add a turn",
		role:    memory.Writer, verb: "add a turn",
	}, func(ctx context.Context, m *conversation.Memory, c memory.Caller, in windowAnd[chat.Turn]) (conversation.Added, error) {
		return m.Add(ctx, c, in.Body)
	})

	handleConversation(s, rest, route{
		name: "conversation-context", pattern: "POST /v1/conversations/context",
		summary: "Get the messages to send to the model",
	}, func(ctx context.Context, m *conversation.Memory, c memory.Caller, in windowAnd[*api.ContextRequest]) (conversation.Context, error) {
		return m.Context(ctx, c, cmp.Or(in.Body, &api.ContextRequest{}).Query)
	})

	handleConversation(s, rest, route{
		name: "conversation-tokens", pattern: "GET /v1/conversations/tokens",
		summary: "Estimate the size of the context",
	}, func(ctx context.Context, m *conversation.Memory, c memory.Caller, _ Window) (out api.TokensResponse, err error) {
		out.Tokens, err = m.Tokens(ctx, c)
		return out, err
	})

	handleConversation(s, rest, route{
		name: "conversation-health", pattern: "GET /v1/conversations/health",
		summary: "See how the summary is doing",
	}, func(ctx context.Context, m *conversation.Memory, c memory.Caller, _ Window) (conversation.Status, error) {
		return m.Health(ctx, c)
	})

	handleConversation(s, rest, route{
		name: "conversation-snapshot", pattern: "GET /v1/conversations/snapshot",
		summary: "Get the whole conversation",
	}, func(ctx context.Context, m *conversation.Memory, c memory.Caller, _ Window) (conversation.Snapshot, error) {
		return m.Snapshot(ctx, c)
	})

	handleConversation(s, rest, route{
		name: "conversation-restore", pattern: "POST /v1/conversations/restore",
		summary: "Make the conversation what a snapshot says",
		role:    memory.Writer, verb: "restore a snapshot",
	}, func(ctx context.Context, m *conversation.Memory, c memory.Caller, in windowAnd[conversation.Snapshot]) (struct{}, error) {
		return struct{}{}, m.Restore(ctx, c, in.Body)
	})

	handleConversation(s, rest, route{
		name: "conversation-take-back", pattern: "POST /v1/conversations/take-back",
		summary: "Remove the last message",
		role:    memory.Writer, verb: "take back a message", uncapped: true,
	}, func(ctx context.Context, m *conversation.Memory, c memory.Caller, _ Window) (out api.TakeBackResponse, err error) {
		out.Message, err = m.TakeBack(ctx, c)
		return out, err
	})

	handleConversation(s, rest, route{
		name: "conversation-clear", pattern: "POST /v1/conversations/clear",
		summary: "Erase the conversation's turns and summaries",
		role:    memory.Writer, verb: "clear a conversation", uncapped: true,
	}, func(ctx context.Context, m *conversation.Memory, c memory.Caller, _ Window) (out api.ClearResponse, err error) {
		out.Erased, err = m.Clear(ctx, c)
		return out, err
	})
}
