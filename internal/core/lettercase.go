package core

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// SaysTheSame reports whether two texts differ only in spacing, a final full stop, and letter case that
// carries no meaning.
func SaysTheSame(a, b string) bool {
	if a == b {
		return true
	}
	if Normalize(a) != Normalize(b) {
		return false
	}
	wordsA, wordsB := strings.Fields(norm.NFC.String(a)), strings.Fields(norm.NFC.String(b))
	var previous string
	inCode := false
	for i := range min(len(wordsA), len(wordsB)) {
		x, y := strings.TrimRight(wordsA[i], ".。"), strings.TrimRight(wordsB[i], ".。")
		if x != y && (inCode || caseMatters(x, y, previous)) {
			return false
		}
		previous = x
		inCode = inCode != (strings.Count(x, "`")%2 == 1)
	}
	return true
}

// caseMatters reports whether two spellings of one word mean different things, given the word before.
func caseMatters(x, y, previous string) bool {
	const punctuation = `"'()[],;:!?`
	x, y = strings.Trim(x, punctuation), strings.Trim(y, punctuation)
	firstX, sizeX := utf8.DecodeRuneInString(x)
	firstY, sizeY := utf8.DecodeRuneInString(y)
	lastOfPrevious, _ := utf8.DecodeLastRuneInString(previous)
	letters := strings.ToLower(strings.TrimLeft(x, "0123456789."))

	isCode := firstX == '-' || strings.ContainsAny(x, "`/\\_=$%+")                        // -d, $path, %m, Ctrl+c
	isFileName := strings.Contains(x, ".") && x[sizeX:] != y[sizeY:]                      // README.md, but not Node.js
	isIdentifier := unicode.IsLower(firstX) && unicode.IsLower(firstY)                    // userId and userID
	isFormat := strings.Trim(letters, "ymdhs-:") == "" && strings.Contains(letters, "mm") // yyyy-MM and yyyy-mm
	followsNumber := unicode.IsDigit(firstX) || unicode.IsDigit(lastOfPrevious)
	isUnit := followsNumber && len(letters) <= 4 && letters != "am" && letters != "pm" // 5 Mb and 5 MB
	isKey := utf8.RuneCountInString(x) == 1 && previous != "" && letters != "a" && letters != "i"
	return isCode || isFileName || isIdentifier || isFormat || isUnit || isKey
}
