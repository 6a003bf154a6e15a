package text

import (
	"strings"
	"unicode/utf8"
)

// RuneStart returns the offset at which the character that holds s[at] starts. Cutting s there splits no character.
// In text that is not UTF-8, it goes back no further than a character's length.
func RuneStart(s string, at int) int {
	earliest := max(0, at-(utf8.UTFMax-1))
	for at > earliest && !utf8.RuneStart(s[at]) {
		at--
	}
	return at
}

// Opening returns the whole characters among the first bytes of s.
func Opening(s string, bytes int) string { return strings.ToValidUTF8(s[:min(len(s), bytes)], "") }
