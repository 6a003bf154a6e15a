package bpe

import (
	"strings"
	"unicode/utf8"
)

// Text is split into words by a regular expression, and no token crosses the end of a word. The
// expressions in use look ahead, which Go's regexp cannot do, and a backtracking engine has no bound on
// its time. So each one that is supported is written out as a function.
const (
	gpt2Pattern = `'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+`

	o200kPattern = `[^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]*[\p{Ll}\p{Lm}\p{Lo}\p{M}]+(?i:'s|'t|'re|'ve|'m|'ll|'d)?` +
		`|[^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]+[\p{Ll}\p{Lm}\p{Lo}\p{M}]*(?i:'s|'t|'re|'ve|'m|'ll|'d)?` +
		`|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+`
)

// splitters has a function for each pattern. It returns the length in bytes of the first word of a
// text that is not empty.
var splitters = map[string]func(text string) int{gpt2Pattern: gpt2WordLen, o200kPattern: o200kWordLen}

var contractions = []string{"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"}

func gpt2WordLen(text string) int {
	if text[0] == '\'' {
		for _, contraction := range contractions {
			if strings.HasPrefix(text, contraction) {
				return len(contraction)
			}
		}
	}
	start := skipOneSpace(text)
	for _, classes := range [...]class{letter, number, symbol | mark} {
		if end := skip(text, start, classes); end > start {
			return end
		}
	}
	return spacesLen(text)
}

func o200kWordLen(text string) int {
	first, firstSize := utf8.DecodeRuneInString(text)
	firstClass := classOf(first)
	if firstClass == number {
		return digitsLen(text)
	}
	start := 0
	if firstClass&letter == 0 && first != '\r' && first != '\n' {
		start = firstSize
	}
	end := lowerWordEnd(text, start)
	if end == 0 && firstClass == mark {
		end = firstSize // the mark is a word itself, and not the prefix of one
	}
	if end == 0 {
		if upperEnd := skip(text, start, upper); upperEnd > start {
			end = upperEnd
		}
	}
	if end > 0 {
		return end + foldedContractionLen(text[end:])
	}

	start = skipOneSpace(text)
	if end = skip(text, start, symbol|mark); end > start {
		return len(text) - len(strings.TrimLeft(text[end:], "\r\n/"))
	}
	if lastBreak := strings.LastIndexAny(text[:skip(text, 0, space)], "\r\n"); lastBreak >= 0 {
		return lastBreak + 1
	}
	return spacesLen(text)
}

// lowerWordEnd matches any capitals and then at least one small letter at text[start:]. Marks and
// letters without case count as both. It returns the end of the match, or 0 if there is none.
func lowerWordEnd(text string, start int) int {
	end := 0
	for i, r := range text[start:] {
		switch classOf(r) {
		case lower:
			return skip(text, start+i, lower|caseless|mark)
		case caseless, mark:
			end = start + i + utf8.RuneLen(r)
		case upper:
		default:
			return end
		}
	}
	return end
}

// foldedContractionLen returns the length of the contraction, in either case, that text starts with, or 0.
func foldedContractionLen(text string) int {
	if !strings.HasPrefix(text, "'") {
		return 0
	}
	for _, contraction := range contractions {
		if len(text) >= len(contraction) && strings.EqualFold(text[:len(contraction)], contraction) {
			return len(contraction)
		}
	}
	if longS := "'ſ"; strings.HasPrefix(text, longS) {
		return len(longS)
	}
	return 0
}

// digitsLen matches up to three digits.
func digitsLen(text string) int {
	count := 0
	for i, r := range text {
		if count == 3 || classOf(r) != number {
			return i
		}
		count++
	}
	return len(text)
}

// spacesLen matches white space. It leaves the last of several spaces for the word that follows.
func spacesLen(text string) int {
	end := skip(text, 0, space)
	_, lastSize := utf8.DecodeLastRuneInString(text[:end])
	if end == len(text) || end == lastSize {
		return end
	}
	return end - lastSize
}

func skipOneSpace(text string) int {
	return len(text) - len(strings.TrimPrefix(text, " "))
}

// skip returns the position of the first character at or after start that is in none of classes.
func skip(text string, start int, classes class) int {
	for i, r := range text[start:] {
		if classOf(r)&classes == 0 {
			return start + i
		}
	}
	return len(text)
}
