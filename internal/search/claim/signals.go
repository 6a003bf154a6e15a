package claim

import (
	"math"
	"slices"
)

// A signal is one piece of evidence on whether a newer claim replaces an older one.
type signal int

const (
	closeness      signal = iota // they are close in meaning
	overlap                      // they share words, the rarer the better
	lead                         // the older is closer to the newer than any other fact is
	oneWord                      // they share just one word, which may be chance
	sameSubject                  // the newer names the older's subject
	sameFrame                    // their words line up
	wordsOfChange                // the newer says that something has changed, or is so now
	reversal                     // it says that, or one denies what the other affirms
	otherValue                   // they are one sentence with two values
	otherName                    // where one has a name, the other has another
	oneQuantity                  // only one of them has a number or a date that the other lacks
	otherSubject                 // each has a subject that the other does not mention
	twoSwaps                     // they line up but for two places, as two services with their ports do
	otherQualifier               // one such place says which thing is meant, as "access" and "refresh" do of tokens
	eachSaysMore                 // they line up, but each has words that the other lacks
	additive                     // the newer says that it stands beside others
	notExclusive                 // they share a relation that can hold of several things, such as an allergy
	twoEvents                    // each reports something that was done, to different things
	length                       // they say enough to be judged
	verbosity                    // they say so much that their being alike means little
	numSignals
)

type signals [numSignals]float64

// A pair is two claims, the older first, and what they do and do not have in common.
type pair struct {
	older, newer *Claim
	alignment
	// lost and gained are the words of one's main clause that the other lacks.
	lost, gained []word
	// denies says that just one of the main clauses is negative.
	denies bool
}

func newPair(older, newer *Claim) pair {
	return pair{
		older:     older,
		newer:     newer,
		alignment: align(older, newer),
		lost:      lackedBy(newer, older.head),
		gained:    lackedBy(older, newer.head),
		denies:    hasCue(older.head, negation) != hasCue(newer.head, negation),
	}
}

// measure returns the pair's signals.
func (p pair) measure(howClose, howFarAhead float64, rarity Rarity) signals {
	changed := hasCue(p.newer.words, change)
	hasWordsOfChange := changed || hasCue(p.newer.words, present)
	wordSwaps := slices.DeleteFunc(slices.Clone(p.swaps), swap.isValue)
	qualified := slices.ContainsFunc(wordSwaps, func(s swap) bool { return s.qualifies })
	olderSubject, newerSubject := p.older.subject(), p.newer.subject()
	size := math.Log(float64(2 + len(p.older.terms) + len(p.newer.terms)))

	var s signals
	s[overlap] = wordOverlap(p.older, p.newer, rarity)
	s[oneWord] = one(len(sharedTerms(p.older, p.newer)) == 1)
	for _, w := range olderSubject {
		if p.newer.has(w) {
			s[sameSubject] = max(s[sameSubject], rarity(w.stem))
		}
	}
	s[sameFrame] = p.frame
	s[wordsOfChange] = one(hasWordsOfChange)
	s[reversal] = one(hasWordsOfChange || p.denies)
	s[otherValue] = one(p.differsInValueAlone(wordSwaps))
	s[otherName] = one(slices.ContainsFunc(p.swaps, func(s swap) bool { return !s.opens && s.isName() }))
	s[oneQuantity] = one(hasRole(p.lost, quantity) != hasRole(p.gained, quantity))
	s[otherSubject] = one(len(lackedBy(p.newer, olderSubject)) > 0 && len(lackedBy(p.older, newerSubject)) > 0 ||
		len(p.swaps) > 0 && p.swaps[0].identifies)
	s[twoSwaps] = p.frame * one(len(wordSwaps) > 0 && len(p.swaps) > 1)
	s[otherQualifier] = one(qualified && (len(p.swaps) > 1 || p.denies))
	s[eachSaysMore] = p.frame * float64(min(3, len(p.lost), len(p.gained)))
	s[additive] = one(hasCue(p.newer.words, addition))
	s[notExclusive] = one(!changed && !p.denies && !hasCue(p.newer.head, extreme) && !p.movesLowerBound() && p.sharesManyValued())
	s[twoEvents] = one(p.reportsTwoEvents())
	s[length] = size
	s[verbosity] = max(0, size-math.Log(usualTerms))
	s[closeness] = max(0, howClose)
	s[lead] = howFarAhead
	// A model makes much of names and numbers, so the same sentence with others may not be the nearest.
	if s[otherValue] > 0 && !slices.ContainsFunc(wordSwaps, func(s swap) bool { return !s.isName() }) {
		s[lead] = max(howFarAhead, mostLead/2)
	}
	return s
}

// differsInValueAlone reports whether the main clauses are the same but for their quantities, or but
// for one place. That place is not the subject, unless the claims say who has a job that one person holds.
func (p pair) differsInValueAlone(wordSwaps []swap) bool {
	swapped := 0
	for _, s := range p.swaps {
		swapped += len(s.older) + len(s.newer)
	}
	if len(p.swaps) == 0 || swapped < len(p.lost)+len(p.gained) || p.frame < 0.45 || p.denies {
		return false
	}
	return len(wordSwaps) == 0 || len(p.swaps) == 1 && (!p.swaps[0].opens && !p.swaps[0].identifies || hasCue(p.older.words, soleRole))
}

// reportsTwoEvents reports whether the claims are like "Fixed the login bug" and "Fixed the search bug".
func (p pair) reportsTwoEvents() bool {
	if !p.older.isEvent() || !p.newer.isEvent() {
		return false
	}
	for _, w := range p.older.words[1:] {
		if w.role != filler && w.stem != p.older.words[0].stem {
			return !p.newer.has(w)
		}
	}
	return true
}

// movesLowerBound reports whether the newer claim gives a lower bound, and adds nothing to the older but numbers.
// A project can support many versions, but only one of them is the oldest.
func (p pair) movesLowerBound() bool {
	isOtherWord := func(w word) bool { return w.role != quantity && w.cues&lowerBound == 0 }
	return hasCue(p.newer.head, lowerBound) && !slices.ContainsFunc(p.gained, isOtherWord)
}

func (p pair) sharesManyValued() bool {
	return slices.ContainsFunc(p.older.words, func(w word) bool { return w.cues&manyValued != 0 && p.newer.has(w) })
}

func sharedTerms(a, b *Claim) []string {
	return slices.DeleteFunc(slices.Clone(a.terms), func(term string) bool { return !b.hasTerm(term) })
}

// wordOverlap returns the share of two claims' terms, by rarity, that both have.
func wordOverlap(a, b *Claim, rarity Rarity) float64 {
	weigh := func(terms []string) (sum float64) {
		for _, term := range terms {
			sum += rarity(term)
		}
		return sum
	}
	shared := weigh(sharedTerms(a, b))
	if shared == 0 {
		return 0
	}
	return 2 * shared / (weigh(a.terms) + weigh(b.terms))
}

func one(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
