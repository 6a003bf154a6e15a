package rank

import (
	"math"
	"slices"

	"github.com/loam-memory/loam/internal/search/index"
)

// A query's commonest terms have nearly all of its postings, and the least weight. So their postings are not
// read. They are looked up for the docs that a rarer term has matched. A doc that has only common terms is
// scored if it has enough of them to matter, which is found by intersecting their sets of docs.
// Every score is exactly what reading all the postings would give.

// mostCommonTerms bounds the combinations of common terms that are intersected.
const mostCommonTerms = 6

// roundingRoom is the factor by which a bound is raised, because sums depend on the order of adding.
const roundingRoom = 1.0001

// A commonTerm is a term of the query that is common in one shard.
type commonTerm struct {
	*index.Common
	weights       termWeights
	sessionWeight float32
}

// A bound is the most that a common term adds to a doc's score, and the most that it and the terms after it add.
type bound struct{ most, mostFromHere score }

// boundsOf returns the bounds of the common terms, given the highest BM25 factor of each.
func (s *shard) boundsOf(factor func(*commonTerm) float32) (bounds [mostCommonTerms]bound) {
	var rest score
	for i := len(s.common) - 1; i >= 0; i-- {
		weight := roundingRoom * s.common[i].weights[0]
		most := score{own: weight * factor(&s.common[i]), covered: weight}
		rest = rest.plus(most)
		bounds[i] = bound{most, rest}
	}
	return bounds
}

func (a score) plus(b score) score { return score{a.own + b.own, a.covered + b.covered} }

// findCommon sets s.common to the last of the query's terms, as far back as they are common.
func (s *shard) findCommon(terms []term) {
	if len(terms) < 2 { // every match has the only term, so none can be ruled out
		return
	}
	for _, t := range slices.Backward(terms) {
		if len(s.common) == mostCommonTerms || s.Tagged(t.text) != nil {
			break
		}
		c := commonTerm{Common: s.Common(t.text), weights: t.weights()}
		if c.Common == nil {
			break
		}
		s.common = append(s.common, c)
	}
	slices.Reverse(s.common)
	if len(s.common) > 0 {
		s.groups = *s.Groups()
		s.sieve.anyDoc = s.boundsOf(func(t *commonTerm) float32 { return s.byDoc.most(t.ShortestDoc) })
		s.sieve.plainDoc = s.boundsOf(func(*commonTerm) float32 { return s.byDoc.of(1, s.groups.ShortUnder) })
	}
}

// most returns the highest factor of any text, given the length of the shortest for each count.
func (f bm25) most(shortest []uint32) (most float32) {
	for count, length := range shortest {
		most = max(most, f.of(uint32(count), length))
	}
	return most
}

// commonScore returns a doc's score for the common terms.
func (s *shard) commonScore(doc uint32) (sum score) {
	for i := range s.common {
		if t := &s.common[i]; t.Has(doc) {
			d := &s.Docs[doc]
			sum.add(t.weights.in(d), s.byDoc.of(t.CountIn(doc), uint32(d.Length)))
		}
	}
	return sum
}

// addCommonTo adds to sums the commonScore of each of some docs. Like scoreDocs, it waits for memory,
// and so has no branch on what it loads.
func (s *shard) addCommonTo(sums []score, docs []uint32) {
	s.holders = resize(s.holders, len(docs))
	holders := s.holders
	for i := range s.common {
		t, n := &s.common[i], 0
		for at, doc := range docs {
			holders[n].at = uint32(at)
			n += boolToInt(t.Has(doc))
		}
		for j, h := range holders[:n] {
			holders[j].count = t.CountIn(docs[h.at])
		}
		for _, h := range holders[:n] {
			d := &s.Docs[docs[h.at]]
			sums[h.at].add(t.weights.in(d), s.byDoc.of(h.count, uint32(d.Length)))
		}
	}
}

// A holder is a place in a list of docs, and a term's count in the doc at that place.
type holder struct{ at, count uint32 }

// scoreOf returns the score of any doc.
func (s *shard) scoreOf(doc uint32) score {
	if len(s.common) == 0 || s.isMatched[doc/index.WindowSize].Has(doc) {
		return s.scores[doc]
	}
	return s.commonScore(doc)
}

// keep returns a doc's score, for the caller to raise. It makes the doc one of s.matched.
func (s *shard) keep(doc uint32) *score {
	if s.scores[doc].own == 0 {
		s.scores[doc] = s.commonScore(doc)
		s.matched = append(s.matched, doc)
		if len(s.common) > 0 {
			s.isMatched[doc/index.WindowSize].Add(doc)
		}
	}
	return &s.scores[doc]
}

// addCommon completes the scores of the docs that the rarer terms have matched.
func (s *shard) addCommon() {
	if len(s.common) == 0 {
		return
	}
	s.isMatched = resize(s.isMatched, len(s.common[0].Windows))
	clear(s.isMatched)
	sums := resize(s.sieve.sums, len(s.matched))
	for i, doc := range s.matched {
		s.isMatched[doc/index.WindowSize].Add(doc)
		sums[i] = s.scores[doc]
	}
	s.addCommonTo(sums, s.matched)
	for i, doc := range s.matched {
		s.scores[doc] = sums[i]
	}
	s.sieve.sums = sums
}

// sessionScore returns the score of a session as one text.
func (s *shard) sessionScore(session uint32) float32 {
	sum := s.sessions[session].score
	for i := range s.common {
		t := &s.common[i]
		if count := t.CountInSession(session); count > 0 {
			sum += t.sessionWeight * s.bySession.of(count, s.Sessions[session].Length)
		}
	}
	return sum
}

// mostSessionScore is a cheap bound on sessionScore, once bestSession has been called.
func (s *shard) mostSessionScore(session uint32) float32 {
	return roundingRoom*s.sessions[session].score + s.mostCommonInSession
}

// bestSession returns the highest score of any session, or best if that is higher.
func (s *shard) bestSession(best float32) float32 {
	var mostOfFirst, mostOfRest float32
	for i, t := range s.common {
		if most := roundingRoom * t.sessionWeight * s.bySession.most(t.ShortestSession); i == 0 {
			mostOfFirst = most
		} else {
			mostOfRest += most
		}
	}
	s.mostCommonInSession = mostOfFirst + mostOfRest
	for _, session := range s.scoredSessions {
		if s.mostSessionScore(session) > best {
			best = max(best, s.sessionScore(session))
		}
	}
	if s.mostCommonInSession <= best {
		return best
	}

	// The other sessions have only common terms. The first of those weighs most, so its count rules out most sessions.
	first := &s.common[0]
	var most [math.MaxUint8 + 1]float32
	most[0] = mostOfRest
	for count, length := range first.ShortestSession {
		capped := min(count, math.MaxUint8)
		most[capped] = max(most[capped], mostOfRest+roundingRoom*first.sessionWeight*s.bySession.of(uint32(count), length))
	}
	for session, count := range first.BySession {
		if most[count] > best {
			best = max(best, s.sessionScore(uint32(session)))
		}
	}
	return best
}
