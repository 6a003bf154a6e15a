// Package chat is the vocabulary of a conversation: turns, messages and tool calls.
//
// A [Turn] is what is stored, kept in a window or dropped as one: usually a question, the
// tool calls that it led to, and the answer. [Exchange] makes the simplest. A [Message] has
// the JSON form of OpenAI's, so the messages of such an API decode straight into it, as long
// as they are text.
//
// Package conversation stores turns and gives back the messages for the next request.
// This package imports no engine, so an agent's host can use it without one.
package chat

import "time"

// A Turn is a group of messages that enter and leave the window together, such as a question, the
// tool calls that it led to, and the answer.
type Turn struct {
	// ID is optional. A turn sent twice with one ID is stored once.
	ID       string    `json:"id,omitempty"`
	Messages []Message `json:"messages"`
	// At defaults to now.
	At time.Time `json:"at,omitzero"`
}

// A Message is one message of a turn. Its JSON form is that of OpenAI's chat messages, except that
// their "name" is called "speaker".
type Message struct {
	Role Role `json:"role"`
	// Speaker names who spoke, when the role is not enough. In a conversation's context, it is moved
	// into Content.
	Speaker string `json:"speaker,omitempty"`
	Content string `json:"content"`
	// ToolCalls is what an assistant asks for, and ToolCallID the call that a tool answers.
	ToolCalls  []ToolCall `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
	// Extra is whatever else a framework needs to rebuild its own form of the message. It is stored with
	// its secrets masked, but is not searched, summarised or counted in a budget.
	Extra string `json:"extra,omitempty"`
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
