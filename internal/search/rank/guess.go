package rank

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/internal/search/text"
)

const (
	maxGuesses      = 16 // the most unknown words of one query to find alternatives for
	maxAlternatives = 4  // the most alternatives for one word
	minPrefix       = 4  // the fewest letters that a word needs to be guessed at
	minMisspelt     = 5  // the shortest stem, in bytes, that may be a misspelling
)

// guessAll returns alternatives for the words of a query that no memory contains. length is the
// number of search terms in the query. If more than half of them have no alternative, the query is
// about something else and any resemblance is a coincidence, so no terms are returned.
//
// weight is the total weight of the unknown words. A word that has alternatives weighs what they do.
func guessAll(views []index.View, query text.Query, unknown []text.Term, length int) (terms []term, weight float32) {
	unmatched := 0
	for i, t := range unknown {
		var alternatives []term
		if i < maxGuesses {
			alternatives = guess(views, query, t)
		}
		terms = append(terms, alternatives...)
		if len(alternatives) > 0 {
			weight += alternatives[0].weight
		} else if t.Class == text.Content {
			unmatched++
			weight += rarity(views, t.Text)
		}
	}
	if 2*unmatched > length {
		return nil, weight
	}
	return terms, weight
}

// guess returns alternatives for a word that no memory contains: the most common indexed terms that
// start with the word, or that are one typo away from it. The first letter must match, which keeps
// the search short and stops "bread" from matching "read". Failing those, it returns the word's
// forms in any language, and the parts of a compound.
func guess(views []index.View, query text.Query, t text.Term) []term {
	word := text.Fold(t.Word)
	if utf8.RuneCountInString(word) < minPrefix || !strings.ContainsFunc(word, unicode.IsLetter) {
		return nil
	}
	_, initial := utf8.DecodeRuneInString(word)
	// Words with digits are not corrected: an id that differs by one digit is a different id.
	mayBeTypo := t.Class == text.Content && !strings.ContainsFunc(word, unicode.IsDigit)
	found := map[string]bool{}
	for _, v := range views {
		for indexed := range v.Terms(word[:initial]) {
			if strings.HasPrefix(indexed, word) || mayBeTypo && misspells(word, t.Text, indexed) {
				found[indexed] = true
			}
		}
	}
	if len(found) == 0 {
		for _, form := range append(query.PossibleForms(t), query.Parts(t)...) {
			found[form] = true
		}
	}
	var alternatives []term
	for indexed := range found {
		alternatives = append(alternatives, term{text: indexed, weight: guessWeight * rarity(views, indexed)})
	}
	slices.SortFunc(alternatives, func(a, b term) int { return cmp.Or(cmp.Compare(a.weight, b.weight), cmp.Compare(a.text, b.text)) })
	alternatives = alternatives[:min(len(alternatives), maxAlternatives)]
	for i := range alternatives {
		alternatives[i].weight = alternatives[0].weight // a rarer guess is not a better one
	}
	return alternatives
}

// misspells reports whether word, which stems to stem, could be a misspelling of a word that stems
// to indexed.
func misspells(word, stem, indexed string) bool {
	const longStem = 6
	switch {
	case len(stem) < minMisspelt || len(indexed) < minMisspelt-1:
		return false
	case len(indexed) >= longStem && strings.HasPrefix(word, indexed):
		return len(word)-len(indexed) <= longStem // a typo in the suffix kept the stemmer from removing it
	case strings.HasPrefix(stem, indexed) || strings.HasPrefix(indexed, stem):
		return false // recipe and recipient, planet and plane
	}
	// Many short words differ by a single letter, so a replaced letter counts as a typo only in long words.
	replace := len(stem) >= longStem
	return oneEditApart(stem, indexed, replace) || oneEditApart(word, indexed, replace)
}

// oneEditApart reports whether a is b with one letter added, dropped, or swapped with the next. If
// replace is set, one letter may be replaced instead.
func oneEditApart(a, b string, replace bool) bool {
	if len(a)-len(b) > utf8.UTFMax || len(b)-len(a) > utf8.UTFMax {
		return false
	}
	for {
		x, n := utf8.DecodeRuneInString(a)
		y, m := utf8.DecodeRuneInString(b)
		if x != y || n == 0 || m == 0 {
			swapped := len(a) == len(b) && strings.HasPrefix(a[n:], b[:m]) && strings.HasPrefix(b[m:], a[:n]) && a[n+m:] == b[n+m:]
			return a[n:] == b || a == b[m:] || swapped || replace && a[n:] == b[m:]
		}
		a, b = a[n:], b[m:]
	}
}
