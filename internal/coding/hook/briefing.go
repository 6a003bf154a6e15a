package hook

import (
	"context"
	"fmt"
	"strings"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/hookstate"
	"github.com/loam-memory/loam/memory"
)

// brief tells what [loam.Engine.Brief] gives, as far as the frame has room.
func (h *Hook) brief(ctx context.Context, n *hookstate.Notes) (string, error) {
	b, err := h.Engine.Brief(ctx, h.Caller, loam.BriefQuery{Scope: h.Scope, ChatScope: h.CaptureScope})
	if err != nil {
		return "", err
	}
	return h.frameBriefing(b, n), nil
}

// FirstBriefing returns the words in which an agent is given a briefing as a new conversation starts.
func FirstBriefing(b loam.Briefing, caller memory.Caller) string {
	h := Hook{Caller: caller}
	return h.frameBriefing(b, &hookstate.Notes{})
}

func (h *Hook) frameBriefing(b loam.Briefing, n *hookstate.Notes) string {
	f := &frame{notes: n, zone: h.Caller.Zone, namesAuthors: true, hasStanding: b.Standing > 0}
	const standingHeading = "Standing instructions and pinned facts:\n"
	if h.hasBriefing(n) {
		f.addFacts(standingHeading, b.Memories[:b.Standing], mostBytes)
		return f.close()
	}

	ending := &frame{notes: n, zone: h.Caller.Zone}
	hasOwnPast := h.Source == "compact" || h.Source == "resume" || h.Source == "fork"
	if b.LastConversation != nil && !hasOwnPast {
		ending.addRecap(b.LastConversation)
	}
	if b.Review > 0 {
		fmt.Fprintf(ending, "Items that wait for the user in 'loam review': %d%s.\n", b.Review, orMore(b.MoreReview))
	}
	room := mostBytes - ending.Len()
	left := b.Omitted + f.addFacts(standingHeading, b.Memories[:b.Standing], room)
	left += f.addFacts("Facts:\n", b.Memories[b.Standing:], room)
	if left > 0 {
		fmt.Fprintf(f, "Facts left out: %d. The recall tool finds them.\n", left)
	}
	f.WriteString(ending.String())
	return f.close()
}

func orMore(more bool) string {
	if more {
		return " or more"
	}
	return ""
}

// addFacts adds, under a heading, the facts that have not been shown. It returns how many did not fit in limit bytes.
func (f *frame) addFacts(heading string, facts []memory.Memory, limit int) (left int) {
	for _, g := range core.Groups(facts, func(m memory.Memory) memory.Memory { return m }) {
		switch {
		case group(g).isAmong(f.notes.Shown):
		case f.add(heading, limit, g...):
			heading = ""
		default:
			left += len(g)
		}
	}
	return left
}

func (f *frame) addRecap(r *loam.Recap) {
	// The agent sees only a part of each turn, so the turn does not count as shown.
	shown := f.notes.Shown
	defer func() { f.notes.Shown = shown }()

	f.WriteString("The last conversation here:\n")
	addPart := func(heading string, m *memory.Memory) {
		if m != nil {
			f.add(heading, mostBytes, *m)
		}
	}
	addPart("Task:\n", r.Task)
	addPart("Last request:\n", r.LastRequest)
	if len(r.Outcome) > 0 {
		f.add("Outcome:\n", mostBytes, r.Outcome...)
	}
	if len(r.Files) > 0 {
		quoted := make([]string, len(r.Files))
		for i, file := range r.Files {
			quoted[i] = quote(file)
		}
		if line := "Files changed: " + strings.Join(quoted, ", ") + "\n"; f.Len()+len(line) <= mostBytes {
			f.WriteString(line)
		}
	}
	if len(r.WorkLeft) > 0 {
		f.add("Work left:\n", mostBytes, r.WorkLeft...)
	}
}
