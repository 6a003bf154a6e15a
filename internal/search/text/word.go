package text

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// Word matches a word as it is written, or one character of a script without spaces.
var Word = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|[^\s\pP\pS\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]+`)
})

// Blank reports whether s has nothing to see: only spaces and invisible format characters.
func Blank(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return !unicode.IsSpace(r) && !unicode.Is(unicode.Cf, r) })
}
