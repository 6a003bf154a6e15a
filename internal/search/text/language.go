package text

import (
	"iter"
	"math/bits"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/danish"
	"github.com/blevesearch/snowballstem/dutch"
	"github.com/blevesearch/snowballstem/finnish"
	"github.com/blevesearch/snowballstem/french"
	"github.com/blevesearch/snowballstem/german"
	"github.com/blevesearch/snowballstem/hungarian"
	"github.com/blevesearch/snowballstem/irish"
	"github.com/blevesearch/snowballstem/italian"
	"github.com/blevesearch/snowballstem/norwegian"
	"github.com/blevesearch/snowballstem/portuguese"
	"github.com/blevesearch/snowballstem/romanian"
	"github.com/blevesearch/snowballstem/spanish"
	"github.com/blevesearch/snowballstem/swedish"
	"github.com/blevesearch/snowballstem/turkish"
)

// A language is one that is written in Latin letters, other than English.
type language struct {
	functionWords string
	letters       string                       // those that it has beyond a to z
	stem          func(*snowballstem.Env) bool // nil if Snowball has no stemmer for it
	compounds     bool                         // it writes a compound as one word
}

var languages = [...]language{
	{functionWords: germanWords, letters: "äöüß", stem: german.Stem, compounds: true},
	{functionWords: spanishWords, letters: "áéíóúñü", stem: spanish.Stem},
	{functionWords: frenchWords, letters: "àâçéèêëîïôùûœ", stem: french.Stem},
	{functionWords: italianWords, letters: "àèéìòù", stem: italian.Stem},
	{functionWords: portugueseWords, letters: "áàâãçéêíóôõú", stem: portuguese.Stem},
	{functionWords: dutchWords, letters: "ëï", stem: dutch.Stem, compounds: true},
	{functionWords: swedishWords, letters: "åäö", stem: swedish.Stem, compounds: true},
	{functionWords: danishWords, letters: "åæø", stem: danish.Stem, compounds: true},
	{functionWords: norwegianWords, letters: "åæø", stem: norwegian.Stem, compounds: true},
	{functionWords: finnishWords, letters: "äö", stem: finnish.Stem, compounds: true},
	{functionWords: hungarianWords, letters: "áéíóöőúüű", stem: hungarian.Stem, compounds: true},
	{functionWords: romanianWords, letters: "ăâîșşțţ", stem: romanian.Stem},
	{functionWords: turkishWords, letters: "çğıöşü", stem: turkish.Stem},
	{functionWords: irishWords, letters: "áéíóú", stem: irish.Stem},
	{functionWords: polishWords, letters: "ąćęłńóśźż"},
	{functionWords: czechWords, letters: "áčďéěíňóřšťúůýž"},
	{functionWords: indonesianWords},
	{functionWords: vietnameseWords, letters: "ăâđêôơưàáãèéìíòóùúýạảấầậắặếềểệịọỏốồổộớờởợụủứừửữự"},
}

// A languageSet has a bit for each position in languages.
type languageSet uint32

func (set languageSet) has(position int) bool { return set&(1<<position) != 0 }

// A Language stands for one of the languages that are written in Latin letters, other than English.
// Indexes store these numbers.
type Language uint8

// SignsOf returns the languages that one of the [Chunks] of a text is a good sign of. Most chunks are a sign of none.
func SignsOf(chunk string) []Language {
	set := lettersSuggest(chunk)
	if function := functionWords()[chunk]; function.sign == clearSign {
		set = function.languages
	}
	// What many languages share is a sign of none of them, and nor is a name.
	if set == 0 || bits.OnesCount32(uint32(set)) > 2 || strings.ContainsFunc(chunk, unicode.IsUpper) {
		return nil
	}
	var signs []Language
	for i := range languages {
		if set.has(i) {
			signs = append(signs, Language(i))
		}
	}
	return signs
}

// What a word adds to the evidence for a language.
const (
	faintSign = 1 // a function word that is an English word too
	weakSign  = 2 // a very short function word, a part of names, or a word with one of the language's letters
	clearSign = 4 // any other function word, or a word with ı or ß that is not a name
)

// A functionWord says which languages have a word, and how much of a sign of them it is.
type functionWord struct {
	languages languageSet
	sign      int
}

var functionWords = sync.OnceValue(func() map[string]functionWord {
	words := make(map[string]functionWord, 2048)
	for i, l := range languages {
		for w := range strings.FieldsSeq(l.functionWords) {
			sign := clearSign
			if isStopWord(w) || len(w) == 1 {
				sign = faintSign
			} else if len(w) == 2 {
				sign = weakSign
			}
			words[w] = functionWord{words[w].languages | 1<<i, sign}
		}
	}
	for list, sign := range map[string]int{alsoEnglish: faintSign, nameParticles: weakSign} {
		for w := range strings.FieldsSeq(list) {
			words[w] = functionWord{words[w].languages, sign}
		}
	}
	return words
})

// IsEnglish reports whether s may be English. It is false only if s is evidently in another language or
// script. It is true of code, of a few words that give no sign, and of English with a foreign name in it.
func IsEnglish(s string) bool {
	e := gatherEvidence(s)
	return !e.isOtherScript() && e.evident() == 0
}

// IsSurelyEnglish reports whether s has a word that only English has, and is not evidently in another language.
func IsSurelyEnglish(s string) bool {
	return gatherEvidence(s).english >= clearSign && IsEnglish(s)
}

// evidence is what the words of a text say of its language.
type evidence struct {
	english     int // the signs of English
	signs       [len(languages)]int
	foreign     languageSet // the languages of which there is more than a faint sign
	latinWords  int
	otherScript int // the words in other scripts
}

