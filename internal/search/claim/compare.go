package claim

import (
	"math"
	"slices"
	"strings"
)

// A Relation is how two claims bear on each other.
type Relation int

// The relations, from the weakest.
const (
	Unrelated Relation = iota
	SameTopic          // one might replace the other, but probably does not
	Repeats            // they probably say the same
	Replaces           // the newer probably replaces the older
)

// An Order says which of two claims is newer.
type Order int

// The orders of a neighbour, beside the claim that it is compared with.
const (
	Older Order = iota
	Newer
	Unordered
)

// NoCloseness is the closeness of two claims that no model has read.
const NoCloseness = -1

// A Neighbour is a claim that is among the most like another.
type Neighbour struct {
	*Claim
	Order Order
	// Closeness is how alike the two are in meaning, from 0 for chance to 1, or else NoCloseness.
	Closeness float64
}

// A Finding is what was made of a neighbour.
type Finding struct {
	Relation Relation
	// Score is the log-odds that one replaces the other.
	Score float64
	// Reason says why, without quoting either claim.
	Reason string
}

// Rarity gives a term's weight, from near 0 for one that all facts hold to 1 for a rare one.
type Rarity func(term string) float64

// RarityAmong returns the rarity of terms among some facts, given how many of them hold each.
func RarityAmong(facts int, holding func(term string) int) Rarity {
	n := float64(facts + 100) // imagined facts keep the figures sane in a nearly empty store
	known := map[string]float64{}
	return func(term string) float64 {
		if _, ok := known[term]; !ok {
			known[term] = math.Log(1+n/float64(max(2, holding(term)))) / math.Log(1+n/2)
		}
		return known[term]
	}
}

// Compare returns a finding for each of a claim's nearest neighbours. They are judged together,
// because the fact that a claim replaces is nearly always the one most like it.
func Compare(c *Claim, neighbours []Neighbour, rarity Rarity) []Finding {
	findings := make([]Finding, len(neighbours))
	for i, n := range neighbours {
		f := weigh(c, i, neighbours, rarity)
		if standWithoutHeadings(c, n.Claim) {
			own := weigh(c.sentence, i, withoutHeadings(neighbours), rarity)
			// Headings that both have make any two sentences look alike.
			sharesHeadings := c.headings != nil && n.headings != nil
			if sharesHeadings || own.Relation == Repeats || own.Relation > f.Relation {
				f = own
			}
		}
		if f.Relation != Replaces && giveOppositeRules(c, n.Claim, rarity) {
			f = Finding{Relation: Replaces, Score: max(f.Score, replacesAt), Reason: "one forbids what the other requires"}
		}
		findings[i] = f
	}
	return findings
}

// weigh returns what the signals make of a claim and one of its neighbours.
func weigh(c *Claim, i int, neighbours []Neighbour, rarity Rarity) Finding {
	n, lead := neighbours[i], leadOf(c, i, neighbours, rarity)
	if n.Order == Newer {
		return newPair(c, n.Claim).judge(n.Closeness, lead, rarity)
	}
	f := newPair(n.Claim, c).judge(n.Closeness, lead, rarity)
	if n.Order == Unordered {
		if reversed := newPair(c, n.Claim).judge(n.Closeness, lead, rarity); reversed.Score > f.Score {
			return reversed
		}
	}
	return f
}

// leadOf returns how much more like c one neighbour is than the others are.
func leadOf(c *Claim, i int, neighbours []Neighbour, rarity Rarity) float64 {
	byMeaning := neighbours[i].Closeness != NoCloseness
	likeness := func(n Neighbour) float64 {
		if byMeaning {
			return n.Closeness
		}
		return wordOverlap(c, n.Claim, rarity)
	}
	own := likeness(neighbours[i])
	runnerUp := usualOverlap
	if byMeaning {
		runnerUp = usualCloseness
	}
	for j, other := range neighbours {
		if j == i || likeness(other) <= runnerUp {
			continue
		}
		if !byMeaning && newPair(other.Claim, c).listsTwoThingsInUse() { // it cannot be the one that c replaces
			continue
		}
		// Two earlier values of one thing are about equally close to the third, and it replaces both.
		isTwin := likeness(other) <= own+twinMargin && wordOverlap(neighbours[i].Claim, other.Claim, rarity) >= twinOverlap
		if !isTwin {
			runnerUp = likeness(other)
		}
	}
	return max(-mostLead, min(mostLead, own-runnerUp))
}

