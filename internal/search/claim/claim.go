// Package claim guesses, with no language model, whether one fact replaces or repeats another.
//
// A [Claim] is a fact's text, read as a row of words. [Compare] lines two claims up, measures a few
// named signals, and weighs them. It works in any language, and best in English, whose words
// of change and of negation it knows.
package claim

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/loam-memory/loam/internal/search/text"
)

// Only the start of a long text is read, which keeps a comparison's cost bounded.
const (
	mostBytes = 1024
	mostWords = 80
)

// A Claim is what a fact says, ready to be compared.
type Claim struct {
	words []word
	// head is the words of its main clause, without the reasons and remarks that follow.
	head []word
	// terms holds, sorted, the stem of every content word and of each part of a compound one.
	terms []string
	// headings is what stands before its own sentence. If nothing does, it is nil, and sentence is the claim itself.
	headings, sentence *Claim
}

// A word is a word of a claim. An identifier such as us-east-1 is one word.
type word struct {
	// stem is the word as an index holds it, and lower is as it was written, in lower case.
	stem, lower string
	// parts is the stems of a compound's parts.
	parts []string
	role  role
	cues  cue
	// pauses says that a comma, a semicolon or the end of a sentence follows.
	pauses bool
}

// A role is what a word does in a claim.
type role uint8

const (
	filler   role = iota // a function word, or one that only signals change
	ordinary             // any other word
	name                 // it has a capital in mid-sentence, or is an identifier
	quantity             // a number, a day or a month
)

// Parse reads a fact's text.
func Parse(s string) *Claim {
	s = text.Opening(s, mostBytes)
	words := readWords(s)
	markCues(words)
	c := claimOf(words)
	c.splitHeadings(len(readWords(headingsOf(s))))
	return c
}

func readWords(s string) (words []word) {
	startsSentence := true
	for field := range strings.FieldsSeq(s) {
		for chunk := range text.Chunks(field) {
			words = append(words, wordsOf(chunk, startsSentence)...)
		}
		last := field[len(field)-1:]
		startsSentence = strings.ContainsAny(last, ".:!?")
		if len(words) > 0 && strings.ContainsAny(last, ".,;!?") {
			words[len(words)-1].pauses = true
		}
	}
	return words[:min(len(words), mostWords)]
}

// claimOf returns the claim that some words make, once their cues are marked.
func claimOf(words []word) *Claim {
	c := &Claim{words: words, head: mainClause(words)}
	c.sentence = c
	for _, w := range c.words {
		if w.role != filler {
			c.terms = append(append(c.terms, w.stem), w.parts...)
		}
	}
	slices.Sort(c.terms)
	c.terms = slices.Compact(c.terms)
	return c
}

// mainClause returns the words up to the first pause or reason that comes after something has been said.
func mainClause(words []word) []word {
	const enough = 2
	said := 0
	for i, w := range words {
		if said >= enough && w.cues&reason != 0 {
			return words[:i]
		}
		if w.role != filler {
			said++
		}
		if said > enough && w.pauses {
			return words[:i+1]
		}
	}
	return words
}

// wordsOf returns the words of a piece of text that has no spaces.
func wordsOf(chunk string, startsSentence bool) []word {
	terms := text.AppendTerms(nil, chunk)
	if len(terms) > 1 && terms[len(terms)-1].Class == text.Compound {
		whole := newWord(terms[len(terms)-1], startsSentence)
		for _, part := range terms[:len(terms)-1] {
			if part.Class == text.Content {
				whole.parts = append(whole.parts, part.Text)
			}
		}
		if whole.role == ordinary && strings.ContainsAny(chunk, "_./") {
			whole.role = name
		}
		return []word{whole}
	}
	var words []word
	for _, t := range terms {
		if t.Class != text.Fragment {
			words = append(words, newWord(t, startsSentence))
		}
	}
	return words
}

func newWord(t text.Term, startsSentence bool) word {
	w := word{stem: t.Text, lower: strings.ToLower(t.Word), role: ordinary}
	first, _ := utf8.DecodeRuneInString(t.Word)
	digits, isNumberWord := numberWords[w.lower]
	switch {
	case isNumberWord:
		w.stem = digits
		w.role = quantity
	case t.Class == text.Stop && !opposites[w.lower]:
		w.role = filler
	case unicode.IsDigit(first) || calendarWords()[strings.TrimSuffix(w.lower, "s")]:
		w.role = quantity
	case unicode.IsUpper(first) && !startsSentence, strings.ContainsFunc(t.Word, unicode.IsDigit):
		w.role = name
	}
	return w
}

// Terms returns the stems of the claim's content words. The caller must not change them.
func (c *Claim) Terms() []string { return c.terms }

// Restates reports whether two claims have the same content words, and both deny or both affirm them.
func (c *Claim) Restates(other *Claim) bool {
	return slices.Equal(c.terms, other.terms) && hasCue(c.words, negation) == hasCue(other.words, negation)
}

func (c *Claim) hasTerm(term string) bool {
	_, found := slices.BinarySearch(c.terms, term)
	return found
}

// has reports whether the claim holds a word anywhere, whole or as all its parts.
func (c *Claim) has(w word) bool {
	lacks := func(part string) bool { return !c.hasTerm(part) }
	return c.hasTerm(w.stem) || w.role != quantity && len(w.parts) > 0 && !slices.ContainsFunc(w.parts, lacks)
}

// lackedBy returns those of some words that have content, and that another claim does not hold.
func lackedBy(other *Claim, words []word) []word {
	var lacked []word
	for _, w := range words {
		if w.role != filler && !other.has(w) {
			lacked = append(lacked, w)
		}
	}
	return lacked
}

func hasRole(words []word, r role) bool {
	return slices.ContainsFunc(words, func(w word) bool { return w.role == r })
}

func hasCue(words []word, c cue) bool {
	return slices.ContainsFunc(words, func(w word) bool { return w.cues&c != 0 })
}

// subject returns the words that the claim is about: its first content words, up to its verb.
// A claim about "I" or "we" has none.
func (c *Claim) subject() []word {
	start := 0
	for start < len(c.words) && c.words[start].cues&determiner != 0 {
		start++
	}
	end := start
	for end < len(c.words) && c.words[end].role != filler && (end == start || c.words[end].role != quantity) {
		end++
	}
	// Unless an auxiliary follows, the run has taken in the verb, which most often ends in "s".
	if end < len(c.words) && c.words[end].cues&(auxiliary|change|negation) != 0 {
		return c.words[start:end]
	}
	for i := start + 1; i < end; i++ {
		if c.words[i].role == ordinary && strings.HasSuffix(c.words[i].lower, "s") {
			return c.words[start:i]
		}
	}
	return c.words[start:max(start, end-1)]
}
