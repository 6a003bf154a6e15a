package conversation

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/memory"
)

// maxTurnParts bounds a turn's messages and tool calls together.
const maxTurnParts = 1000

func check(t chat.Turn) error {
	parts := len(t.Messages)
	for i, m := range t.Messages {
		if problem := problemWith(m); problem != "" {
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

func problemWith(m chat.Message) string {
	switch {
	case !slices.Contains([]chat.Role{chat.System, chat.User, chat.Assistant, chat.Tool}, m.Role):
		return fmt.Sprintf("has the unknown role %.40q; use system, user, assistant or tool", m.Role)
	case len(m.ToolCalls) > 0 && m.Role != chat.Assistant:
		return "has tool calls, which only an assistant's may"
	case (m.ToolCallID != "") != (m.Role == chat.Tool):
		return "must have a tool_call_id if it is a tool's, and not otherwise"
	case slices.ContainsFunc(m.ToolCalls, func(c chat.ToolCall) bool {
		return c.ID == "" || c.Function.Name == "" || cmp.Or(c.Type, "function") != "function"
	}):
		return "has a tool call that lacks an id or a name, or is not of type function"
	}
	return ""
}

// plainText returns m's content and tool calls as one string.
func plainText(m chat.Message) string {
	parts := []string{m.Content}
	for _, call := range m.ToolCalls {
		parts = append(parts, call.Function.Name+"("+call.Function.Arguments+")")
	}
	return strings.TrimSpace(strings.Join(parts, " "))
}

func speakerOf(m chat.Message) string { return cmp.Or(m.Speaker, string(m.Role)) }

// transcript returns a line for each message, with any further lines of it indented.
func transcript(turns ...chat.Turn) string {
	var lines []string
	for _, t := range turns {
		for _, m := range t.Messages {
			lines = append(lines, speakerOf(m)+": "+indent(plainText(m)))
		}
	}
	return strings.Join(lines, "\n")
}

var indent = strings.NewReplacer("\r\n", "\n  ", "\n", "\n  ", "\r", "\n  ", "\u2028", "\n  ", "\u2029", "\n  ").Replace

// render prepares a turn's messages for sending, in place, and moves each speaker into the content.
//
// Chat services refuse a tool's result without its call, and a call that is not directly followed
// by its result. An erasure or an interruption can leave either, so render turns them into plain
// text. Only the last call of the last turn may still be waiting for results.
func render(messages []chat.Message, lastTurn bool) []chat.Message {
	var calls []chat.ToolCall // those that the next results may answer
	for i := range messages {
		m := &messages[i]
		if m.Role == chat.Tool {
			if !slices.ContainsFunc(calls, func(c chat.ToolCall) bool { return c.ID == m.ToolCallID }) {
				m.Speaker = speakerOf(*m)
				m.Role = chat.User
				m.ToolCallID = ""
			}
		} else {
			rest := messages[i+1:]
			results := leadingResults(rest)
			waiting := lastTurn && len(results) == len(rest)
			if !waiting && !allAnswered(m.ToolCalls, results) {
				m.Content, m.ToolCalls = plainText(*m), nil
			}
			calls = m.ToolCalls
		}
		if m.Speaker != "" && m.Role != chat.Tool && m.Content != "" {
			m.Content = m.Speaker + ": " + m.Content
		}
		m.Speaker = ""
	}
	return messages
}

func leadingResults(messages []chat.Message) []chat.Message {
	if end := slices.IndexFunc(messages, func(m chat.Message) bool { return m.Role != chat.Tool }); end >= 0 {
		return messages[:end]
	}
	return messages
}

func allAnswered(calls []chat.ToolCall, results []chat.Message) bool {
	for _, c := range calls {
		if !slices.ContainsFunc(results, func(r chat.Message) bool { return r.ToolCallID == c.ID }) {
			return false
		}
	}
	return true
}
