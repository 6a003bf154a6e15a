package rank

import (
	"iter"
	"math"
	"math/bits"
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
	weights       [2]float32 // in other docs, and in episodes
	sessionWeight float32
	// most bounds what the term adds to a doc's score. mostFromHere does so for it and the terms after it.
	most, mostFromHere score
}

func (a score) plus(b score) score { return score{a.own + b.own, a.covered + b.covered} }

// findCommon sets s.common to the last of the query's terms, as far back as they are common.
func (s *shard) findCommon(terms []term) {
	if len(terms) < 2 { // every match has the only term, so none can be ruled out
		return
	}
	var rest score
	for _, t := range slices.Backward(terms) {
		if len(s.common) == mostCommonTerms || s.Tagged(t.text) != nil {
			break
		}
		c := commonTerm{Common: s.Common(t.text), weights: t.weights()}
		if c.Common == nil {
			break
		}
		c.most = score{own: roundingRoom * t.weight * s.byDoc.most(c.ShortestDoc), covered: roundingRoom * t.weight}
		rest = rest.plus(c.most)
		c.mostFromHere = rest
		s.common = append(s.common, c)
	}
	slices.Reverse(s.common)
}

// most returns the highest factor of any text, given the length of the shortest for each count.
func (f bm25) most(shortest []uint32) (most float32) {
	for count, length := range shortest {
		most = max(most, f.of(uint32(count), length))
	}
	return most
}

// plusCommon returns sum with a doc's score for the common terms added.
func (s *shard) plusCommon(sum score, doc uint32) score {
	for i := range s.common {
		if t := &s.common[i]; t.Has(doc) {
			sum = s.plusTerm(sum, t, doc)
		}
	}
	return sum
}

// plusTerm returns sum with a doc's score for a common term added. The doc must have the term.
func (s *shard) plusTerm(sum score, t *commonTerm, doc uint32) score {
	d := &s.Docs[doc]
	weight := t.weights[boolToInt(d.Kind == index.Episode)]
	sum.own += weight * s.byDoc.of(t.CountIn(doc), uint32(d.Length))
	sum.covered += weight
	return sum
}

// scoreOf returns the score of any doc.
func (s *shard) scoreOf(doc uint32) score {
	if len(s.common) == 0 || s.isMatched[doc/index.WindowSize].Has(doc) {
		return s.scores[doc]
	}
	return s.plusCommon(score{}, doc)
}

// keep returns a doc's score, for the caller to raise. It makes the doc one of s.matched.
func (s *shard) keep(doc uint32) *score {
	if s.scores[doc].own == 0 {
		s.scores[doc] = s.plusCommon(score{}, doc)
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
	for _, doc := range s.matched {
		s.isMatched[doc/index.WindowSize].Add(doc)
	}
	s.holders = resize(s.holders, len(s.matched))
	for i := range s.common {
		t, n := &s.common[i], 0
		for _, doc := range s.matched { // with no branch, as in scoreDocs
			s.holders[n] = doc
			n += boolToInt(t.Has(doc))
		}
		for _, doc := range s.holders[:n] {
			s.scores[doc] = s.plusTerm(s.scores[doc], t, doc)
		}
	}
}

// matches yields each matching doc whose score is wanted, with that score. wanted is also asked about bounds
// on scores, so it must be true of any score above one that it is true of. It may get stricter as docs are yielded.
func (s *shard) matches(wanted func(score) bool) iter.Seq2[uint32, score] {
	return func(yield func(uint32, score) bool) {
		for _, doc := range s.matched {
			if sum := s.scores[doc]; wanted(sum) && !yield(doc, sum) {
				return
			}
		}
		if len(s.common) == 0 {
			return
		}
		for window := range s.common[0].Windows {
			if !wanted(s.common[0].mostFromHere) {
				return
			}
			s.sieve.found = index.Window{}
			s.sift(window, nil, 0, score{}, wanted)
			for _, at := range s.scoreFound(window) {
				if sum := s.sieve.scores[at]; wanted(sum) && !yield(uint32(window*index.WindowSize)+uint32(at), sum) {
					return
				}
			}
		}
	}
}

// A sieve is the working space for finding and scoring the docs of one window.
type sieve struct {
	found   index.Window
	holding [mostCommonTerms]index.Window
	listed  [index.WindowSize]uint16
	places  [index.WindowSize]place
	scores  [index.WindowSize]score
}

// scoreFound scores the docs that sift has found in a window, apart from those in s.matched. It returns their
// places in the window, which are also the places of their scores in s.sieve.scores.
func (s *shard) scoreFound(window int) []uint16 {
	found, scores, listed := &s.sieve.found, &s.sieve.scores, s.sieve.listed[:0]
	for i, matched := range &s.isMatched[window] {
		found[i] &^= matched
		for word := found[i]; word != 0; word &= word - 1 {
			at := i*64 + bits.TrailingZeros64(word)
			listed = append(listed, uint16(at))
			scores[at] = score{}
		}
	}
	if len(listed) == 0 {
		return nil
	}
	docs, f := s.Docs[window*index.WindowSize:], s.byDoc
	for i := range s.common {
		t := &s.common[i]
		places := s.sieve.placesIn(&t.Windows[window])
		if len(places) == 0 {
			continue
		}
		// Like scoreDocs, this loop waits for memory, and so has no branches.
		counts := t.CountsFrom(window)
		for _, p := range places {
			d, sum := docs[p.inWindow], &scores[p.inWindow]
			weight := t.weights[boolToInt(d.Kind == index.Episode)]
			sum.own += weight * f.of(uint32(counts[p.amongHolders]), uint32(d.Length))
			sum.covered += weight
		}
	}
	return listed
}

// A place is a doc's number among the docs of its window, and among those of them that have some term.
type place struct{ inWindow, amongHolders uint16 }

// placesIn returns the places of the found docs that are among a term's holders.
func (v *sieve) placesIn(holders *index.Window) []place {
	n, before := 0, 0
	for i, all := range holders {
		for word := all & v.found[i]; word != 0; word &= word - 1 {
			bit := bits.TrailingZeros64(word)
			v.places[n] = place{uint16(i*64 + bit), uint16(before + bits.OnesCount64(all&(1<<bit-1)))}
			n++
		}
		before += bits.OnesCount64(all)
	}
	return v.places[:n]
}

// sift adds to s.sieve.found the docs of a window that have enough common terms to be wanted. It looks among
// some docs, or among all if that is nil. Those have the score held for the terms before next.
func (s *shard) sift(window int, among *index.Window, next int, held score, wanted func(score) bool) {
	found := &s.sieve.found
	for i := next; i < len(s.common) && wanted(held.plus(s.common[i].mostFromHere)); i++ {
		t := &s.common[i]
		docs, with := &t.Windows[window], held.plus(t.most)
		switch enough := wanted(with); {
		case enough && among == nil:
			addBoth(found, docs, docs)
		case enough:
			addBoth(found, docs, among)
		case among == nil:
			s.sift(window, docs, i+1, with, wanted)
		case setToBoth(&s.sieve.holding[i], docs, among):
			s.sift(window, &s.sieve.holding[i], i+1, with, wanted)
		}
	}
}

// addBoth adds to a set the docs that are in both a and b.
func addBoth(set, a, b *index.Window) {
	for i := range set {
		set[i] |= a[i] & b[i]
	}
}

// setToBoth makes set the docs that are in both a and b, and reports whether there are any.
func setToBoth(set, a, b *index.Window) bool {
	var all uint64
	for i := range set {
		set[i] = a[i] & b[i]
		all |= set[i]
	}
	return all != 0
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
