// Package hook answers the hook events of coding clients, so that an agent remembers without having to
// think of it. An adapter for each client turns its input into one neutral set of events.
package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/loam-memory/loam/internal/coding/anchor"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/hookstate"
	"github.com/loam-memory/loam/internal/serve/api"
	"github.com/loam-memory/loam/memory"
)

// The neutral events. They are spelled as in Claude Code, which most clients follow.
const (
	Started    = "SessionStart"
	Prompted   = "UserPromptSubmit"
	BeforeTool = "PreToolUse"
	Replied    = "Stop"
	Compacted  = "PostCompact"
	// Ignored stands for any event that Loam has nothing to do for.
	Ignored = "ignored"
)

// An Event is something that happened in a conversation, in any client. [Read] makes one from a client's input.
type Event struct {
	Client Client `json:"-"`
	// Project is the folder that the client names as its project, if any.
	Project string `json:"-"`

	Name       string `json:"hook_event_name"`
	Session    string `json:"session_id"`
	Transcript string `json:"transcript_path"`
	Dir        string `json:"cwd"`

	Source  string `json:"source"`
	Prompt  string `json:"prompt"`
	Reply   string `json:"last_assistant_message"`
	Summary string `json:"compact_summary"`

	Tool      string          `json:"tool_name"`
	ToolInput json.RawMessage `json:"tool_input"`
	// Subagent is set if the event is a subagent's. The session is then its parent's.
	Subagent string `json:"agent_id"`
}

// A Hook handles one event.
type Hook struct {
	Event
	Engine api.Engine
	// Checkout is the one that Engine is used from, or nil.
	Checkout *anchor.Checkout
	// Caller's session is the event's.
	Caller memory.Caller
	Scope  string
	// Capture says that what is said may be stored, in CaptureScope.
	Capture      bool
	CaptureScope string
	// Learn says that facts may be learned from what is captured.
	Learn bool
	// Destination is whose memory Engine and Caller reach.
	Destination hookstate.Destination
	// Notes are the conversation's, from [Event.OpenNotes].
	Notes *hookstate.File
}

// CaptureScope returns where a client's conversations in a home are kept.
func CaptureScope(home core.Home, client Client) string {
	if home.Personal { // its scope is the root, which every repository reads
		return core.ChatScopes + string(client)
	}
	return home.Scope
}

// OpenNotes locks and reads the notes of the event's conversation. They must be closed.
func (e Event) OpenNotes(ctx context.Context, cacheDir string) (*hookstate.File, error) {
	if strings.TrimSpace(e.Session) == "" {
		return nil, errors.New("the event has no session_id")
	}
	if e.IsBeforeTool() && e.Subagent != "" { // a subagent and its parent do not see what the other is told
		return hookstate.Open(ctx, cacheDir, e.Session+"/"+e.Subagent)
	}
	return hookstate.Open(ctx, cacheDir, e.Session)
}

// Run returns what to tell the agent, which may be nothing, and whether it stored anything.
// What it returns holds even with an error.
func (h *Hook) Run(ctx context.Context) (told string, stored bool, err error) {
	h.Caller.Session = h.Session
	notes := &h.Notes.Notes
	notes.Session = h.Session
	notes.Transcript = cmp.Or(h.Transcript, notes.Transcript)
	notes.Client = string(h.Client)
	notes.Agent = h.Caller.Agent
	if h.IsRepeat() {
		if !h.needsAnswerAgain() {
			return "", false, nil
		}
		notes.Shown = notes.Shown[:min(len(notes.Shown), notes.Last.ShownBefore)]
		told, err = h.remind(ctx, notes)
		return told, false, err
	}
	handled := h.beginHandling()
	switch h.Name {
	case Started:
		h.noteStart(notes)
		told, err = h.brief(ctx, notes)
		notes.Briefed = notes.Briefed || err == nil
		var unstored error
		stored, unstored = h.captureUnanswered(ctx)
		err = errors.Join(err, unstored)
		defer h.Notes.DropOld()
	case Prompted:
		notes.BriefedOnCompaction = false
		h.notePrompt(notes)
		told, err = h.remind(ctx, notes)
	case BeforeTool:
		told, err = h.tellOfFile(ctx, notes)
	case Replied:
		stored, err = h.captureExchange(ctx, notes)
		err = errors.Join(err, h.markCited(ctx, notes))
	case Compacted:
		noteCompaction(notes)
		stored, err = h.captureSummary(ctx)
	case "":
		return "", false, errors.New("the event has no hook_event_name")
	default:
		return "", false, nil
	}
	notes.Last = hookstate.Handled{}
	if err == nil {
		notes.Last = handled
	}
	if failed := h.Notes.Save(); failed != nil {
		err = errors.Join(err, fmt.Errorf("cannot note what was shown, so it may be shown again: %w", failed))
	}
	return told, stored, err
}
