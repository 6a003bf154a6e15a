package bpe

import (
	"unicode"
	"unicode/utf8"
)

// A class is a kind of character that the patterns tell apart. Each character is in exactly one.
type class uint8

const (
	upper class = 1 << iota
	lower
	caseless
	mark
	number
	space
	symbol // anything else

	letter = upper | lower | caseless
)

func classOf(r rune) class {
	switch {
	case unicode.IsLower(r):
		return lower
	case unicode.IsSpace(r):
		return space
	case unicode.IsUpper(r) || unicode.IsTitle(r):
		return upper
	case unicode.IsNumber(r):
		return number
	case r < utf8.RuneSelf:
		return symbol
	case unicode.IsLetter(r):
		return caseless
	case unicode.IsMark(r):
		return mark
	}
	for _, newer := range newerThanGo {
		if newer.spans.contain(r) {
			return newer.class
		}
	}
	return symbol
}
