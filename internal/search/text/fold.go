package text

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/arabic"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/russian"
	"github.com/blevesearch/snowballstem/tamil"
	"golang.org/x/text/unicode/norm"
)

func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf })
}

// normalize gives one spelling to text that looks the same. It unifies full-width and composed
// forms, straightens apostrophes, and removes invisible marks.
func normalize(s string) string {
	if isASCII(s) {
		return s
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '’' || r == 'ʼ':
			return '\''
		case r == '‐':
			return '-'
		case r == utf8.RuneError || r == '\u200b':
			return ' '
		case unicode.In(r, unicode.Cf, unicode.Variation_Selector):
			return -1
		}
		return r
	}, norm.NFKC.String(s))
}

// Fold lowers the case of a word and removes its accents. Marks that spell the
// vowels of Indic scripts stay, and so does Russian й, a letter of its own.
func Fold(word string) string {
	word = strings.ToLower(word)
	if isASCII(word) {
		return word
	}
	var b strings.Builder
	for _, r := range norm.NFD.String(word) {
		if plain := plainLetter(r); plain != "" {
			b.WriteString(plain)
		} else if r >= 0x0700 || !unicode.Is(unicode.Mn, r) || r == '\u0306' && strings.HasSuffix(b.String(), "и") {
			b.WriteRune(r)
		}
	}
	return norm.NFC.String(b.String())
}

// plainLetter spells the letters that do not decompose into a base and an accent.
func plainLetter(r rune) string {
	switch r {
	case 'ß':
		return "ss"
	case 'æ':
		return "ae"
	case 'œ':
		return "oe"
	case 'ø':
		return "o"
	case 'ł':
		return "l"
	case 'đ':
		return "d"
	case 'ı':
		return "i"
	case 'ς':
		return "σ"
	}
	return ""
}

// word returns the term for one word.
func word(w string) Term {
	folded := Fold(w)
	if len(folded) > maxTermBytes {
		return Term{Text: strings.ToValidUTF8(folded[:maxTermBytes], ""), Word: w}
	}
	if isStopWord(folded) {
		return Term{Text: folded, Word: w, Class: Stop}
	}
	if acronym, ok := strings.CutSuffix(w, "s"); ok && len(acronym) > 1 && acronym == strings.ToUpper(acronym) {
		folded = strings.TrimSuffix(folded, "s")
	}
	return Term{Text: Stem(folded), Word: w}
}

// Stem returns the stem of a folded word. The script decides the stemmer: a word in Latin letters is taken
// for English, and [Query.Forms] makes up for that in other languages.
func Stem(folded string) string {
	env := snowballstem.NewEnv(baseForm(folded))
	switch first, _ := utf8.DecodeRuneInString(folded); {
	case strings.ContainsAny(folded, ".0123456789"):
	case first < utf8.RuneSelf:
		english.Stem(env)
	case unicode.Is(unicode.Cyrillic, first):
		russian.Stem(env)
	case unicode.Is(unicode.Arabic, first):
		env.SetCurrent(dropArabicArticle(folded))
		arabic.Stem(env)
	case unicode.Is(unicode.Tamil, first):
		tamil.Stem(env)
	}
	return cmp.Or(env.Current(), folded)
}
