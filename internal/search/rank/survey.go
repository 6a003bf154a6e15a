package rank

import (
	"slices"

	"github.com/loam-memory/loam/internal/search/index"
)

// In a small shard every cosine is measured. In a large one, this file chooses which are.

// unmeasured stands for a cosine that has not been worked out.
const unmeasured = -2

const (
	// mostScanned is the most passages that a small shard has. Up to about there, reading them all is quicker.
	mostScanned = 1 << 17
	// nearestDocs is the fewest of the closest docs that are measured. nearestOfAKind is how many more are,
	// of each kind that a signal can lift above those.
	nearestDocs    = 200
	nearestOfAKind = 50
	// bestByWords is how many turns are measured because of their words, and how many other docs.
	bestByWords = 300
	// sampleSize is how many passages are drawn for a sample. It is used if leastSample of them pass the filter,
	// and only that many are measured.
	sampleSize  = 16384
	leastSample = 1024
)

// A tally describes the cosines of some docs.
type tally struct{ n, sum, squares float64 }

func (t *tally) add(cosine float32) {
	t.n++
	t.sum += float64(cosine)
	t.squares += float64(cosine * cosine)
}

// merge adds another tally, each of whose docs stands for some number of docs.
func (t *tally) merge(other tally, weight float64) {
	t.n += weight * other.n
	t.sum += weight * other.sum
	t.squares += weight * other.squares
}

// measureLikely measures the docs of a large shard that could be among the best limit. It returns the tally
// of those for which inBaseline is true.
func (m *Matches) measureLikely(s *shard, limit int, inBaseline func(doc int) bool) tally {
	nearest := max(nearestDocs, 2*limit) // up to half may have the wrong status
	s.resetCosines(unmeasured)
	passes := s.Matcher(m.among)
	baseline := s.survey(nearest, inBaseline)
	passing := 0
	for _, doc := range s.measured {
		passing += boolToInt(passes.Match(int(doc)))
	}
	if 2*passing < len(s.measured) { // most of the closest have the wrong status
		s.survey(nearest, passes.Match)
	}
	if s.Totals.SessionLength < s.Totals.Length { // or else it holds only turns
		s.facts = s.survey(nearestOfAKind, func(doc int) bool { return s.isChosenFact(doc, passes) })
		s.measureOtherFacts(passes)
	}
	if s.speakers != nil {
		s.survey(nearestDocs, func(doc int) bool { return s.speakers.Has(s.Marks[doc].Speaker) && passes.Match(doc) })
	}
	if m.days != nil {
		s.mentionsDays = m.docsMentioningDays(s)
		s.survey(nearestDocs, func(doc int) bool { return m.dateFactor(s, uint32(doc)) > 1 && passes.Match(doc) })
	}
	// Docs that fail the filter count too. The best turn sets the scale of other signals, and a superseded
	// match leads to its successor.
	if m.among.Narrow() {
		s.measureNearest(nearestDocs, func(int) bool { return true })
	}
	s.measureAround(s.prominent)
	s.measureAround(m.bestByWords(s, passes))
	return baseline
}

// measureOtherFacts measures the closest learned facts and the closest superseded ones, if turns may have crowded
// them out. Like any fact, they can rank above turns that are closer than they are.
func (s *shard) measureOtherFacts(passes *index.Matcher) {
	if !slices.ContainsFunc(s.prominent, func(doc uint32) bool { return s.Docs[doc].Kind == index.Episode }) {
		return
	}
	isFact := func(doc int) bool { return s.Docs[doc].Kind == index.Fact }
	if s.learned.Possible() {
		s.measureNearest(nearestOfAKind, func(doc int) bool { return isFact(doc) && s.isLearned(doc) && passes.Match(doc) })
	}
	if s.Totals.Status[index.Superseded] > 0 {
		s.measureNearest(nearestOfAKind, func(doc int) bool { return isFact(doc) && s.Docs[doc].Status == index.Superseded })
	}
}

// survey measures the k closest docs of those that accept allows, and returns the tally of them all.
// If few are allowed, it measures each one. Otherwise the tally is estimated from a sample.
func (s *shard) survey(k int, accept func(doc int) bool) tally {
	all, enough := s.sample(accept)
	if !enough {
		return s.measureEach(k, accept)
	}
	s.measureNearest(k, accept)
	return all
}

