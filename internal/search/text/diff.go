package text

import (
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
	"github.com/clipperhouse/uax29/v2/words"
)

// An Edit is a run of text that two texts share, followed by what was removed from the first and
// added in the second.
type Edit struct {
	Same, Removed, Added string
}

// Diff compares two texts word by word. Changes that have only a space between them are merged.
func Diff(before, after string) []Edit {
	split := func(s string) (units []string) {
		for it := words.FromString(s); it.Next(); {
			units = append(units, it.Value())
		}
		return units
	}
	a, b := split(before), split(after)
	var edits []Edit
	done := 0
	for _, d := range lcs.DiffLines(a, b) {
		e := Edit{strings.Join(a[done:d.Start], ""), strings.Join(a[d.Start:d.End], ""), strings.Join(b[d.ReplStart:d.ReplEnd], "")}
		done = d.End
		if len(edits) > 0 && e.Same == " " {
			last := &edits[len(edits)-1]
			last.Removed += " " + e.Removed
			last.Added += " " + e.Added
		} else {
			edits = append(edits, e)
		}
	}
	for i, e := range edits {
		if strings.HasPrefix(e.Removed, " ") && strings.HasPrefix(e.Added, " ") {
			edits[i] = Edit{e.Same + " ", e.Removed[1:], e.Added[1:]}
		}
	}
	if done < len(a) {
		edits = append(edits, Edit{Same: strings.Join(a[done:], "")})
	}
	return edits
}

// MaxDiffBytes is the most text, of two versions together, that is worth comparing word by word for a person to read.
const MaxDiffBytes = 64 << 10

// SharedEnds returns the lengths of the opening and the ending that two texts share. They do not overlap, and
// hold only whole words.
func SharedEnds(a, b string) (prefix, suffix int) {
	const breaks = " \n。"
	for prefix < min(len(a), len(b)) && a[prefix] == b[prefix] {
		prefix++
	}
	prefix = max(0, strings.LastIndexAny(a[:prefix], breaks))
	for prefix+suffix < min(len(a), len(b)) && a[len(a)-1-suffix] == b[len(b)-1-suffix] {
		suffix++
	}
	wordEnd := strings.IndexAny(a[len(a)-suffix:], breaks)
	if wordEnd < 0 {
		return prefix, 0
	}
	return prefix, suffix - wordEnd
}
