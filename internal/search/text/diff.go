package text

import (
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
	"github.com/clipperhouse/uax29/v2/words"
)

// An Edit is a stretch that two texts share, and then what one has in place of the other.
type Edit struct {
	Same, Removed, Added string
}

// Diff compares two texts word by word. Changes with only a space between them are one.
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
		if done = d.End; len(edits) > 0 && e.Same == " " {
			last := &edits[len(edits)-1]
			last.Removed, last.Added = last.Removed+" "+e.Removed, last.Added+" "+e.Added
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
