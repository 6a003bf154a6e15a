package conversation

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam/memory"
)

// A Turn is messages that enter and leave the window together, such as a question, the
// tool calls that it led to, and the answer.
type Turn struct {
	// ID is optional. A turn sent twice with one ID is stored once.
	ID       string    `json:"id,omitempty"`
	Messages []Message `json:"messages"`
	// At defaults to now.
	At time.Time `json:"at,omitzero"`
}

// A Message has the JSON form of OpenAI's chat messages, but for its Speaker.
type Message struct {
	Role Role `json:"role"`
	// Speaker is who spoke, where the role does not say. In a [Context] it is part of Content.
	Speaker string `json:"speaker,omitempty"`
	Content string `json:"content" required:"false" nullable:"true"`
	// ToolCalls is what an assistant asks for, and ToolCallID the call that a tool answers.
	ToolCalls  []ToolCall `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
}

// Role is the side that a message is from.
type Role string

// The roles.
const (
	System    Role = "system"
	User      Role = "user"
	Assistant Role = "assistant"
	Tool      Role = "tool"
)

// A ToolCall is a request to run a function.
type ToolCall struct {
	ID string `json:"id"`
	// Type is "function", which is the default.
	Type     string   `json:"type,omitempty"`
	Function Function `json:"function"`
}

// A Function is a tool's name, and its arguments as JSON.
type Function struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// Exchange returns the turn of a user's text and the assistant's reply.
func Exchange(text, reply string) Turn {
	return Turn{Messages: []Message{{Role: User, Content: text}, {Role: Assistant, Content: reply}}}
}

// maxTurnParts bounds a turn's messages and tool calls together.
const maxTurnParts = 1000

func (t Turn) check() error {
	parts := len(t.Messages)
	for i, m := range t.Messages {
		if problem := m.problem(); problem != "" {
			return memory.Errorf(memory.ErrInvalid, "message %d %s", i+1, problem)
		}
		parts += len(m.ToolCalls)
	}
	switch {
	case parts == 0:
		return memory.Errorf(memory.ErrInvalid, "the turn has no messages")
	case parts > maxTurnParts:
		return memory.Errorf(memory.ErrTooLarge, "the turn has %d messages and tool calls; the limit is %d", parts, maxTurnParts)
	}
	return nil
}

func (m Message) problem() string {
	switch {
	case !slices.Contains([]Role{System, User, Assistant, Tool}, m.Role):
		return fmt.Sprintf("has the unknown role %.40q; use system, user, assistant or tool", m.Role)
	case len(m.ToolCalls) > 0 && m.Role != Assistant:
		return "has tool calls, which only an assistant's may"
	case (m.ToolCallID != "") != (m.Role == Tool):
		return "must have a tool_call_id if it is a tool's, and not otherwise"
	case slices.ContainsFunc(m.ToolCalls, func(c ToolCall) bool {
		return c.ID == "" || c.Function.Name == "" || cmp.Or(c.Type, "function") != "function"
	}):
		return "has a tool call that lacks an id or a name, or is not of type function"
	}
	return ""
}

// said returns m as plain text.
func (m Message) said() string {
	parts := []string{m.Content}
	for _, call := range m.ToolCalls {
		parts = append(parts, call.Function.Name+"("+call.Function.Arguments+")")
	}
	return strings.TrimSpace(strings.Join(parts, " "))
}

func (m Message) who() string { return cmp.Or(m.Speaker, string(m.Role)) }

// transcript returns a line for each message, with any further lines of it indented.
func transcript(turns ...Turn) string {
	var lines []string
	for _, t := range turns {
		for _, m := range t.Messages {
			lines = append(lines, m.who()+": "+indent(m.said()))
		}
	}
	return strings.Join(lines, "\n")
}

var indent = strings.NewReplacer("\r\n", "\n  ", "\n", "\n  ", "\r", "\n  ", "\u2028", "\n  ", "\u2029", "\n  ").Replace
