package coverage

import "slices"

// Most docs are written for a product's users, and most facts are about developing it. The two share
// their nouns, and a model finds them close. So closeness alone neither places a fact nor makes a conflict.

const (
	// leastSharedWords is how many of a fact's words a passage and its headings must have, to take the fact.
	leastSharedWords = 3
	// sameTopic is the closeness that they must have.
	sameTopic = 0.60
	// leastOverlap is the share of the fact's words, weighted by rarity, that they must have. Without a model it is higher.
	leastOverlap, leastOverlapByWords = 0.45, 0.60
)

// developmentWords show that a statement is about working on a project, and not about using it.
var developmentWords = statement(wordsOf(
	"test CI lint linter flaky fixture mock benchmark refactor rebase commit PR reviewer maintainer contributor"))

// belongsBeside reports whether a new fact should go in the section of a passage, whose headings are subject.
func (d *Docs) belongsBeside(fact, passage, subject statement, overlap, closeness float32) bool {
	shared := len(fact.contentWords()) - len(fact.contentWords(passage, subject))
	switch {
	case shared < leastSharedWords || isForOtherReaders(fact, passage, subject):
		return false
	case d.model == nil:
		return overlap >= leastOverlapByWords
	}
	return overlap >= leastOverlap && closeness >= sameTopic
}

// isAboutTheSame reports whether a passage that seems to contradict a fact is really on its subject.
// A long sentence can hold a short fact's words, and a negation, by chance, and so can any sentence under
// a heading that has them.
func isAboutTheSame(fact, passage, subject statement) bool {
	words := len(fact.contentWords())
	inPassage := words - len(fact.contentWords(passage))
	onlyInHeadings := len(fact.contentWords(passage)) - len(fact.contentWords(passage, subject))
	otherWords := len(passage.contentWords(fact))
	if otherWords > 3*inPassage || onlyInHeadings > inPassage && otherWords > 1 {
		return false
	}
	return !isForOtherReaders(fact, passage, subject)
}

// isForOtherReaders reports whether a fact is about development, and the passage and its headings are not.
func isForOtherReaders(fact, passage, subject statement) bool {
	isAboutDevelopment := func(s statement) bool {
		return slices.ContainsFunc(s, func(w word) bool { return developmentWords.has(w.term) })
	}
	return isAboutDevelopment(fact) && !isAboutDevelopment(passage) && !isAboutDevelopment(subject)
}
