// Package wordpiece turns text into the token ids that a BERT model reads. The ids
// are those of Hugging Face's tokenizers library, which the models were trained with.
package wordpiece

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Tokenizer is one model's vocabulary and settings. It is safe for concurrent use.
type Tokenizer struct {
	vocab         map[string]int32
	size          int
	unk, cls, sep int32
	special       []string // read as one token wherever they appear; longest first
	specialStart  [256]bool
	prefix        string // marks a piece that continues a word
	maxWord       int    // in characters; a longer word is unknown

	clean, lower, stripAccents, splitCJK bool
}

// Size is one more than the highest id.
func (t *Tokenizer) Size() int { return t.size }

// Encode returns [CLS], the start of text, and [SEP]: at most maxTokens ids, and at
// least those two. It reads no more of text than it needs.
func (t *Tokenizer) Encode(text string, maxTokens int) []int32 {
	ids := append(make([]int32, 0, max(2, min(maxTokens, len(text)/3+2))), t.cls)
	return append(t.appendText(ids, text, max(maxTokens-1, 1)), t.sep)
}

// EncodePair returns [CLS] a [SEP] b [SEP] in at most maxTokens ids, shortening the
// longer text first. The first firstLen ids have token type 0, and the rest type 1.
func (t *Tokenizer) EncodePair(a, b string, maxTokens int) (ids []int32, firstLen int) {
	room := max(maxTokens-3, 0)
	var first, second []int32
	// If room is odd, the spare token goes to the longer text. Finding out which that is means reading
	// both until one of them ends.
	for limit := room + 1; ; limit *= 4 {
		first, second = t.appendText(first[:0], a, limit), t.appendText(second[:0], b, limit)
		if room%2 == 0 || min(len(first), len(second)) < limit {
			break
		}
	}
	shorter, longer := &first, &second
	if len(first) > len(second) {
		shorter, longer = longer, shorter
	}
	if len(first)+len(second) > room {
		*shorter = (*shorter)[:min(len(*shorter), room/2)]
		*longer = (*longer)[:room-len(*shorter)]
	}
	ids = append(make([]int32, 0, len(first)+len(second)+3), t.cls)
	ids = append(append(ids, first...), t.sep)
	return append(append(ids, second...), t.sep), len(first) + 2
}

// appendText appends the tokens of text until ids has limit of them.
func (t *Tokenizer) appendText(ids []int32, text string, limit int) []int32 {
	word := make([]rune, 0, 128)
	endWord := func() {
		ids = t.appendWord(ids, word)
		word = word[:0]
	}
	var buf [8]rune
	for text != "" && len(ids) < limit {
		if token := t.specialAt(text); token != "" {
			endWord()
			ids = append(ids, t.vocab[token])
			text = text[len(token):]
			continue
		}
		char, size := utf8.DecodeRuneInString(text)
		text = text[size:]
		for _, r := range t.normalize(buf[:0], char) {
			switch {
			case unicode.IsSpace(r):
				endWord()
			case isPunct(r):
				endWord()
				word = append(word, r)
				endWord()
			case len(word) <= t.maxWord:
				word = append(word, r)
			}
		}
	}
	endWord()
	return ids[:min(len(ids), limit)]
}

// specialAt returns the special token that text starts with, or "".
func (t *Tokenizer) specialAt(text string) string {
	if t.specialStart[text[0]] {
		for _, token := range t.special {
			if strings.HasPrefix(text, token) {
				return token
			}
		}
	}
	return ""
}

// appendWord appends the longest known pieces of word from left to right, or one
// unknown token if they do not cover it.
func (t *Tokenizer) appendWord(ids []int32, word []rune) []int32 {
	if len(word) > t.maxWord {
		return append(ids, t.unk)
	}
	rest := make([]byte, 0, 128)
	for _, r := range word {
		rest = utf8.AppendRune(rest, r)
	}
	before := len(ids)
	for prefixLen := 0; len(rest) > prefixLen; prefixLen = len(t.prefix) {
		end := len(rest)
		id, known := t.vocab[string(rest)]
		for !known {
			_, size := utf8.DecodeLastRune(rest[:end])
			end -= size
			if end <= prefixLen {
				return append(ids[:before], t.unk)
			}
			id, known = t.vocab[string(rest[:end])]
		}
		ids = append(ids, id)
		rest = slices.Replace(rest, 0, end, []byte(t.prefix)...)
	}
	return ids
}
