package web

import (
	"strings"

	"github.com/loam-memory/loam/internal/search/text"
)

// A stretch is a piece of a word diff. One of its fields is set.
type stretch struct {
	Same, Removed, Added string
	// Folded is the same in both texts, and is far enough from any change to be hidden until it is asked for.
	Folded string
}

// maxStretchBytes keeps a page of long versions small.
const maxStretchBytes = 16 << 10

// diff compares the whole of two texts word by word, for the template "diff".
func diff(before, after string) (stretches []stretch) {
	edits := compare(strings.TrimSpace(before), strings.TrimSpace(after))
	for i, e := range edits {
		stretches = append(stretches, fold(e.Same, i > 0, e.Removed != "" || e.Added != "")...)
		stretches = append(stretches, stretch{Removed: e.Removed}, stretch{Added: e.Added})
	}
	return stretches
}

// compare returns the edits between two texts of any length. If they differ over too long a stretch,
// it shows the opening of that stretch as one change.
func compare(before, after string) []text.Edit {
	if before == after {
		return []text.Edit{{Same: before}}
	}
	if len(before)+len(after) <= text.MaxDiffBytes {
		return text.Diff(before, after)
	}
	prefix, suffix := text.SharedEnds(before, after)
	removed := before[prefix : len(before)-suffix]
	added := after[prefix : len(after)-suffix]
	edits := []text.Edit{{Removed: clip(maxStretchBytes, removed), Added: clip(maxStretchBytes, added)}}
	if len(removed)+len(added) <= text.MaxDiffBytes {
		edits = text.Diff(removed, added)
	}
	if len(edits) == 0 || edits[len(edits)-1].Removed+edits[len(edits)-1].Added != "" {
		edits = append(edits, text.Edit{})
	}
	edits[0].Same = before[:prefix] + edits[0].Same
	edits[len(edits)-1].Same += before[len(before)-suffix:]
	return edits
}

// fold folds a long unchanged text, except for some context beside each change that it touches.
func fold(same string, followsChange, precedesChange bool) []stretch {
	const contextBytes, minFoldedBytes = 120, 200
	from, to := 0, len(same)
	if followsChange || !precedesChange { // a text with no change at all keeps its opening
		from += contextBytes
	}
	if precedesChange {
		to -= contextBytes
	}
	if to-from < minFoldedBytes {
		return []stretch{{Same: same}}
	}
	from, to = breakNear(same, from), breakNear(same, to)
	return []stretch{{Same: same[:from]}, {Folded: clip(maxStretchBytes, same[from:to])}, {Same: same[to:]}}
}

// breakNear returns the start of the word that holds the byte s[at], or if that is far, of the character.
func breakNear(s string, at int) int {
	const maxWordBytes = 30
	if at == 0 || at == len(s) {
		return at
	}
	if space := strings.LastIndexAny(s[:at], " \n"); space >= 0 && at-space <= maxWordBytes {
		return space + 1
	}
	return text.RuneStart(s, at)
}