func (s *shard) measureNearest(k int, accept func(doc int) bool) {
	if !s.searching {
		s.search.Start(s.query, s.Tables())
		s.searching = true
	}
	for _, n := range s.search.Nearest(k, func(doc uint32) bool { return accept(int(doc)) }) {
		s.prominent = append(s.prominent, n.Owner)
		s.cosine(n.Owner)
	}
}

// sample estimates the tally of the docs that accept allows. It reports false if too few are allowed.
// The same docs are drawn for every query, so that ranking is repeatable.
func (s *shard) sample(accept func(doc int) bool) (all tally, enough bool) {
	// Steps of the golden ratio spread evenly however few are taken, and follow no pattern in the docs.
	const goldenRatio = 0x9e3779b9
	var sample tally
	for drawn := uint32(1); drawn <= sampleSize; drawn++ {
		doc := uint32(uint64(drawn*goldenRatio) * uint64(len(s.Docs)) >> 32)
		if !accept(int(doc)) {
			continue
		}
		if cosine := s.Closest(int(doc), s.query); cosine != unembedded {
			sample.add(cosine)
		}
		if sample.n == leastSample {
			all.merge(sample, float64(len(s.Docs))/float64(drawn))
			return all, true
		}
	}
	return all, false
}

// measureEach is survey for a filter that few docs pass.
func (s *shard) measureEach(k int, accept func(doc int) bool) (all tally) {
	closest := newTopK(k, unembedded)
	for doc := range s.Docs {
		if !accept(doc) || s.cosine(uint32(doc)) == unembedded {
			continue
		}
		all.add(s.cosines[doc])
		if c := (candidate{score: s.cosines[doc], doc: int32(doc)}); closest.wants(c) {
			closest.add(c)
		}
	}
	s.prominent = closest.appendDocs(s.prominent)
	return all
}

// bestByWords returns the docs that rank highest for their words alone. Turns and other docs are chosen
// apart, so that neither crowds out the other. The very best are chosen even if they fail the filter.
func (m *Matches) bestByWords(s *shard, passes *index.Matcher) (docs []uint32) {
	type choice struct{ passing, all *topK }
	newChoice := func() choice { return choice{newTopK(bestByWords, 0), newTopK(nearestOfAKind, 0)} }
	turns, others := newChoice(), newChoice()
	ceiling := max(m.ceiling(s, &s.groups.Turns), m.ceiling(s, &s.groups.Others))
	for _, doc := range s.matched {
		best, sum := turns, s.scores[doc]
		c := candidate{score: sum.own, doc: int32(doc)}
		if s.Docs[doc].Kind != index.Episode {
			best = others
			c.score *= m.cover(&sum)
		}
		if best.all.wants(c) {
			best.all.add(c)
		}
		if c.score*ceiling < best.passing.floor() {
			continue
		}
		c.score *= s.speakerFactor(&s.Marks[doc]) * m.dateFactor(s, doc) * knownPrior(&s.Marks[doc])
		if best.passing.wants(c) && passes.Match(int(doc)) {
			best.passing.add(c)
		}
	}
	for _, best := range []*topK{turns.passing, turns.all, others.passing, others.all} {
		docs = best.appendDocs(docs)
	}
	return docs
}

func (b *topK) appendDocs(docs []uint32) []uint32 {
	for _, c := range b.held {
		docs = append(docs, uint32(c.doc))
	}
	return docs
}

// measureAround measures some docs, and the turns around them.
func (s *shard) measureAround(docs []uint32) {
	for _, doc := range docs {
		s.cosine(doc)
		for _, turn := range s.around(int32(doc)) {
			if turn >= 0 {
				s.cosine(uint32(turn))
			}
		}
	}
}

// cosine returns a doc's cosine with the query, and measures it first if need be.
func (s *shard) cosine(doc uint32) float32 {
	if s.cosines[doc] == unmeasured {
		s.cosines[doc] = s.Closest(int(doc), s.query)
		s.measured = append(s.measured, doc)
	}
	return s.cosines[doc]
}

// guessTheRest gives a typical cosine to each doc that has a word of the query, and was not measured.
// It returns those docs and the measured ones, in the memory of s.matched.
func (s *shard) guessTheRest(typical float32) []uint32 {
	guessed := s.matched[:0]
	for _, doc := range s.matched {
		if s.cosines[doc] != unmeasured {
			continue
		}
		s.cosines[doc] = typical
		if !s.HasPassages(int(doc)) {
			s.cosines[doc] = unembedded
		}
		guessed = append(guessed, doc)
	}
	return append(guessed, s.measured...)
}
