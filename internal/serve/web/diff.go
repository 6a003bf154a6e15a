package web

import (
	"strings"
	"unicode/utf8"

	"github.com/loam-memory/loam/internal/search/text"
)

// A stretch is a piece of a word diff. One of its fields is set.
type stretch struct {
	Same, Removed, Added string
	// Folded is the same in both texts, and is far enough from any change to be hidden until it is asked for.
	Folded string
}

// diff compares the whole of two texts word by word, for the template "diff".
func diff(before, after string) (stretches []stretch) {
	edits := text.Diff(strings.TrimSpace(before), strings.TrimSpace(after))
	for i, e := range edits {
		stretches = append(stretches, fold(e.Same, i > 0, e.Removed != "" || e.Added != "")...)
		stretches = append(stretches, stretch{Removed: e.Removed}, stretch{Added: e.Added})
	}
	return stretches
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
	return []stretch{{Same: same[:from]}, {Folded: same[from:to]}, {Same: same[to:]}}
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
	for at > 0 && !utf8.RuneStart(s[at]) {
		at--
	}
	return at
}
