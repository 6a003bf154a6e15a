package hook

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/loam-memory/loam/internal/core/hookstate"
)

// noteStart brings the notes into line with what the agent has in its context as a conversation starts.
func (h *Hook) noteStart(n *hookstate.Notes) {
	switch h.Source {
	case "compact", "clear":
		n.Shown = nil
	case "fork":
		n.Shown = shownIn(h.transcriptTail())
		n.Incomplete = true // the event does not name the parent, whose turns may have been withheld or erased
	}
	n.BriefedOnCompaction = h.Source == "compact"
}

// noteCompaction forgets what the agent was shown, unless it has been briefed again already.
// Claude Code sends the start that follows a compaction before it reports the compaction.
func noteCompaction(n *hookstate.Notes) {
	if !n.BriefedOnCompaction {
		n.Shown = nil
	}
	n.BriefedOnCompaction = false
}

// hasBriefing reports whether the conversation still has an earlier briefing. Having been shown
// something is not enough, since a client may send the first prompt before the start.
func (h *Hook) hasBriefing(n *hookstate.Notes) bool {
	return len(n.Shown) > 0 && (n.Briefed || h.Source == "resume" || h.Source == "fork")
}

// shownLine matches the start of a frame's line, inside a JSON string.
var shownLine = regexp.MustCompile(`\\n- \[([0-9a-z]{12})\] \d{4}-`)

// shownIn returns the ids that Loam's blocks have given in a transcript since it was last compacted.
func shownIn(transcript []byte) (ids []string) {
	for line := range bytes.Lines(transcript) {
		if bytes.Contains(line, []byte(`"compact_boundary"`)) {
			ids = nil
		}
		if !bytes.Contains(line, []byte("loam-memories")) {
			continue
		}
		for _, match := range shownLine.FindAllSubmatch(line, -1) {
			ids = append(ids, string(match[1]))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(ids)))
}
