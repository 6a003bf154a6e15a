package conversation

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/internal/message"
	"github.com/loam-memory/loam/internal/search/text"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

// A message is stored as an episode for its content and one for each tool call, so that
// arguments are masked and searched like any text. Beside the frame envelope, their
// metadata has these keys and those of package message. This is a stored format.
const (
	turnKey     = "turn"    // the turn's number, from 0
	messageKey  = "message" // the number of the message's first episode
	callKey     = "tool_call_id"
	namedKey    = "named"    // set if the message named its speaker, rather than only a role
	extraKey    = "extra"    // a piece of the message's Extra; the first is on the message's first episode
	overflowKey = "overflow" // set if the episode is there only to hold a later piece
)

// An episode is a stored memory, with its position n in the conversation.
type episode struct {
	memory.Memory
	n int
}

// number returns the integer in e's metadata under key.
func (e episode) number(key string) int {
	n, _ := strconv.Atoi(e.Metadata[key])
	return n
}

// A turn is the episodes of a [chat.Turn], in order.
type turn []episode

func (t turn) number() int { return t[0].number(turnKey) }

// end returns the position just after t.
func (t turn) end() cursor { return cursor{Episode: t[len(t)-1].n + 1, Turn: t.number() + 1} }

func (t turn) ids() []string {
	ids := make([]string, len(t))
	for i, e := range t {
		ids[i] = e.ID
	}
	return ids
}

// frame returns a private memory of the conversation, with a frame envelope as its metadata.
func (l *log) frame(kind policy.FrameKind, role chat.Role, text string) memory.Memory {
	c := l.caller
	m := memory.Memory{Scope: l.Scope, Kind: memory.Episode, Text: text, Private: true, User: c.User, Agent: c.Agent, Session: c.Session}
	if kind == policy.CompactionSummary {
		m.Kind = memory.Summary
	}
	m.Metadata = envelope(kind, c.Session, role, l.Scope, text)
	return m
}

func envelope(kind policy.FrameKind, conversationID string, role chat.Role, scope, text string) map[string]string {
	key := policy.DedupKey(kind, conversationID, string(role), scope, text)
	return policy.Envelope{Kind: kind, ConversationID: conversationID, ChatRole: string(role), Scope: scope, DedupKey: key}.Map()
}

// encode returns the episodes of t, as the turn with the given number. They are numbered so that
// the first skip of them are the conversation's last episodes, and the rest are new. It also names the
// secrets that it masked in the messages' extras.
func (l *log) encode(t chat.Turn, number, skip int) (episodes []memory.Memory, secrets []string) {
	t.Messages, secrets = l.maskExtras(t.Messages)
	next := func() int { return l.End.Episode - skip + len(episodes) }
	for _, m := range t.Messages {
		firstEpisode, start := next(), len(episodes)
		add := func(content, call, function string) {
			metadata := map[string]string{
				turnKey:             strconv.Itoa(number),
				messageKey:          strconv.Itoa(firstEpisode),
				callKey:             call,
				message.FunctionKey: function,
			}
			if text.Blank(content) {
				metadata[message.BlankKey] = strconv.Quote(content)
				content = "(blank)"
			}
			if m.Speaker != "" {
				metadata[namedKey] = "true"
			}
			e := l.frame(policy.DemotedMessage, m.Role, content)
			for key, value := range metadata {
				if value != "" {
					e.Metadata[key] = value
				}
			}
			e.ID = l.id(next())
			e.At = t.At
			e.Speaker = speakerOf(m)
			e.Ref = t.ID
			if t.ID != "" && len(episodes) > 0 {
				e.Ref = fmt.Sprintf("%s (part %d)", t.ID, len(episodes)+1)
			}
			episodes = append(episodes, e)
		}
		if m.Content != "" || len(m.ToolCalls) == 0 {
			add(m.Content, m.ToolCallID, "")
		}
		for _, call := range m.ToolCalls {
			add(call.Function.Arguments, call.ID, call.Function.Name)
		}
		for i, piece := range splitExtra(m.Extra) {
			holder := start
			if i > 0 {
				holder = len(episodes)
				add("", m.ToolCallID, "")
				episodes[holder].Metadata[overflowKey] = "true"
			}
			episodes[holder].Metadata[extraKey] = piece
		}
	}
	return episodes, secrets
}

// decode is the inverse of encode.
func (t turn) decode() chat.Turn {
	decoded := chat.Turn{ID: t[0].Ref, At: t[0].At}
	var extra strings.Builder
	for i, e := range t {
		startsMessage := i == 0 || e.number(messageKey) != t[i-1].number(messageKey)
		if startsMessage {
			extra.Reset()
			decoded.Messages = append(decoded.Messages, chat.Message{Role: chat.Role(e.Metadata["chat_role"])})
		}
		m, text := &decoded.Messages[len(decoded.Messages)-1], e.Text
		extra.WriteString(e.Metadata[extraKey])
		m.Extra = extra.String()
		if e.Metadata[overflowKey] != "" && !startsMessage {
			continue
		}
		if blank, err := strconv.Unquote(e.Metadata[message.BlankKey]); err == nil {
			text = blank
		}
		if e.Metadata[namedKey] != "" {
			m.Speaker = e.Speaker
		}
		if name := e.Metadata[message.FunctionKey]; name != "" {
			m.ToolCalls = append(m.ToolCalls, chat.ToolCall{
				ID:       e.Metadata[callKey],
				Type:     "function",
				Function: chat.Function{Name: name, Arguments: text},
			})
		} else {
			m.Content, m.ToolCallID = text, e.Metadata[callKey]
		}
	}
	return decoded
}