func (e *evidence) isOtherScript() bool {
	return clearSign*e.otherScript > e.english && 4*e.otherScript >= e.latinWords
}

// evident returns the language that the text is evidently in, or several if they are equally likely.
func (e *evidence) evident() languageSet {
	var best languageSet
	// One foreign word in many is a borrowed word.
	most := max(clearSign, e.english+1, e.latinWords/2)
	for i, signs := range e.signs {
		if signs < most || !e.foreign.has(i) {
			continue
		}
		if signs > most {
			best, most = 0, signs
		}
		best |= 1 << i
	}
	return best
}

func (e *evidence) add(set languageSet, sign int) {
	for i := range languages {
		if set.has(i) {
			e.signs[i] += sign
		}
	}
	if sign > faintSign {
		e.foreign |= set
	}
}

// gatherEvidence reads the start of s.
func gatherEvidence(s string) evidence {
	const enoughBytes = 1024
	s = normalize(s[:min(len(s), enoughBytes)])
	var e evidence
	if strings.ContainsAny(s, "¿¡") {
		e.add(languagesWithLetter('ñ'), clearSign)
	}
	e.otherScript = countOtherScriptWords(s)
	var previous proseWord
	for w := range proseWords(s) {
		e.latinWords++
		if previous.text != "" {
			e.addWord(previous, w.capital)
		}
		previous = w
	}
	if previous.text != "" {
		e.addWord(previous, false)
	}
	return e
}

// addWord adds what one word says. A capital in mid-sentence marks a name, which says nothing
// unless it has a Turkish ending.
func (e *evidence) addWord(w proseWord, beforeCapital bool) {
	if w.capital && hasTurkishEnding(w.text) {
		e.add(languagesWithLetter('ı'), weakSign)
	}
	if w.capital && !w.startsSentence && w.text != "I" {
		return
	}
	lower := strings.ToLower(w.text)
	if elided, rest := cutElision(lower); elided != "" {
		e.add(functionWords()["la"].languages&languagesWithLetter('è'), clearSign) // French and Italian
		lower = rest
	}
	lower = dropClitic(lower)
	function := functionWords()[lower]
	insideName := beforeCapital && (w.afterCapital || w.capital) && function.sign < clearSign
	if !insideName {
		e.add(function.languages, function.sign)
	}
	switch {
	case isStopWord(lower) && function.languages == 0:
		e.english += clearSign
	case isStopWord(lower):
		e.english += faintSign
	case !w.capital && strings.ContainsAny(lower, "ıß"): // English borrows no word with these
		e.add(lettersSuggest(lower), clearSign)
	case !w.capital || !beforeCapital:
		e.add(lettersSuggest(lower), weakSign)
	}
}

// lettersSuggest returns the languages that have any of the accented letters of a word.
func lettersSuggest(lower string) (set languageSet) {
	if isASCII(lower) || isBorrowed(lower) {
		return 0
	}
	for _, r := range lower {
		set |= languagesWithLetter(r)
	}
	return set
}

func languagesWithLetter(r rune) (set languageSet) {
	for i, l := range languages {
		if strings.ContainsRune(l.letters, r) {
			set |= 1 << i
		}
	}
	return set
}

// isBorrowed reports whether English writes a word with its accents.
func isBorrowed(lower string) bool {
	switch strings.TrimSuffix(lower, "s") {
	case "café", "résumé", "resumé", "naïve", "cliché", "façade", "fiancé", "fiancée", "déjà", "à", "crème", "brûlée",
		"jalapeño", "piñata", "sauté", "entrée", "décor", "purée", "crêpe", "rosé", "touché", "voilà", "über":
		return true
	}
	return false
}

// A proseWord is a word of Latin letters that is not part of a path, a flag or an identifier.
type proseWord struct {
	text                                  string
	capital, afterCapital, startsSentence bool
}

func proseWords(s string) iter.Seq[proseWord] {
	isNotProse := func(r rune) bool { return r != '\'' && r != '-' && !unicode.Is(unicode.Latin, r) }
	return func(yield func(proseWord) bool) {
		startsSentence, afterCapital := true, false
		for field := range strings.FieldsSeq(s) {
			word := strings.TrimRight(strings.TrimLeft(field, `¿¡("'“„«*`), `.,:;!?)"'”“»*`)
			first, size := utf8.DecodeRuneInString(word)
			capital := unicode.IsUpper(first)
			if unicode.IsLetter(first) && !strings.ContainsFunc(word, isNotProse) {
				// Of est-il and dis-moi the last part tells the language. That of e-mail and follow-up tells nothing.
				if _, last, _ := strings.Cut(word, "-"); functionWords()[last].sign == clearSign {
					word, size = last, 0
				}
				isAcronym := strings.ContainsFunc(word[size:], unicode.IsUpper) && !strings.Contains(word, "'")
				if !yield(proseWord{word, capital, afterCapital, startsSentence && !isAcronym}) {
					return
				}
			}
			// The capital that starts a sentence may start a name too.
			afterCapital = capital
			startsSentence = strings.ContainsAny(field[len(field)-1:], ".!?:")
		}
	}
}

// countOtherScriptWords counts the words of s that are not in Latin letters. Two characters of an unspaced
// script count as a word. A letter alone, such as λ, is a symbol.
func countOtherScriptWords(s string) int {
	if isASCII(s) {
		return 0
	}
	var words, unspaced, run int
	for _, r := range s {
		switch {
		case isUnspaced(r):
			unspaced++
		case r >= 0x370 && unicode.In(r, unicode.L, unicode.M) && !unicode.Is(unicode.Latin, r):
			run++
			if run == 2 {
				words++
			}
		default:
			run = 0
		}
	}
	return words + (unspaced+1)/2
}