func (p pair) judge(howClose, howFarAhead float64, rarity Rarity) Finding {
	s := p.measure(howClose, howFarAhead, rarity)
	f := Finding{Score: byWords.score(s)}
	if howClose != NoCloseness {
		f.Score = byMeaning.score(s)
	}
	switch {
	case s[overlap] == 0 && howClose < usualCloseness:
	case p.repeats(howClose):
		f.Relation = Repeats
		f.Reason = "they say the same in other words"
	case howClose == NoCloseness && p.listsTwoThingsInUse():
	case f.Score >= replacesAt:
		f.Relation = Replaces
		f.Reason = p.explain(s)
	case f.Score >= sameTopicAt:
		f.Relation = SameTopic
	}
	return f
}

// repeats reports whether the claims say the same. Closeness alone never shows that: to a small model,
// port 8080 and port 9090 mean the same.
func (p pair) repeats(howClose float64) bool {
	lost := slices.DeleteFunc(lackedBy(p.newer, p.older.words), isLiking)
	gained := slices.DeleteFunc(lackedBy(p.older, p.newer.words), isLiking)
	differing := slices.Concat(lost, gained)
	switch {
	case hasCue(p.older.words, negation) != hasCue(p.newer.words, negation),
		hasCue(p.older.words, change) != hasCue(p.newer.words, change),
		hasCue(p.newer.words, addition|present),
		hasRole(differing, quantity) || hasRole(differing, name):
		return false
	case len(differing) == 0:
		return !p.reordersValues()
	case howClose < repeatCloseness || len(p.swaps) > 1 && p.frame > 0.6:
		return false
	}
	// In one frame, a swapped word is a new value, as in "dark mode" and "light mode". It is more
	// likely a synonym if the word that describes it stays, as in "dark mode" and "dark theme".
	isNewValue := func(s swap) bool { return !s.described && !slices.ContainsFunc(s.older, isLiking) }
	return p.frame < 0.6 || !slices.ContainsFunc(p.swaps, isNewValue)
}

// listsTwoThingsInUse reports whether the claims are like "We use npm" and "We use Prettier for formatting".
// They share only a verb such as "use", nothing says that one ends the other, and they are more than a word apart.
func (p pair) listsTwoThingsInUse() bool {
	sharesAThing := slices.ContainsFunc(p.older.words, func(w word) bool { return w.role != filler && !isLiking(w) && p.newer.has(w) })
	sharesTheVerb := slices.ContainsFunc(p.older.words, func(w word) bool { return isLiking(w) && p.newer.has(w) })
	saysChange := hasCue(p.newer.words, change|present)
	return sharesTheVerb && !sharesAThing && !saysChange && max(len(p.lost), len(p.gained)) > 1
}

// reordersValues reports whether the same names or numbers come in another order, as they do in
// "from 5 to 10" and "from 10 to 5".
func (p pair) reordersValues() bool {
	values := func(c *Claim) (stems []string) {
		for _, w := range c.words {
			if w.role == name || w.role == quantity {
				stems = append(stems, w.stem)
			}
		}
		return stems
	}
	a, b := values(p.older), values(p.newer)
	return len(a) == len(b) && !slices.Equal(a, b)
}

func isLiking(w word) bool { return w.cues&liking != 0 }

func (p pair) explain(s signals) string {
	var reasons []string
	if s[otherValue]+s[otherName] > 0 {
		reasons = append(reasons, "another value")
	}
	if p.denies {
		reasons = append(reasons, "a negation")
	}
	if s[wordsOfChange] > 0 {
		reasons = append(reasons, "words of change")
	}
	if len(reasons) == 0 {
		return "they seem to be on the same subject"
	}
	return "the same subject, with " + strings.Join(reasons, " and ")
}
