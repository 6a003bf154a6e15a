package rank

import (
	"iter"
	"math/bits"

	"github.com/loam-memory/loam/internal/search/index"
)

// This file finds the docs that have only common terms, and enough of them to matter.

// matches yields each matching doc of a group whose score is wanted, with that score. It may yield docs of
// the other group too. wanted is also asked about bounds on scores, so it must be true of any score above one
// that it is true of. It may get stricter as docs are yielded.
func (s *shard) matches(group *index.Group, wanted func(score) bool) iter.Seq2[uint32, score] {
	return func(yield func(uint32, score) bool) {
		for _, doc := range s.matched {
			if sum := s.scores[doc]; wanted(sum) && !yield(doc, sum) {
				return
			}
		}
		s.sifted(group, wanted)(yield)
	}
}

// siftedAtOnce is the least number of docs that are scored together, so that the waits for memory overlap.
const siftedAtOnce = 64

// sifted is matches for the docs that are not in s.matched.
func (s *shard) sifted(group *index.Group, wanted func(score) bool) iter.Seq2[uint32, score] {
	return func(yield func(uint32, score) bool) {
		v := &s.sieve
		for window := 0; window < len(group.Windows) && wanted(v.anyDoc[0].mostFromHere); {
			v.docs = v.docs[:0]
			for ; window < len(group.Windows) && len(v.docs) < siftedAtOnce; window++ {
				docs := &group.Windows[window]
				s.sift(window, docs, v.plainDoc[:len(s.common)], score{}, wanted)
				s.sift(window, s.favoured(window, docs), v.anyDoc[:len(s.common)], score{}, wanted)
				s.takeFound(window)
			}
			v.sums = resize(v.sums, len(v.docs))
			clear(v.sums)
			s.addCommonTo(v.sums, v.docs)
			for i, doc := range v.docs {
				if wanted(v.sums[i]) && !yield(doc, v.sums[i]) {
					return
				}
			}
		}
	}
}

// A sieve is the working space for finding docs, one window at a time, and for scoring them.
type sieve struct {
	// plainDoc has the bounds for a doc that is not short and repeats no term. They are about half those of anyDoc.
	anyDoc, plainDoc [mostCommonTerms]bound

	favoured index.Window
	found    index.Window
	holding  [mostCommonTerms]index.Window
	docs     []uint32
	sums     []score // of docs
}

// favoured returns those of some docs of a window that are short, or that repeat a common term.
func (s *shard) favoured(window int, among *index.Window) *index.Window {
	docs := &s.sieve.favoured
	*docs = s.groups.Short[window]
	for i := range s.common {
		for _, at := range s.common[i].RepeatsIn(window) {
			docs.Add(uint32(at))
		}
	}
	setToBoth(docs, docs, among)
	return docs
}

// takeFound empties s.sieve.found into s.sieve.docs. It leaves out the docs that are in s.matched.
func (s *shard) takeFound(window int) {
	v, matched := &s.sieve, &s.isMatched[window]
	for i, word := range &v.found {
		if word == 0 {
			continue
		}
		for word &^= matched[i]; word != 0; word &= word - 1 {
			v.docs = append(v.docs, uint32(window*index.WindowSize+i*64+bits.TrailingZeros64(word)))
		}
	}
	v.found = index.Window{}
}

// sift adds to s.sieve.found those of some docs of a window that have enough common terms to be wanted.
// bounds has the terms that are still to be tried, and held bounds the docs' score for the earlier ones.
func (s *shard) sift(window int, among *index.Window, bounds []bound, held score, wanted func(score) bool) {
	found := &s.sieve.found
	for ; len(bounds) > 0 && wanted(held.plus(bounds[0].mostFromHere)); bounds = bounds[1:] {
		i := len(s.common) - len(bounds)
		docs, with := &s.common[i].Windows[window], held.plus(bounds[0].most)
		if wanted(with) {
			addBoth(found, docs, among)
		} else if setToBoth(&s.sieve.holding[i], docs, among) {
			s.sift(window, &s.sieve.holding[i], bounds[1:], with, wanted)
		}
	}
}

// addBoth adds to a set the docs that are in both a and b. It and setToBoth take four words at a
// time, because the compiler does not unroll loops.
func addBoth(set, a, b *index.Window) {
	for i := 0; i <= len(set)-4; i += 4 {
		set[i] |= a[i] & b[i]
		set[i+1] |= a[i+1] & b[i+1]
		set[i+2] |= a[i+2] & b[i+2]
		set[i+3] |= a[i+3] & b[i+3]
	}
}

// setToBoth makes set the docs that are in both a and b, and reports whether there are any.
func setToBoth(set, a, b *index.Window) bool {
	var all uint64
	for i := 0; i <= len(set)-4; i += 4 {
		w, x, y, z := a[i]&b[i], a[i+1]&b[i+1], a[i+2]&b[i+2], a[i+3]&b[i+3]
		set[i], set[i+1], set[i+2], set[i+3] = w, x, y, z
		all |= w | x | y | z
	}
	return all != 0
}
