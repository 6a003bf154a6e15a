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
		line += " (it was stored on a branch that this checkout does not contain, and may still hold there)"
	}
	return line
}

// correctedText returns a stale fact's text with its paths as they now are. It returns "" unless all that
// is wrong with it is that something has moved.
func correctedText(m memory.Memory) string {
	moves := map[string]string{}
	for _, s := range m.Stale {
		if s.Why != memory.StaleMoved {
			return ""
		}
		for _, a := range itemsOf(m.Anchors) {
			switch {
			case a.Name != s.Name:
			case a.Kind == memory.AnchorPath:
				moves[a.Name] = s.Now
			default:
				moves[writtenAs(m, a.Path)] = s.Now
			}
		}
	}
	corrected := replacePaths(m.Text, moves)
	if corrected == m.Text { // only a cite has moved
		return ""
	}
	return corrected
}

// replacePaths replaces whole paths, so that a move of "retry.py" leaves "test_retry.py" alone.
// A name that could be an ordinary word is replaced only in backticks.
func replacePaths(text string, moves map[string]string) string {
	var out strings.Builder
	copied := 0
	for _, at := range patterns().token.FindAllStringIndex(text, -1) {
		old := strings.TrimRight(text[at[0]:at[1]], ".-")
		now, hasMoved := moves[old]
		isQuoted := strings.HasSuffix(text[:at[0]], "`") && strings.HasPrefix(text[at[1]:], "`")
		if !hasMoved || !isPath(old) && !isQuoted {
			continue
		}
		if strings.HasSuffix(old, "/") {
			now += "/"
		}
		out.WriteString(text[copied:at[0]])
		out.WriteString(now)
		copied = at[0] + len(old)
	}
	out.WriteString(text[copied:])
	return out.String()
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
