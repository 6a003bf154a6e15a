package rank

import (
	"slices"

	"github.com/loam-memory/loam/internal/search/index"
)

// This file picks the docs that [Matches.Top] scores in full.

// prospectsAtOnce is how many docs have their marks read together, so that the waits for memory overlap.
const prospectsAtOnce = 32

// A prospect is a doc whose estimate may earn it a place among the seeds.
type prospect struct {
	doc  uint32
	sum  score
	mark index.Mark
}

// addSeeds offers seeds the docs of one view that pass a filter, by their estimates.
func (m *Matches) addSeeds(seeds *topK, view int, passes *index.Matcher) {
	s := m.shards[view]
	turnCeiling, otherCeiling := m.ceiling(s, &s.groups.Turns), m.ceiling(s, &s.groups.Others)
	var turnFloor, otherFloor float32 // what a doc needs before the scaling signals
	prospects := make([]prospect, 0, prospectsAtOnce)
	flush := func() {
		m.offer(seeds, view, passes, prospects)
		prospects = prospects[:0]
		turnFloor, otherFloor = seeds.floor()/turnCeiling, seeds.floor()/otherCeiling
	}
	consider := func(doc uint32, sum score) {
		d := &s.Docs[doc]
		if d.Kind == index.Episode && m.mostOfTurn(s, d, sum) < turnFloor || !passes.Might(d) {
			return
		}
		if prospects = append(prospects, prospect{doc: doc, sum: sum}); len(prospects) == prospectsAtOnce {
			flush()
		}
	}
	turnMayReach := func(sum score) bool { return sum.own+min(sum.own, m.mostSessionGain) >= turnFloor }
	otherMayReach := func(sum score) bool { return sum.own+m.factBoost.of(sum) >= otherFloor }

	flush()
	for _, doc := range s.matched {
		if sum := s.scores[doc]; otherMayReach(sum) || turnMayReach(sum) && s.Docs[doc].Kind == index.Episode {
			consider(doc, sum)
		}
	}
	flush()
	for doc, sum := range s.sifted(&s.groups.Others, otherMayReach) { // first, since they tend to raise the floor most
		consider(doc, sum)
	}
	flush()
	for doc, sum := range s.sifted(&s.groups.Turns, turnMayReach) {
		consider(doc, sum)
	}
	flush()
}

// offer adds to seeds the prospects that are good enough, and pass a filter.
func (m *Matches) offer(seeds *topK, view int, passes *index.Matcher, prospects []prospect) {
	s := m.shards[view]
	for i := range prospects {
		prospects[i].mark = s.Marks[prospects[i].doc]
	}
	for i := range prospects {
		p := &prospects[i]
		c := candidate{score: m.estimate(s, p), at: int64(p.mark.Day), view: int32(view), doc: int32(p.doc)}
		if seeds.wants(c) && passes.Match(int(p.doc)) {
			seeds.add(c)
		}
	}
}

// withNeighbours returns the seeds that are in s, which is the given view, and the turns around them.
// Each doc comes once. The slice is valid until the next call.
func (s *shard) withNeighbours(seeds *topK, view int) []int32 {
	docs := s.finalists[:0]
	for _, seed := range seeds.held {
		if int(seed.view) != view {
			continue
		}
		docs = append(docs, seed.doc)
		if s.Docs[seed.doc].Session != 0 {
			near := s.around(seed.doc)
			docs = append(docs, near[:]...)
		}
	}
	s.finalists = docs
	docs = slices.DeleteFunc(docs, func(doc int32) bool { return doc < 0 })
	slices.Sort(docs)
	return slices.Compact(docs)
}
