package claim

import (
	"slices"
	"strings"
)

// headingsOf returns what stands before a fact's own sentence, as "Shop › Commands:" does in an
// imported fact. It returns "" if nothing does.
func headingsOf(s string) string {
	line, _, _ := strings.Cut(s, "\n")
	innermost := max(0, strings.LastIndex(line, " › "))
	last, _, found := strings.Cut(line[innermost:], ": ")
	if !found {
		return ""
	}
	return line[:innermost] + last + ":"
}

// splitHeadings takes the claim's first n words as its headings, and the rest as its own sentence.
// Headings such as "Forbidden" and "Removed" turn the sentence around, so they stay a part of it.
func (c *Claim) splitHeadings(n int) {
	if n == 0 || n >= len(c.words) || hasCue(c.words[:n], negation|change) {
		return
	}
	c.headings = claimOf(c.words[:n])
	c.sentence = claimOf(c.words[n:])
}

// underOtherHeadings reports whether both claims have headings, and those differ, as "Frontend" and "Backend" do.
func underOtherHeadings(a, b *Claim) bool {
	return a.headings != nil && b.headings != nil && !slices.Equal(a.headings.terms, b.headings.terms)
}

// standWithoutHeadings reports whether two claims have headings that can be left out in comparing them.
// Their sentences must open with the same word, since a heading may be the subject: "Priya: Prefers email"
// is about neither "Tomas prefers calls" nor "I prefer calls".
func standWithoutHeadings(a, b *Claim) bool {
	if a.headings == nil && b.headings == nil || underOtherHeadings(a, b) {
		return false
	}
	return a.sentence.firstContentWord() == b.sentence.firstContentWord()
}

func (c *Claim) firstContentWord() string {
	i := slices.IndexFunc(c.words, func(w word) bool { return w.role != filler && w.cues&directive == 0 })
	if i < 0 {
		return ""
	}
	return c.words[i].lower
}

// withoutHeadings returns the neighbours as their own sentences.
func withoutHeadings(neighbours []Neighbour) []Neighbour {
	sentences := slices.Clone(neighbours)
	for i := range sentences {
		sentences[i].Claim = sentences[i].sentence
	}
	return sentences
}
