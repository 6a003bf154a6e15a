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

// sifted is matches for the docs that are not in s.matched.
func (s *shard) sifted(group *index.Group, wanted func(score) bool) iter.Seq2[uint32, score] {
	return func(yield func(uint32, score) bool) {
		plainDoc, anyDoc := s.sieve.plainDoc[:len(s.common)], s.sieve.anyDoc[:len(s.common)]
		for window := range group.Windows {
			if !wanted(anyDoc[0].mostFromHere) {
				return
			}
			docs := &group.Windows[window]
			s.sieve.found = index.Window{}
			s.sift(window, docs, plainDoc, score{}, wanted)
			s.sift(window, s.favoured(window, docs), anyDoc, score{}, wanted)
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
	// plainDoc has the bounds for a doc that is not short and repeats no term. They are about half those of anyDoc.
	anyDoc, plainDoc [mostCommonTerms]bound

	favoured index.Window
	found    index.Window
	holding  [mostCommonTerms]index.Window
	listed   [index.WindowSize]uint16
	places   [index.WindowSize]place
	scores   [index.WindowSize]score
}

// favoured returns those of some docs of a window that are short, or that repeat a common term.
func (s *shard) favoured(window int, among *index.Window) *index.Window {
	docs := &s.sieve.favoured
	*docs = s.groups.Short[window]
	for i := range s.common {
		for _, at := range s.common[i].Repeats[window] {
			docs.Add(uint32(at))
		}
	}
	setToBoth(docs, docs, among)
	return docs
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
		places := s.sieve.placesIn(&t.Windows[window], listed)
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

// placesIn returns the places of those of some docs that are among a term's holders. Whether a doc is cannot be
// predicted, so there is no branch on that.
func (v *sieve) placesIn(holders *index.Window, docs []uint16) []place {
	var before [len(holders)]uint16 // the number of holders in the earlier words
	held := 0
	for i, word := range holders {
		before[i] = uint16(held)
		held += bits.OnesCount64(word)
	}
	n := 0
	for _, at := range docs {
		word, bit := holders[at/64], at%64
		v.places[n] = place{at, before[at/64] + uint16(bits.OnesCount64(word&(1<<bit-1)))}
		n += int(word >> bit & 1)
	}
	return v.places[:n]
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
