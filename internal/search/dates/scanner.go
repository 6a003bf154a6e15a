package dates

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A token is a run of letters, a run of digits, or one other character.
type token struct {
	start, end int
	n          int
	class      class
}

func (t token) len() int       { return t.end - t.start }
func (t token) is(r rune) bool { return t.class == mark && t.n == int(r) }

// A scanner reads tokens without allocating. To backtrack, restore a copy.
type scanner struct {
	text string
	tok  token // the next to be taken
	end  int   // of the last one taken
}

func newScanner(text string) scanner {
	s := scanner{text: text}
	s.advance()
	return s
}

func (s *scanner) advance() {
	s.end = s.tok.end
	for i := s.end; i < len(s.text); {
		c := s.text[i]
		switch {
		case c == ' ':
			i++
			continue
		case isLetter(c):
			s.scanWord(i)
			return
		case isDigit(c):
			s.scanNumber(i)
			return
		}
		r, size := utf8.DecodeRuneInString(s.text[i:])
		if r == '\n' || !unicode.IsSpace(r) {
			s.tok = token{i, i + size, int(r), mark}
			return
		}
		i += size
	}
	s.tok = token{start: len(s.text), end: len(s.text)}
}

func (s *scanner) scanWord(start int) {
	var lower [longestWord]byte
	rest, n := s.text[start:], 0
	for ; n < len(rest) && isLetter(rest[n]); n++ {
		if n < len(lower) {
			lower[n] = rest[n] | ' '
		}
	}
	s.tok = token{start: start, end: start + n, class: other}
	if n <= len(lower) {
		s.tok.class, s.tok.n = lookup(lower[:n])
	}
}

// scanNumber reads a run of digits. The token's value may overflow, so callers check its length first.
func (s *scanner) scanNumber(start int) {
	i, n := start, 0
	for ; i < len(s.text) && isDigit(s.text[i]); i++ {
		n = n*10 + int(s.text[i]-'0')
	}
	s.tok = token{start, i, n, digits}
	if i-start <= 2 && i+2 <= len(s.text) && !isLetter(s.at(i+2)) {
		switch s.text[i : i+2] {
		case "st", "nd", "rd", "th", "ST", "ND", "RD", "TH":
			s.tok = token{start, i + 2, n, ordinal}
		}
	}
}

// take consumes the next token if it is of class c, and returns its value.
func (s *scanner) take(c class) (n int, ok bool) {
	n = s.tok.n
	return n, s.skip(c)
}

func (s *scanner) skip(c class) bool { return s.skipIf(s.tok.class == c) }

func (s *scanner) skipMark(anyOf string) bool {
	return s.skipIf(s.tok.class == mark && strings.ContainsRune(anyOf, rune(s.tok.n)))
}

func (s *scanner) skipWord(word string) bool {
	return s.skipIf(strings.EqualFold(s.source(s.tok), word))
}

func (s *scanner) skipIf(ok bool) bool {
	if ok {
		s.advance()
	}
	return ok
}

// number consumes a run of least to most digits.
func (s *scanner) number(least, most int) (n int, ok bool) {
	t := s.tok
	return t.n, s.skipIf(t.class == digits && least <= t.len() && t.len() <= most)
}

func (s *scanner) peek() token {
	ahead := *s
	ahead.advance()
	return ahead.tok
}

func (s *scanner) source(t token) string { return s.text[t.start:t.end] }

// at returns the byte at i, or 0 outside the text.
func (s *scanner) at(i int) byte {
	if i < 0 || i >= len(s.text) {
		return 0
	}
	return s.text[i]
}

func isLetter(c byte) bool { return (c|' ')-'a' < 26 }
func isDigit(c byte) bool  { return c-'0' < 10 }
