package promote

import (
	"regexp"
	"strings"

	"github.com/loam-memory/loam/internal/markdown"
)

// reference matches text that a forge could treat as a mention of a user or a reference to an issue.
var reference = regexp.MustCompile(`(?i)[@#!]|\bGH-|/(issues|pulls?)/`)

// quoted returns s as a code span for a pull request. Forges look for mentions and issues
// in the raw text too, so each is also broken by an invisible character.
func quoted(s string) string {
	s = reference.ReplaceAllString(clip(s, 400), "$0\u2060")
	return "`" + strings.ReplaceAll(s, "`", "'") + "`"
}

// clip returns s on one line, cut to most characters.
func clip(s string, most int) string {
	line := markdown.OneLine(s[:min(len(s), 8*most)]) // a fact may be a megabyte
	if runes := []rune(line); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return line
}
