// Package tokens estimates how many tokens a language model makes of a text,
// without loading a vocabulary.
package tokens

import "unicode/utf8"

// Costs are in hundredths of a token. They were fitted to the larger of the
// cl100k_base and o200k_base counts on chat, code, JSON and translated messages.
const (
	token = 100

	// margin is added to the estimate, in percent. Without it the estimate is too low for half of all
	// texts, and with it for few.
	margin = 7
)

// Estimate returns about how many tokens s is. Since it guards budgets it
// leans high, by about a tenth on English and code. It does not allocate.
//
// It cuts s where byte-pair tokenizers do before they merge, into words,
// numbers, punctuation and space, and prices each piece by its shape.
func Estimate(s string) int {
	var total int64
	for i := 0; i < len(s); {
		var cost int
		switch b := s[i]; {
		case isLetter(b):
			cost, i = word(s, i)
		case isDigit(b):
			cost, i = number(s, i)
		case isSpace(b):
			cost, i = space(s, i)
		case b < utf8.RuneSelf:
			cost, i = punctuation(s, i)
		default:
			r, size := utf8.DecodeRuneInString(s[i:])
			cost, i = runeCost(r), i+size
		}
		total += int64(cost)
	}
	const unit = 100 * token
	return int((total*(100+margin) + unit - 1) / unit)
}

// number prices the digits at start: a token for every three.
func number(s string, start int) (cost, end int) {
	end = start + 1
	for end < len(s) && isDigit(s[end]) {
		end++
	}
	return (end - start + 2) / 3 * token, end
}

// space prices the white space at start. Line breaks cost a token, unless they merge with the
// punctuation before them. Indentation costs another. The last space is usually free, because it
// merges with the word that follows.
func space(s string, start int) (cost, end int) {
	indent, changes := start, 0
	for end = start; end < len(s) && isSpace(s[end]); end++ {
		if s[end] == '\n' || s[end] == '\r' {
			indent = end + 1
		}
		if end > start && s[end] != s[end-1] {
			changes++
		}
	}
	cost = max(0, end-start-16)*token/16 + max(0, changes-3)*token/2
	if indent > start && (start == 0 || !isPunctuation(s[start-1])) {
		cost += token
	}
	if end-indent > 1 {
		cost += token
	}
	switch {
	case end == indent:
	case end == len(s) || isDigit(s[end]):
		cost += token
	case s[end-1] == '\t':
		cost += 40
	case s[end] >= 0xe3: // U+3000 and up: CJK and emoji often leave the space alone
		cost += 50
	}
	return cost, end
}

// punctuation prices the marks at start. Vocabularies hold most runs of up to
// three marks, long runs of one mark, and many words with a mark in front.
func punctuation(s string, start int) (cost, end int) {
	changes := 0
	for end = start + 1; end < len(s) && isPunctuation(s[end]); end++ {
		if s[end] != s[end-1] {
			changes++
		}
	}
	if end == start+1 && end < len(s) && isLetter(s[end]) && start > 0 && s[start-1] != ' ' {
		switch s[start] {
		case '.', '_', '\'', '(':
			return 10, end
		}
		return 60, end
	}
	repeats := end - start - 1 - changes
	return token + 45*max(0, changes-2) + 25*max(0, changes-6) + 10*repeats, end
}

func isUpper(b byte) bool  { return 'A' <= b && b <= 'Z' }
func isLower(b byte) bool  { return 'a' <= b && b <= 'z' }
func isLetter(b byte) bool { return isLower(b | 0x20) }
func isDigit(b byte) bool  { return '0' <= b && b <= '9' }
func isSpace(b byte) bool  { return b == ' ' || b == '\n' || b == '\t' || b == '\r' }

func isPunctuation(b byte) bool {
	return b < utf8.RuneSelf && !isLetter(b) && !isDigit(b) && !isSpace(b)
}
