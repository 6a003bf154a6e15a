package bpe

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// validUTF8 replaces bytes that are not UTF-8, which the reference cannot be given at all.
func validUTF8(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	return strings.ToValidUTF8(text, "\ufffd")
}

// A character is a code point with its canonical combining class, which is 0 for all but some marks.
type character struct {
	r         rune
	combining uint8
}

// composeNFC returns text in Unicode's normalization form C. It differs from [norm.NFC], which
// inserts a joiner after every 30 marks where the reference does not.
func composeNFC(text string) string {
	if norm.NFC.QuickSpanString(text) == len(text) {
		return text
	}
	out := make([]rune, 0, len(text))
	base := -1 // the position in out of the last character of class 0
	var previous uint8
	for _, c := range decompose(text) {
		if base >= 0 && (base == len(out)-1 || previous < c.combining) {
			if composed, ok := composePair(out[base], c.r); ok {
				out[base] = composed
				continue
			}
		}
		if c.combining == 0 {
			base = len(out)
		}
		previous = c.combining
		out = append(out, c.r)
	}
	return string(out)
}

// decompose returns text in normalization form D.
func decompose(text string) []character {
	chars := make([]character, 0, len(text))
	for _, r := range text {
		if r < utf8.RuneSelf || newerThanNormalizer.contain(r) {
			chars = append(chars, character{r: r})
			continue
		}
		for _, part := range norm.NFD.String(string(r)) {
			chars = append(chars, character{part, norm.NFD.PropertiesString(string(part)).CCC()})
		}
	}
	for start := 0; start < len(chars); start++ {
		end := start
		for end < len(chars) && chars[end].combining != 0 {
			end++
		}
		slices.SortStableFunc(chars[start:end], func(a, b character) int { return cmp.Compare(a.combining, b.combining) })
		start = end
	}
	return chars
}

// composePair returns the one character that stands for base followed by next, if there is one.
func composePair(base, next rune) (rune, bool) {
	if next < utf8.RuneSelf || newerThanNormalizer.contain(next) {
		return 0, false
	}
	pair := string([]rune{base, next})
	composed := norm.NFC.String(pair)
	r, size := utf8.DecodeRuneInString(composed)
	return r, size == len(composed) && norm.NFD.String(composed) == norm.NFD.String(pair)
}
