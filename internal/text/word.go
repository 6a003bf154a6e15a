package text

import (
	"regexp"
	"sync"
)

// Word matches a word as it is written, or one character of a script without spaces.
var Word = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|[^\s\pP\pS\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]+`)
})
