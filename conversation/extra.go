package conversation

import (
	"slices"

	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/internal/search/text"
	"github.com/loam-memory/loam/memory"
)

// extraPieceBytes is how much of a message's Extra one episode holds. The rest of the limit on
// metadata is left for the other keys.
const extraPieceBytes = memory.MaxMetadataBytes * 3 / 4

// splitExtra divides extra into pieces that each fit in an episode's metadata.
func splitExtra(extra string) (pieces []string) {
	for len(extra) > extraPieceBytes {
		end := text.RuneStart(extra, extraPieceBytes)
		pieces = append(pieces, extra[:end])
		extra = extra[end:]
	}
	if extra != "" {
		pieces = append(pieces, extra)
	}
	return pieces
}

// maskExtras returns messages with the secrets in each Extra masked, and names those secrets. This must
// happen before an Extra is split, since half a secret would not be recognised.
func (l *log) maskExtras(messages []chat.Message) (masked []chat.Message, secrets []string) {
	masker := l.kernel.Masker()
	masked = slices.Clone(messages)
	for i := range masked {
		masked[i].Extra = masker.Text(masked[i].Extra)
	}
	return masked, masker.Found
}

// forContext returns a turn's messages in the form that the window asks for.
func (l *log) forContext(messages []chat.Message, lastTurn bool) []chat.Message {
	hasExtras := slices.ContainsFunc(messages, func(m chat.Message) bool { return m.Extra != "" })
	if l.window.Extras && hasExtras {
		return messages
	}
	return render(withoutExtras(messages), lastTurn)
}

// withoutExtras turns a framework's messages into ordinary ones. A framework may store a message for
// each part of a reply, so what the assistant adds after a call is joined to that call, and an
// assistant's message that has only an Extra is left out.
func withoutExtras(messages []chat.Message) []chat.Message {
	plain := make([]chat.Message, 0, len(messages))
	for _, m := range messages {
		partOfReply := m.Extra != "" && m.Role == chat.Assistant
		m.Extra = ""
		switch {
		case partOfReply && m.Content == "" && len(m.ToolCalls) == 0:
		case partOfReply && len(plain) > 0 && len(plain[len(plain)-1].ToolCalls) > 0:
			reply := &plain[len(plain)-1]
			reply.ToolCalls = append(reply.ToolCalls, m.ToolCalls...)
			if reply.Content != "" && m.Content != "" {
				reply.Content += "\n"
			}
			reply.Content += m.Content
		default:
			plain = append(plain, m)
		}
	}
	return plain
}
