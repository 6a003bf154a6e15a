package redact

import "strings"

// lookahead is how far a value is read before it is judged.
const lookahead = 128

// maxQuotedBytes is how far the closing quote of an argument or a cell is looked for.
const maxQuotedBytes = 4096

// A span is a range of bytes in the text being scanned.
type span struct{ start, end int }

func (p span) of(s string) string { return s[p.start:p.end] }

// A class is a set of bytes.
type class uint16

const (
	lower class = 1 << iota
	upper
	digit
	joiner  // _ and -
	dot     // .
	padding // +, / and =, which base64 adds to letters and digits
	blank   // space and tab
	newline
	quote
	bare // may be part of a value that has no quotes

	letter     = lower | upper
	alnum      = letter | digit
	wordByte   = alnum | joiner
	tokenByte  = wordByte | dot | padding
	base64Byte = alnum | padding
)

var classes = func() (table [256]class) {
	add := func(c class, members string) {
		for i := range len(members) {
			table[members[i]] |= c
		}
	}
	add(lower|bare, "abcdefghijklmnopqrstuvwxyz")
	add(upper|bare, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	add(digit|bare, "0123456789")
	add(joiner|bare, "_-")
	add(dot|bare, ".")
	add(padding|bare, "+/=")
	add(bare, "!#$%&()*,:;<>?@[]^{|}~")
	add(blank, " \t")
	add(newline, "\r\n")
	add(quote, "\"'`")
	return table
}()

func (c class) has(b byte) bool { return classes[b]&c != 0 }

// at reports whether s has a byte of class c at i, which may be out of range.
func (c class) at(s string, i int) bool { return 0 <= i && i < len(s) && c.has(s[i]) }

// skip returns the end of the run of class c that starts at i.
func (c class) skip(s string, i int) int {
	for i < len(s) && c.has(s[i]) {
		i++
	}
	return i
}

func (c class) all(s string) bool { return c.skip(s, 0) == len(s) }

func (c class) any(s string) bool {
	for i := range len(s) {
		if c.has(s[i]) {
			return true
		}
	}
	return false
}

// nextWord returns the first run of letters, digits, _ and - at or after i. It
// starts at len(s) if there is none.
func nextWord(s string, i int) span {
	for i < len(s) && !wordByte.has(s[i]) {
		if s[i] == '\\' && i+1 < len(s) && (s[i+1] == 'n' || s[i+1] == 't') {
			i++ // an escape's letter is no part of the word after it
		}
		i++
	}
	return span{i, wordByte.skip(s, i)}
}

// skipAny returns the end of the run of members that starts at i.
func skipAny(s string, i int, members string) int {
	for i < len(s) && strings.IndexByte(members, s[i]) >= 0 {
		i++
	}
	return i
}

// upTo returns s cut n bytes past i, so that indexes into it hold for s.
func upTo(s string, i, n int) string { return s[:min(len(s), i+n)] }

func hasAnyPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}

// equalFold is a cheaper [strings.EqualFold] for a word of lower-case letters.
func equalFold(s, word string) bool { return len(s) == len(word) && hasSuffixFold(s, word) }

func hasSuffixFold(s, word string) bool {
	if len(s) < len(word) {
		return false
	}
	for i := 1; i <= len(word); i++ {
		if s[len(s)-i]|0x20 != word[len(word)-i] {
			return false
		}
	}
	return true
}
