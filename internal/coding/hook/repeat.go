package hook

import (
	"time"

	"github.com/loam-memory/loam/internal/core/hookstate"
)

// repeatWithin is how soon the same event must come again to be taken for a second registration of the hook.
const repeatWithin = 10 * time.Second

// fingerprint is the same for each hook that a client runs for one event.
func (h *Hook) fingerprint() string {
	return hash([]any{h.Name, h.Source, h.Prompt, h.Reply, h.Summary, string(h.ToolInput), h.Scope, h.Destination, h.Capture})
}

// IsRepeat reports whether another registration of the hook has just handled this event.
func (h *Hook) IsRepeat() bool {
	last := h.Notes.Last
	return last.Fingerprint == h.fingerprint() && time.Since(last.At).Abs() < repeatWithin
}

// needsAnswerAgain reports whether silence on a repeated event could replace the first hook's answer.
func (h *Hook) needsAnswerAgain() bool {
	return h.Name == Prompted && adapters[h.Client].keepsLastAnswer
}

// beginHandling returns the record that the event leaves if it is handled without an error.
func (h *Hook) beginHandling() hookstate.Handled {
	return hookstate.Handled{Fingerprint: h.fingerprint(), At: time.Now(), ShownBefore: len(h.Notes.Shown)}
}
