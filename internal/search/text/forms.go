package text

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
)

// Spelling returns a term's word in lower case, if it is in Latin letters and has accents. Otherwise it
// returns "". The term has lost those accents, and stemmers need them.
func (t Term) Spelling() string {
	if t.Class != Content || isASCII(t.Word) || len(t.Word) > maxTermBytes || !isLatinWord(t.Word) {
		return ""
	}
	return strings.ToLower(t.Word)
}

func isLatinWord(word string) bool {
	return !strings.ContainsFunc(word, func(r rune) bool { return !unicode.Is(unicode.Latin, r) })
}

// Forms returns a query term's text, followed by the terms of the lexicon that are other forms of its
// word in the query's languages.
func (q Query) Forms(t Term) []string {
	const shortestStem = 3
	forms := []string{t.Text}
	if t.Class != Content {
		return forms
	}
	if first, _ := utf8.DecodeRuneInString(t.Text); unicode.Is(unicode.Hebrew, first) {
		for _, form := range hebrewForms(t.Text) {
			if !slices.Contains(forms, form) && q.lexicon.Holds(form) {
				forms = append(forms, form)
			}
		}
		return forms
	}
	return append(forms, q.inflections(t, q.languages, shortestStem)...)
}

// PossibleForms returns the terms of the lexicon that are other forms of a word in any language at all. It is
// for when neither the query nor the memories show their language. Short stems are often alike by chance,
// so it goes by long ones only.
func (q Query) PossibleForms(t Term) []string {
	const shortestStem = 6
	if !q.noSign || t.Class != Content {
		return nil
	}
	return q.inflections(t, ^q.languages, shortestStem)
}

// Parts returns the terms of the lexicon that are the longest start and the longest end of a word, if the
// query is in a language that writes compounds as one word: Daten and Sicherung, for Datensicherung.
func (q Query) Parts(t Term) []string {
	const shortest = 5
	compounds := false
	for i, l := range languages {
		compounds = compounds || l.compounds && q.languages.has(i)
	}
	word := Fold(t.Word)
	if !compounds || t.Class != Content || len(word) > maxTermBytes || !isASCII(word) {
		return nil
	}
	var head, tail string
	for cut := shortest - 1; cut <= len(word)-shortest+1; cut++ {
		if term := Stem(word[:cut]); cut >= shortest && q.lexicon.Holds(term) {
			head = term
		}
		if term := Stem(word[cut:]); tail == "" && len(word)-cut >= shortest && q.lexicon.Holds(term) {
			tail = term
		}
	}
	return slices.DeleteFunc([]string{head, tail}, func(term string) bool { return term == "" })
}

// inflections returns the other terms of the lexicon whose words have the same stem as t's, in one of some languages.
func (q Query) inflections(t Term, set languageSet, shortestStem int) []string {
	if set == 0 || len(t.Word) > maxTermBytes || !isLatinWord(t.Word) {
		return nil
	}
	var found []string
	for i, l := range languages {
		if !set.has(i) || l.stem == nil {
			continue
		}
		stem := l.foldedStem(l.lower(t.Word))
		if len(stem) < shortestStem {
			continue
		}
		// A stemmer may change the last letter of what it leaves: Turkish kitabı has the stem kitap.
		prefix := stem[:max(shortestStem, len(stem)-1)]
		for term, spelling := range q.lexicon.Words(prefix) {
			if term != t.Text && !slices.Contains(found, term) && l.hasStem(term, spelling, stem) {
				found = append(found, term)
			}
		}
	}
	slices.Sort(found)
	return found
}

// hasStem reports whether an indexed word has the given stem in the language.
func (l language) hasStem(term, spelling, stem string) bool {
	if spelling != "" {
		return l.foldedStem(spelling) == stem
	}
	if term == stem || l.foldedStem(term) == stem {
		return true
	}
	// The English stemmer made the term, and may have removed an ending that this stemmer looks for.
	for _, ending := range []string{"e", "s", "es", "er", "ent", "ing"} {
		if word := term + ending; l.foldedStem(word) == stem && Stem(word) == term {
			return true
		}
	}
	return false
}

func (l language) foldedStem(lower string) string {
	env := snowballstem.NewEnv(lower)
	l.stem(env)
	return Fold(env.Current())
}

// lower lowers the case of a word. In Turkish, I is the capital of ı, and İ is that of i.
func (l language) lower(word string) string {
	if strings.Contains(l.letters, "ı") {
		return strings.ToLowerSpecial(unicode.TurkishCase, word)
	}
	return strings.ToLower(word)
}
