// Package text turns what people write, prose and code alike, into search terms.
package text

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Term is one searchable unit of a text.
type Term struct {
	// Text is what the index holds: folded and stemmed.
	Text string
	// Word is the term as it was written.
	Word  string
	Class Class
}

// Class says what sort of term a [Term] is, and so how much a match on it is worth.
type Class uint8

// The classes of term.
const (
	Content  Class = iota // an ordinary word, or a pair of characters in an unspaced script
	Stop                  // a function word
	Compound              // a whole identifier or file name, whose parts are terms too
	Fragment              // one character of an unspaced script, which may be a word
)

// maxTermBytes keeps a pasted blob out of the dictionary. Longer terms are cut,
// the same way in memories and queries.
const maxTermBytes = 64

// Chunks splits s into pieces whose terms do not depend on their surroundings,
// so that a caller with much text can remember each piece's terms.
func Chunks(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for chunk := range strings.FieldsSeq(s) {
			for chunk != "" && isEdgePunctuation(chunk[len(chunk)-1]) {
				chunk = chunk[:len(chunk)-1]
			}
			for chunk != "" && isEdgePunctuation(chunk[0]) {
				chunk = chunk[1:]
			}
			if chunk != "" && !yield(chunk) {
				return
			}
		}
	}
}

func isEdgePunctuation(b byte) bool {
	switch b {
	case '.', ',', ':', ';', '!', '?', '"', '\'', '`', '*', '(', ')', '[', ']':
		return true
	}
	return false
}

// Terms returns the terms of s, in order.
func Terms(s string) []Term {
	var terms []Term
	for chunk := range Chunks(s) {
		terms = AppendTerms(terms, chunk)
	}
	return terms
}

// AppendTerms appends the terms of one of the [Chunks] of a text.
func AppendTerms(terms []Term, chunk string) []Term {
	for s := normalize(chunk); s != ""; {
		r, n := utf8.DecodeRuneInString(s)
		switch {
		case isUnspaced(r):
			n = span(s, isUnspaced)
			terms = appendUnspaced(terms, s[:n])
		case isWord(r):
			n = nameLength(s)
			terms = appendName(terms, s[:n])
		case unicode.Is(unicode.So, r): // emoji
			terms = append(terms, Term{Text: s[:n], Word: s[:n]})
		}
		s = s[n:]
	}
	return terms
}

func isWord(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	return unicode.In(r, unicode.L, unicode.N, unicode.M) && !isUnspaced(r)
}

// isUnspaced reports whether r is of a script where spaces do not mark the words.
// Korean has spaces, but glues particles to its nouns.
func isUnspaced(r rune) bool {
	return r >= 0x0e00 && (r == 'ー' || unicode.In(r,
		unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// span returns the length of the longest prefix of s whose runes all satisfy f.
func span(s string, f func(rune) bool) int { return len(s) - len(strings.TrimLeftFunc(s, f)) }

// appendUnspaced takes every pair of characters as a word, which needs no dictionary.
func appendUnspaced(terms []Term, run string) []Term {
	previous := -1
	for i, r := range run {
		end := i + utf8.RuneLen(r)
		if previous >= 0 {
			terms = append(terms, Term{Text: run[previous:end], Word: run[previous:end]})
		}
		switch char := run[i:end]; {
		case char == run:
			terms = append(terms, Term{Text: char, Word: char})
		case unicode.Is(unicode.Han, r) || i == 0 && unicode.Is(unicode.Hangul, r):
			terms = append(terms, Term{Text: char, Word: char, Class: Fragment})
		}
		previous = i
	}
	return terms
}
