package text

import (
	"iter"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// A Lexicon is the words of the memories that a query searches.
type Lexicon interface {
	// Speaks reports whether some of the memories are in the language, going by [SignsOf].
	Speaks(Language) bool
	// Holds reports whether some memory has the term.
	Holds(term string) bool
	// Words yields the terms that start with prefix, each with "" and with every [Term.Spelling] that it has.
	Words(prefix string) iter.Seq2[string, string]
}

// A Query is a query's terms, read in the languages that it may be in.
//
// A memory is often too short to show its language, so its terms never depend on one. All that does is
// worked out from the query, where a wrong guess loses nothing: a word always finds itself.
type Query struct {
	// Terms are as [Terms] returns them, except that the function words of the query's language are of class [Stop].
	Terms []Term

	lexicon   Lexicon
	languages languageSet
	noSign    bool // the query does not show its language
}

// ReadQuery reads s in the language that it is evidently in. If it shows none, as one word seldom does,
// it is read in the languages of the lexicon. That may be nil, if only the terms are wanted.
func ReadQuery(s string, lexicon Lexicon) Query {
	e := gatherEvidence(s)
	evident := e.evident()
	q := Query{Terms: Terms(s), lexicon: lexicon, languages: evident, noSign: evident == 0 && e.english < clearSign}
	if lexicon != nil && (evident != 0 || q.noSign) {
		var spoken languageSet
		for i := range languages {
			if lexicon.Speaks(Language(i)) {
				spoken |= 1 << i
			}
		}
		// Related languages are easily confused, so the lexicon has the last word.
		switch {
		case spoken&evident != 0:
			q.languages = spoken & evident
		case q.noSign:
			q.languages = spoken
		default:
			q.languages |= spoken & e.foreign
		}
	}
	if q.languages == 0 && isASCII(s) {
		return q
	}
	for i, t := range q.Terms {
		if t.Class != Compound && (isOtherScriptFunctionWord(t) || q.isFunctionWord(t.Word, i == 0, &e)) {
			q.Terms[i].Class = Stop
		}
	}
	return q
}

func (q Query) isFunctionWord(word string, first bool, e *evidence) bool {
	lower := strings.ToLower(word)
	function := functionWords()[lower]
	_, initial := utf8.DecodeRuneInString(word)
	switch {
	case function.languages&q.languages == 0:
		return false
	case strings.ContainsFunc(word[initial:], unicode.IsUpper): // MIT, UN
		return false
	case function.sign == clearSign:
		return true
	case word != lower && !first: // Dan, Los Angeles
		return false
	}
	// "die" and "war" are German only in a query that has some other sign of it.
	return function.sign > faintSign || function.languages&q.languages&e.foreign != 0
}

// otherScriptSet says of a folded word or a pair of characters whether it is a function word, if it is listed.
var otherScriptSet = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for w := range strings.FieldsSeq(otherScriptWords + functionPairs) {
		set[Fold(w)] = true
	}
	for w := range strings.FieldsSeq(contentPairs) {
		set[w] = false
	}
	return set
})

func isOtherScriptFunctionWord(t Term) bool {
	if first, _ := utf8.DecodeRuneInString(t.Text); first < utf8.RuneSelf || unicode.Is(unicode.Latin, first) {
		return false
	}
	if function, listed := otherScriptSet()[Fold(t.Word)]; listed {
		return function
	}
	return strings.ContainsAny(t.Word, functionCharacters)
}
