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
	maxGuesses      = 16 // words of one query that are guessed at
	maxAlternatives = 4  // terms that stand in for one word
	minPrefix       = 4
	minMisspelt     = 5
)

// guessAll returns stand-ins for the unknown words of a query of some length. If
// most of its words stay unknown, the query is about something else, and a word
// that looks like one of ours does so by chance. It also returns the weight of
// the words, each as its stand-in if it has one.
func guessAll(views []index.View, unknown []text.Term, length int) (terms []term, weight float32) {
	lost := 0
	for i, t := range unknown {
		var near []term
		if i < maxGuesses {
			near = guess(views, t)
		}
		terms = append(terms, near...)
		if len(near) > 0 {
			weight += near[0].weight
		} else if t.Class == text.Content {
			lost, weight = lost+1, weight+rarity(views, t.Text)
		}
	}
	if 2*lost > length {
		return nil, weight
	}
	return terms, weight
}

// guess returns terms to stand in for a word that no memory holds: the most
// common ones that it begins, or that it would be but for a slip. The first
// letter is trusted, which keeps the search short and "bread" from "read".
func guess(views []index.View, t text.Term) []term {
	word := text.Fold(t.Word)
	if utf8.RuneCountInString(word) < minPrefix || !strings.ContainsFunc(word, unicode.IsLetter) {
		return nil
	}
	_, initial := utf8.DecodeRuneInString(word)
	spelt := t.Class == text.Content && !strings.ContainsFunc(word, unicode.IsDigit) // an id that is one digit off is another id
	found := map[string]bool{}
	for _, v := range views {
		for held := range v.Terms(word[:initial]) {
			if strings.HasPrefix(held, word) || spelt && misspells(word, t.Text, held) {
				found[held] = true
			}
		}
	}
	var near []term
	for held := range found {
		near = append(near, term{text: held, weight: guessWeight * rarity(views, held)})
	}
	slices.SortFunc(near, func(a, b term) int { return cmp.Or(cmp.Compare(a.weight, b.weight), cmp.Compare(a.text, b.text)) })
	near = near[:min(len(near), maxAlternatives)]
	for i := range near {
		near[i].weight = near[0].weight // a rarer guess is not a better one
	}
	return near
}

// misspells reports whether word, whose stem is given, could be a slip for a
// word with the stem held.
func misspells(word, stem, held string) bool {
	const longStem = 6
	switch {
	case len(stem) < minMisspelt || len(held) < minMisspelt-1:
		return false
	case len(held) >= longStem && strings.HasPrefix(word, held):
		return len(word)-len(held) <= longStem // the slip is in the ending, so it was not stemmed
	case strings.HasPrefix(stem, held) || strings.HasPrefix(held, stem):
		return false // recipe and recipient, planet and plane
	}
	// Short words differ from many others by one letter, so a wrong one counts only in long words.
	replace := len(stem) >= longStem
	return oneSlip(stem, held, replace) || oneSlip(word, held, replace)
}

// oneSlip reports whether a is b with a letter added, dropped, swapped with the
// next or, if allowed, replaced.
func oneSlip(a, b string, replace bool) bool {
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
