package coverage

import (
	"context"
	"slices"
)

// Levels of closeness, from 0 at the model's chance level to 1.
const (
	related    = 0.25 // worth showing
	alike      = 0.45 // on the same subject
	restated   = 0.70 // may say the same in other words
	synonymous = 0.40 // the level at which two single words are synonyms
)

// judge compares one sentence of a fact with a passage, whose headings are subject. Closeness alone
// never makes a fact covered, since a model barely tells a sentence from its opposite.
func (d *Docs) judge(ctx context.Context, fact, passage, subject statement, closeness float32) (Verdict, error) {
	content := fact.contentWords()
	missing := fact.contentWords(passage, subject) // in the fact only
	extra := passage.contentWords(fact)            // in the passage only
	shared := len(content) - len(missing)
	if len(fact.contentWords(passage)) == len(content) { // they share no content word
		return New, nil
	}
	// A missing word contradicts the passage if the passage has another value of the same kind, an
	// antonym, or another word in the same place. The remaining words are what the fact adds.
	added := slices.DeleteFunc(slices.Clone(missing), func(w word) bool {
		return slices.ContainsFunc(extra, func(o word) bool { return w.kind != "" && o.kind == w.kind || antonyms(w.term, o.term) }) ||
			len(missing) == 1 && replaces(fact, passage, w)
	})
	differs := len(added) < len(missing) || opposed(fact, passage) || reversed(fact, passage) || valueMisassigned(fact, passage) ||
		permits(fact, passage) || permits(passage, fact) || added.has("only") && len(extra) > 0
	switch {
	case differs && shared >= 2 && (len(added) == 0 || len(added) == 1 && (shared >= 4 || shared >= 3 && closeness >= restated)):
		return Conflict, nil
	case differs && len(added) == 0 && len(extra) <= 1:
		return Conflict, nil
	case differs || hedges(passage, fact):
		return New, nil
	case len(missing) == 0 && (shared >= 2 && (3*shared >= len(extra) || closeness >= alike) || len(extra) == 0):
		return Covered, nil
	}
	words, others := missing.ordinary(), extra.ordinary()
	if closeness < restated || len(words) == 0 || len(words) < len(missing) || 2*len(words) > shared || len(words) > len(others) {
		return New, nil
	}
	if same, err := d.model.allHaveSynonyms(ctx, words, others); !same {
		return New, err
	}
	return Covered, nil
}

// hedges reports whether the passage holds only at some times, in some places or of some things,
// where the fact does not say so.
func hedges(passage, fact statement) bool {
	if slices.ContainsFunc(passage, func(w word) bool { return hedging[w.term] && !fact.has(w.term) }) {
		return true
	}
	comma := passage.index(",")
	return comma > 0 && narrowing[passage.at(0)] && len(passage[:comma].contentWords(fact)) > 0
}

// replaces reports whether the passage has a different word in the place where the fact has w. That
// word may be a synonym, but a model cannot tell a synonym from an alternative, so a person must
// decide.
func replaces(fact, passage statement, w word) bool {
	i := fact.index(w.term)
	for j, o := range passage {
		if !o.isContent || fact.has(o.term) {
			continue
		}
		before, after := passage.at(j-1) == fact.at(i-1), passage.at(j+1) == fact.at(i+1)
		if before && (after || fact.at(i+1) == "." && passage.at(j-2) == fact.at(i-2)) {
			return true
		}
	}
	return false
}

// opposed reports whether one of the two negates a word that both contain, and the other does not.
func opposed(fact, passage statement) bool {
	denies := func(s statement, term string) (ever, always bool) {
		always = true
		for _, w := range s {
			if w.term == term {
				ever = ever || w.negated
				always = always && w.negated
			}
		}
		return ever, ever && always
	}
	differ := false
	for _, w := range fact.contentWords() {
		everFact, alwaysFact := denies(fact, w.term)
		everPassage, alwaysPassage := denies(passage, w.term)
		if alwaysFact && alwaysPassage {
			return false
		}
		differ = differ || alwaysFact && !everPassage || alwaysPassage && !everFact
	}
	return differ
}

// permits reports whether a says "may" or "can" where b says "must", "need" or "always".
func permits(a, b statement) bool {
	open := func(s statement) bool {
		return slices.ContainsFunc(s, func(w word) bool { return !w.negated && (w.term == "may" || w.term == "can") })
	}
	demands := func(s statement) bool { return s.has("must") || s.has("need") || s.has("alway") }
	return open(a) && !demands(a) && demands(b) && !open(b)
}

// reversed reports whether two things change places, as in "a calls b" and "b calls a".
func reversed(fact, passage statement) bool {
	for i, pivot := range fact {
		j := passage.index(pivot.term)
		if j < 0 || i == 0 || !pivot.isContent && !directional[pivot.term] && pivot.term != "to" {
			continue
		}
		// Around a verb, other function words mark the passive, which reverses nothing.
		left, right := fact[:i].contentWords(), fact[i+1:].contentWords()
		bothFlanked := betweenContentWords(fact, i) && betweenContentWords(passage, j)
		if len(left) == 0 || len(right) == 0 || !directional[pivot.term] && !bothFlanked {
			continue
		}
		crossed := func(w word, from, to statement) bool { return to.has(w.term) && !from.has(w.term) }
		before, after := passage[:j], passage[j+1:]
		if crossed(left[len(left)-1], before, after) && crossed(right[0], after, before) {
			return true
		}
	}
	return false
}

func betweenContentWords(s statement, i int) bool {
	return i > 0 && i+1 < len(s) && s[i-1].isContent && s[i+1].isContent
}

// valueMisassigned reports whether the passage has one of the fact's values, but gives it to
// something else. An example is the fact "b is 2" against the passage "a is 2 and b is 3".
func valueMisassigned(fact, passage statement) bool {
	shared := func(part int, kind string) (n int) {
		for _, w := range passage {
			if w.part == part && w.isContent && w.kind != kind && fact.has(w.term) {
				n++
			}
		}
		return n
	}
	for _, rival := range passage.contentWords(fact) {
		for _, w := range passage {
			sameKind := w.kind != "" && w.kind != kindName && w.kind == rival.kind
			if sameKind && fact.has(w.term) && shared(rival.part, w.kind) > shared(w.part, w.kind) {
				return true
			}
		}
	}
	return false
}
