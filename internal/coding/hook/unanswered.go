package hook

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/loam-memory/loam/internal/coding/workspace"
	"github.com/loam-memory/loam/internal/core/hookstate"
	"github.com/loam-memory/loam/internal/importer"
)

// captureUnanswered stores what still waits in any conversation. A prompt gets no Stop if the user interrupts it and quits.
func (h *Hook) captureUnanswered(ctx context.Context) (stored bool, err error) {
	if !h.Capture {
		return false, nil
	}
	capture := func(notes *hookstate.File) {
		isOurs := func(m hookstate.Message) bool { return m.To == h.Destination }
		if !slices.ContainsFunc(notes.Waiting, isOurs) || notes.CaptureOff {
			return
		}
		if notes.Project != "" && !workspace.Captures(ctx, notes.Project, true) {
			return
		}
		owner := *h
		owner.Notes = notes
		owner.Caller.Session = notes.Session
		owner.Caller.Agent = cmp.Or(notes.Agent, h.Caller.Agent)
		owner.Client = Client(notes.Client)
		owner.Transcript = notes.Transcript
		recent := recentMessages(owner.transcriptTail(), owner.transcriptFormat())
		if !notes.Withheld && !owner.askedElsewhere() {
			owner.holdRemarks(&notes.Notes, recent)
		}
		wrote, failed := owner.storeWaiting(ctx, &notes.Notes, recent)
		stored = stored || wrote
		err = errors.Join(err, failed, notes.Save())
	}
	capture(h.Notes)
	for notes := range h.Notes.OthersWaiting() {
		if err != nil {
			break
		}
		capture(notes)
	}
	return stored, err
}

// holdRemarks holds what the user typed into dialogs during this turn, such as the reason for refusing a tool call.
func (h *Hook) holdRemarks(n *hookstate.Notes, recent []importer.Row) {
	isPrompt := func(r importer.Row) bool { return r.Speaker == "user" && !r.IsRemark() }
	start := len(recent)
	for i, row := range slices.Backward(recent) {
		if !isPrompt(row) {
			continue
		}
		// The turn began at the last prompt, or earlier if prompts were added to it.
		text := masked(storable(row.Text))
		waits := slices.ContainsFunc(n.Waiting, func(m hookstate.Message) bool { return m.Text == text })
		if start < len(recent) && (!waits || n.Incomplete) {
			break
		}
		start = i
	}
	for _, row := range recent[start:] {
		if row.IsRemark() && !slices.Contains(n.Refs, row.Ref) {
			h.hold(n, "user", row.Text, row.At)
		}
	}
}
