package rank

import (
	"cmp"
	"slices"

	"github.com/loam-memory/loam/internal/search/index"
)

// Clear returns the hits that are clearly relevant to the query, rather than merely the best
// available. A hit qualifies if it shares a rare code identifier with the query, or if its words
// and its meaning together are close enough.
//
// More is asked of a turn than of a fact, since chat is worded as prompts are. Once one turn qualifies,
// less is asked of the others in its conversation: the cause of a bug comes some turns after its symptom.
// Less is then asked of facts too, so that a wrong reply does not come without the fact that contradicts it.
func (m *Matches) Clear(hits []Hit) []Hit {
	type conversation struct{ view, session int }
	conversationOf := func(h Hit) conversation { return conversation{h.View, int(m.shards[h.View].Docs[h.Doc].Session)} }
	c := m.closeness
	factBar := likeness{cosine: m.clearFactCosine(), cover: clearFactCover}
	turnBar := likeness{cosine: c.chanceBest + clearTurnMargin*c.spread, cover: clearTurnCover}
	nearbyBar := likeness{cosine: c.chanceBest + nearbyTurnMargin*c.spread, cover: clearTurnCover}

	terms := m.sharedTerms(hits)
	relevant := map[conversation]bool{}
	for i, h := range hits {
		if in := conversationOf(h); in.session != 0 && m.reaches(h, terms[i], turnBar) {
			relevant[in] = true
		}
	}
	if len(relevant) > 0 {
		factBar = likeness{cosine: min(factBar.cosine, nearbyBar.cosine), cover: factBesideTurnCover}
	}
	var kept []Hit
	for i, h := range hits {
		bar := factBar
		if relevant[conversationOf(h)] {
			bar = nearbyBar
		} else if m.isTurn(h) {
			bar = turnBar
		}
		if m.reaches(h, terms[i], bar) {
			kept = append(kept, h)
		}
	}
	return kept
}

func (m *Matches) isTurn(h Hit) bool { return m.shards[h.View].Docs[h.Doc].Kind == index.Episode }

// reaches reports whether a hit reaches the bar's cosine, with credit for the terms that it shares
// with the query. A hit without a vector must reach the bar's cover instead.
func (m *Matches) reaches(h Hit, terms shared, bar likeness) bool {
	cosine, cover := m.Cosine(h), m.clearCover(terms, m.isTurn(h))
	switch {
	case terms.code:
		return true
	case cosine == unembedded:
		return cover >= bar.cover
	}
	return cosine+clearCoverWorth*cover*m.closeness.spread >= bar.cosine
}

// clearFactCosine returns the least cosine at which a fact is clearly relevant. One fact can be close
// by chance, but several seldom are. So if the closest few are close on average, each of them qualifies.
// Turns and learned facts play no part in this, so that capturing chat does not move the bar.
func (m *Matches) clearFactCosine() float32 {
	closest := newTopK(topicFacts, unembedded)
	var facts tally
	for view, s := range m.shards {
		passes := s.Matcher(m.among)
		facts.merge(s.facts, 1)
		for _, doc := range s.measured {
			cosine := s.cosines[doc]
			if cosine == unembedded || !s.isChosenFact(int(doc), passes) {
				continue
			}
			if !s.sampled {
				facts.add(cosine)
			}
			if c := (candidate{score: cosine, view: int32(view), doc: int32(doc)}); closest.wants(c) {
				closest.add(c)
			}
		}
	}
	c := m.closeness
	if facts.n < 2*topicFacts { // too few to have topics
		return c.chanceBest + fewFactsMargin*c.spread
	}
	chanceBest := c.chanceBestOf(pseudoCount + facts.n)
	alone := chanceBest + clearFactMargin*c.spread
	var closeMean, closestOfAll float32
	for _, fact := range closest.held {
		closeMean += fact.score / topicFacts
		closestOfAll = max(closestOfAll, fact.score)
	}
	// A vague query is somewhat close to every fact, which says nothing for the closest.
	vagueness := float32(facts.sum/facts.n) - c.chance
	if closeMean-vaguenessCost*vagueness < chanceBest {
		return alone
	}
	return min(alone, max(closest.floor(), closestOfAll-topicReach*c.spread))
}

// isChosenFact reports whether a doc passes a filter, and is neither a turn nor learned from chat.
func (s *shard) isChosenFact(doc int, passes *index.Matcher) bool {
	return s.Docs[doc].Kind != index.Episode && passes.Match(doc) && !s.isLearned(doc)
}

// shared describes the terms of the query that a doc holds, apart from speakers' names.
type shared struct {
	weight float32
	terms  int
	code   bool
}

func (m *Matches) sharedTerms(hits []Hit) []shared {
	found := make([]shared, len(hits))
	for view, s := range m.shards {
		for _, t := range m.terms {
			holds := s.holderTest(t.text)
			for i, h := range hits {
				if h.View == view && !t.name && holds(uint32(h.Doc)) {
					found[i].weight += t.weight
					found[i].terms++
					found[i].code = found[i].code || t.code
				}
			}
		}
	}
	return found
}

// holderTest returns a test of whether a doc's text has a term. The test uses s.postings.
func (s *shard) holderTest(term string) func(doc uint32) bool {
	if common := s.Common(term); common != nil {
		return common.Has
	}
	s.postings = s.AppendPostings(s.postings[:0], term)
	return func(doc uint32) bool {
		_, found := slices.BinarySearchFunc(s.postings, doc, func(p index.Posting, doc uint32) int { return cmp.Compare(p.Doc, doc) })
		return found
	}
}

// clearCover returns the share of the query that some terms cover. A single shared word is often a
// coincidence. It counts only for a fact, and as the one meaningful word of a query of at least three terms.
func (m *Matches) clearCover(s shared, isTurn bool) float32 {
	cover := m.cover(&score{covered: s.weight})
	if s.terms == 0 || s.terms == 1 && (isTurn || cover < 1 || m.length < 3) {
		return 0
	}
	return cover
}
