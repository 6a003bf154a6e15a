package coverage

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/loam-memory/loam/internal/search/text"
)

// A word is a term or a mark of punctuation.
type word struct {
	term, written string
	isContent     bool   // it is not a function word, light word or punctuation
	kind          string // set for a value: kindNumber, kindName, or a group in kinds
	negated       bool
	part          int // the number of its clause: how many clause breaks and "and"s precede it
}

const kindNumber, kindName = "#", "@"

// A statement is the words of a sentence, less its articles.
type statement []word

var (
	tokens  = regexp.MustCompile(`\d+(?:[.:,]\d+)*|\pL[\pL\pN\pM]*(?:[._'’][\pL\pN]+)*[+#]*|[,;.()]`)
	phrases = strings.NewReplacer("at most", "maximum", "At most", "maximum", "up to", "maximum", "at least", "minimum",
		"At least", "minimum", "more than", "over", "larger than", "over", "greater than", "over", "longer than", "over",
		"less than", "under", "fewer than", "under", "smaller than", "under", " > ", " over ", " < ", " under ",
		" >= ", " minimum ", " <= ", " maximum ", "rather than", ", not", "instead of", ", not",
		" is off", " is disabled", " are off", " are disabled", "turned off", "disabled", "switched off", "disabled",
		"or newer", "minimum", "or later", "minimum", "and later", "minimum", "or higher", "minimum")
)

// wordsOf returns the words of s. It leaves out the properties that depend on a word's position,
// which parse fills in.
func wordsOf(s string) (words []word) {
	for _, token := range tokens.FindAllString(s, -1) {
		folded := digits(text.Fold(strings.ReplaceAll(token, "’", "'")))
		terms := text.Terms(token)
		switch {
		case folded == "a" || folded == "an" || folded == "the":
			continue
		case strings.HasSuffix(folded, "n't"):
			words = append(words, word{term: "not"})
			continue
		case len(terms) == 0:
			words = append(words, word{term: token})
			continue
		case '0' <= folded[0] && folded[0] <= '9':
			words = append(words, word{term: strings.ReplaceAll(folded, ",", ""), written: token, isContent: true, kind: kindNumber})
			continue
		case terms[len(terms)-1].Class == text.Compound:
			terms = terms[len(terms)-1:]
		}
		for _, t := range terms {
			w := word{term: cmp.Or(synonyms[t.Text], t.Text), written: t.Word}
			w.kind = kinds[w.term]
			if w.kind == "" && t.Class == text.Compound {
				w.kind = kindName
			}
			onlyNegates := negators[t.Text] && w.term == t.Text
			w.isContent = w.kind != "" || w.term == "only" || t.Class == text.Content && !lightWords[w.term] && !onlyNegates
			words = append(words, w)
		}
	}
	return words
}

// parse returns the words of a sentence, with their clauses, negation and names marked.
func parse(sentence string) statement {
	s := statement(wordsOf(phrases.Replace(sentence)))
	var part, clauseStart int
	negated := false
	for i := range s {
		w := &s[i]
		if clauseBreaks[w.term] || w.term == "and" {
			part++
			clauseStart = i
			negated = negated && w.term == "and" // "not a and b" negates both
		}
		if negators[w.term] || negators[text.Stem(text.Fold(w.written))] {
			negated = !negated
			for j := clauseStart; j < i; j++ {
				s[j].negated = negated
			}
		}
		w.part, w.negated = part, negated
		// The first word of a sentence has a capital whether it is a name or not.
		rest := w.written
		if i == 0 && strings.HasPrefix(sentence, rest) || i > 0 && s[i-1].term == "." {
			rest = string([]rune(rest + " ")[1:])
		}
		if (w.isContent || lightWords[w.term]) && w.kind == "" && strings.ContainsFunc(rest, unicode.IsUpper) {
			w.kind, w.isContent = kindName, true
		}
	}
	for i, w := range s { // "not allowed" says no more than "not"
		s[i].isContent = w.isContent && (!w.negated || w.term != "allow" && w.term != "enabl")
	}
	return s
}

func (s statement) index(term string) int {
	return slices.IndexFunc(s, func(w word) bool { return w.term == term })
}

func (s statement) has(term string) bool { return s.index(term) >= 0 }

// at returns the term at i, or a full stop beyond either end.
func (s statement) at(i int) string {
	if i < 0 || i >= len(s) {
		return "."
	}
	return s[i].term
}

// contentWords returns the distinct content words of s that are in none of the others.
func (s statement) contentWords(others ...statement) (words statement) {
	for _, w := range s {
		if w.isContent && !words.has(w.term) && !slices.ContainsFunc(others, func(o statement) bool { return o.has(w.term) }) {
			words = append(words, w)
		}
	}
	return words
}

// ordinary returns the words that are not values, as written.
func (s statement) ordinary() (written []string) {
	for _, w := range s {
		if w.kind == "" {
			written = append(written, strings.ToLower(w.written))
		}
	}
	return written
}
