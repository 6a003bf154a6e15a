package anchor

import (
	"fmt"
	"strings"

	"github.com/loam-memory/loam/memory"
)

// Describe says in one line what has changed in the code, with each name as quote gives it.
func Describe(stale []memory.Stale, quote func(string) string) string {
	parts := make([]string, len(stale))
	for i, s := range stale {
		switch {
		case s.Why == memory.StaleMoved:
			parts[i] = fmt.Sprintf("%s has moved to %s", quote(s.Name), quote(s.Now))
		case s.Why == memory.StaleChanged && s.Now != "":
			parts[i] = fmt.Sprintf("%s has changed, and is now in %s", quote(s.Name), quote(s.Now))
		case s.Why == memory.StaleChanged:
			parts[i] = quote(s.Name) + " has changed"
		default:
			parts[i] = quote(s.Name) + " is gone"
		}
	}
	line := strings.Join(parts, "; ")
	if len(stale) > 0 && stale[0].OtherBranch {
		line += " (it was stored on a branch that this checkout does not contain)"
	}
	return line
}

// Corrected returns a stale fact's text with its paths as they now are. It returns "" unless all that
// is wrong with it is that something has moved.
func Corrected(m memory.Memory) string {
	var pairs []string
	for _, s := range m.Stale {
		if s.Why != memory.StaleMoved {
			return ""
		}
		old, now := s.Name, s.Now
		for _, a := range itemsOf(m.Anchors) {
			if a.Name == s.Name && a.Kind != memory.AnchorPath {
				old = writtenAs(m, a.Path)
			}
		}
		if !strings.Contains(m.Text, old) { // only a cite has moved
			continue
		}
		if patterns().identifier.MatchString(old) && !strings.HasSuffix(now, old) { // the fact's own file is not known
			return ""
		}
		if strings.HasSuffix(old, "/") {
			now += "/"
		}
		pairs = append(pairs, old, now)
	}
	if len(pairs) == 0 {
		return ""
	}
	return strings.NewReplacer(pairs...).Replace(m.Text)
}

// writtenAs returns a path as a fact spells it.
func writtenAs(m memory.Memory, file string) string {
	for _, a := range itemsOf(m.Anchors) {
		if a.Kind == memory.AnchorPath && a.Path == file {
			return a.Name
		}
	}
	return file
}
