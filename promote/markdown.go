package promote

import (
	"regexp"
	"strings"

	"github.com/loam-memory/loam/internal/markdown"
)

// reference is what a forge could take for a mention, or an issue that a keyword closes.
var reference = regexp.MustCompile(`(?i)[@#!]|\bGH-|/(issues|pulls?)/`)

// quoted returns s as a code span for a pull request. Forges look for mentions and issues
// in the raw text too, so each is also broken by an invisible character.
func quoted(s string) string {
	s = reference.ReplaceAllString(clip(s, 400), "$0\u2060")
	return "`" + strings.ReplaceAll(s, "`", "'") + "`"
}

func clip(s string, most int) string {
	if runes := []rune(markdown.OneLine(s[:min(len(s), 8*most)])); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return markdown.OneLine(s[:min(len(s), 8*most)])
}
