package bpe

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// An addedToken is text that is read as one token wherever it appears.
type addedToken struct {
	ID         int32  `json:"id"`
	Content    string `json:"content"`
	SingleWord bool   `json:"single_word,omitzero"` // but not next to a letter or digit
	TrimLeft   bool   `json:"lstrip,omitzero"`      // it takes in the white space before it
	TrimRight  bool   `json:"rstrip,omitzero"`      // it takes in the white space after it
	Normalized bool   `json:"normalized,omitzero"`  // it is looked for in the normalized text
}

// An addedSet holds added tokens by their first byte, longest first.
type addedSet [256][]addedToken

func (s *addedSet) add(token addedToken) {
	list := &s[token.Content[0]]
	at, _ := slices.BinarySearchFunc(*list, token, func(a, b addedToken) int { return len(b.Content) - len(a.Content) })
	*list = slices.Insert(*list, at, token)
}

// find returns the first added token in text[from:], and the span of text that it covers.
// If there is none, it returns noID and the empty span at the end of text.
func (s *addedSet) find(text string, from int) (start, end int, id int32) {
	for start = from; start < len(text); start++ {
		token := s.longestAt(text[start:])
		if token == nil {
			continue
		}
		end = start + len(token.Content)
		if token.SingleWord && touchesWord(text[:start], text[end:]) {
			start = end - 1
			continue
		}
		if token.TrimLeft {
			start = from + len(strings.TrimRightFunc(text[from:start], unicode.IsSpace))
		}
		if token.TrimRight {
			end = len(text) - len(strings.TrimLeftFunc(text[end:], unicode.IsSpace))
		}
		return start, end, token.ID
	}
	return len(text), len(text), noID
}

func (s *addedSet) longestAt(text string) *addedToken {
	candidates := s[text[0]]
	for i := range candidates {
		if strings.HasPrefix(text, candidates[i].Content) {
			return &candidates[i]
		}
	}
	return nil
}

func touchesWord(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	return isWordCharacter(last) || isWordCharacter(next)
}

// isWordCharacter is \w as Unicode defines it for regular expressions.
func isWordCharacter(r rune) bool {
	if classOf(r) == number {
		return !unicode.Is(unicode.No, r)
	}
	return classOf(r)&(letter|mark) != 0 || unicode.In(r, unicode.Pc, unicode.Other_Alphabetic, unicode.Join_Control)
}
