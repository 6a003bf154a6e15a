package hook

import (
	"context"
	"fmt"
	"slices"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/core/hookstate"
	"github.com/loam-memory/loam/memory"
)

// mostBriefed is how many facts a briefing holds, unless more than that are pinned.
const mostBriefed = 15

// brief tells of the pinned and salient facts, each whole, and of where the last conversation left off.
func (h *Hook) brief(ctx context.Context, n *hookstate.Notes) (string, error) {
	salient, err := h.Engine.Recall(ctx, h.Caller, loam.Query{Filter: loam.Filter{Scope: h.Scope}, Limit: memory.MaxResults})
	if err != nil {
		return "", err
	}
	var pinned, others []group
	for _, g := range groupsOf(salient.Results) {
		switch {
		case g.isAmong(n.Shown):
		case slices.ContainsFunc(g, func(m memory.Memory) bool { return m.Pinned }):
			pinned = append(pinned, g)
		default:
			others = append(others, g)
		}
	}
	resumed := len(n.Shown) > 0

	f := &frame{notes: n, zone: h.Caller.Zone}
	told := sayings{}
	shown, left := 0, 0
	for i, g := range slices.Concat(pinned, others) {
		isPinned := i < len(pinned)
		switch {
		case told.repeats(g):
		case (isPinned || shown < mostBriefed && !resumed) && f.add("", mostBytes-2*excerptBytes, g...):
			told.add(g)
			shown++
		default:
			left += len(g)
		}
	}
	if left > 0 && !resumed {
		more := ""
		if len(salient.Results) == memory.MaxResults {
			more = " or more"
		}
		fmt.Fprintf(f, "Facts left out: %d%s. The recall tool finds them.\n", left, more)
	}
	if resumed || h.Source == "compact" || h.Source == "resume" { // it has its own past to go on
		return f.close(), nil
	}
	last, err := h.leftOff(ctx)
	heading := "The last conversation here ended with:\n"
	for _, m := range last {
		m.Text = excerpt(m.Text, "", excerptBytes)
		if f.add(heading, mostBytes, m) {
			heading = ""
		}
	}
	return f.close(), err
}

// leftOff returns the last two things that were stored of the user's last other conversation in this scope.
func (h *Hook) leftOff(ctx context.Context) (last []memory.Memory, _ error) {
	captured := loam.Filter{Scope: h.CaptureScope, Kinds: []memory.Kind{memory.Episode, memory.Summary}}
	page, err := h.Engine.List(ctx, h.Caller, loam.Listing{Filter: captured})
	for _, m := range page.Memories {
		here := m.Scope == h.CaptureScope && m.Private && m.Session != "" && m.Session != h.Session
		if here && (len(last) == 0 || len(last) == 1 && last[0].Session == m.Session) {
			last = slices.Insert(last, 0, m)
		}
	}
	return last, err
}
