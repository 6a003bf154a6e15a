package text

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A name is a word, or words joined as in get_user, a-b.go, v1.2, 10,000 or don't.

// nameLength returns the length of the name that s starts with.
func nameLength(s string) int {
	n := span(s, isWord)
	for {
		separator := separatorLength(s[:n], s[n:])
		word := span(s[n+separator:], isWord)
		if separator == 0 || word == 0 {
			break
		}
		n += separator + word
	}
	if isLanguage(s[:n], s[n:]) {
		n += span(s[n:], func(r rune) bool { return r == '+' || r == '#' })
	}
	return n
}

// separatorLength returns the length of the separator that s starts with, or 0 if s does not start
// with one. before is the part of the name that comes before s.
func separatorLength(before, s string) int {
	switch {
	case s == "":
		return 0
	case s[0] == '_':
		return span(s, func(r rune) bool { return r == '_' })
	case s[0] == '-' || s[0] == '.' || s[0] == '\'':
		return 1
	case s[0] == ',' && isDigit(before[len(before)-1]) && span(s[1:], unicode.IsDigit) == 3:
		return 1
	}
	return 0
}

// isLanguage reports whether word, with what comes after it, is a name such as C++ or C#.
func isLanguage(word, after string) bool {
	return len(word) == 1 && !isDigit(word[0]) && (strings.HasPrefix(after, "++") || strings.HasPrefix(after, "#"))
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// appendName appends the words of a name and, if there are several, the whole.
// getUserById, get_user_by_id and get-user-by-id have the same terms.
func appendName(terms []Term, name string) []Term {
	if elided, rest := cutElision(name); elided != "" {
		terms = append(terms, Term{Text: strings.ToLower(elided), Word: elided, Class: Stop})
		name = rest
	}
	name = strings.ReplaceAll(dropClitic(name), ",", "")
	first := len(terms)
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '_' || r == '-' || r == '.' }) {
		for part != "" {
			n := firstWordLength(part)
			if t := word(part[:n]); t.Text != "" { // an accent alone folds to nothing
				terms = append(terms, t)
			}
			part = part[n:]
		}
	}
	if len(terms) > first+1 {
		whole := word(removeSeparators(name))
		whole.Class = Compound
		terms = append(terms, whole)
	}
	return terms
}

// dropClitic removes the ending from Ana's, we've, Turkish Ankara'da and their like.
func dropClitic(name string) string {
	if i := strings.LastIndexByte(name, '\''); i > 0 {
		switch strings.ToLower(name[i+1:]) {
		case "s", "m", "d", "re", "ve", "ll":
			return name[:i]
		}
		if i > 1 && isTurkishEnding(name[i+1:]) {
			return name[:i]
		}
	}
	return name
}

// removeSeparators removes hyphens and underscores, unless they keep two numbers apart.
func removeSeparators(name string) string {
	fused := make([]byte, 0, len(name))
	for i, b := range []byte(name) {
		if b != '-' && b != '_' || isDigit(name[i-1]) && isDigit(name[i+1]) {
			fused = append(fused, b)
		}
	}
	return string(fused)
}

// firstWordLength returns the length of the first word of an identifier such as
// parseHTTPHeader, utf8Decode or 250ms. One that mixes letters and digits more than
// that is a hash or an id, and stays whole.
func firstWordLength(s string) int {
	// A boundary is a place where a letter and a digit meet.
	var firstBoundary, lastBoundary, boundaries int
	for i := 1; i < len(s) && boundaries <= 2; i++ {
		if isDigit(s[i]) != isDigit(s[i-1]) {
			firstBoundary = cmp.Or(firstBoundary, i)
			lastBoundary = i
			boundaries++
		}
	}
	if boundaries > 2 || boundaries == 2 && !startsWord(s[lastBoundary:]) || len(s) > maxTermBytes {
		return len(s)
	}
	var previous rune
	for i, r := range s {
		if i > 0 && (i == firstBoundary || unicode.IsUpper(r) && capitalStartsWord(previous, s[i+utf8.RuneLen(r):])) {
			return i
		}
		previous = r
	}
	return len(s)
}

func startsWord(s string) bool {
	return len(s) > 1 && unicode.IsUpper(rune(s[0])) && unicode.IsLower(rune(s[1]))
}

// capitalStartsWord reports whether a capital between previous and rest begins a word.
// The last of a run of capitals does, unless all that follows is a plural (URLs).
func capitalStartsWord(previous rune, rest string) bool {
	lower := rest[:span(rest, unicode.IsLower)]
	return unicode.IsLower(previous) || unicode.IsUpper(previous) && lower != "" && lower != "s"
}
