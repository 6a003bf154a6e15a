package rank

import (
	"slices"

	"github.com/loam-memory/loam/internal/search/index"
)

// A likeness is how like the query one doc is, apart from its conversation.
type likeness struct {
	cosine float32
	cover  float32 // the share of the query's words that it holds, by weight
}

func (m *Matches) likenessOf(view, doc int) likeness {
	sum := m.shards[view].scoreOf(uint32(doc))
	return likeness{cosine: m.Cosine(Hit{View: view, Doc: doc}), cover: m.cover(&sum)}
}

// outdoes reports whether a turn is so much more like the query than a fact is, that the fact is
// unlikely to be the answer. A small lead means nothing, since chat is worded as prompts are.
func (m *Matches) outdoes(turn, fact likeness) bool {
	coverLead := turn.cover - fact.cover
	if turn.cosine == unembedded || fact.cosine == unembedded {
		return coverLead > turnCoverLead
	}
	return (turn.cosine-fact.cosine)/m.closeness.spread+leadCoverWorth*coverLead > turnLead
}

// leadingFacts returns the few best facts, which go ahead of every turn. It returns none if some turn
// outdoes them all, or if the query asks about a date or a speaker, since those point to turns.
func (m *Matches) leadingFacts(bestTurn score) []Hit {
	if m.days != nil || slices.ContainsFunc(m.terms, func(t term) bool { return t.name }) {
		return nil
	}
	leaders := m.bestFacts()
	if len(leaders) == 0 {
		return nil
	}
	facts := make([]likeness, len(leaders))
	for i, h := range leaders {
		facts[i] = m.likenessOf(h.View, h.Doc)
	}
	outdoesAll := func(turn likeness) bool {
		return !slices.ContainsFunc(facts, func(fact likeness) bool { return !m.outdoes(turn, fact) })
	}
	mayOutdoAll := func(sum score) bool {
		return m.byMeaning || outdoesAll(likeness{cosine: unembedded, cover: m.cover(&sum)})
	}
	if !mayOutdoAll(bestTurn) {
		return leaders
	}
	for view, s := range m.shards {
		passes := s.Matcher(m.among)
		for doc := range s.matches(&s.groups.Turns, mayOutdoAll) {
			if s.Docs[doc].Kind == index.Episode && outdoesAll(m.likenessOf(view, int(doc))) && passes.Match(int(doc)) {
				return nil
			}
		}
	}
	return leaders
}

// bestFacts returns the facts that score highest for their words and meaning.
func (m *Matches) bestFacts() []Hit {
	best := newTopK(mostLeadingFacts, 0)
	for view, s := range m.shards {
		if s.Totals.SessionLength == s.Totals.Length { // it holds only turns
			continue
		}
		passes := s.Matcher(m.among)
		for doc, sum := range s.matches(&s.groups.Others, func(sum score) bool { return sum.own >= best.floor() }) {
			if s.Docs[doc].Kind != index.Fact {
				continue
			}
			c := candidate{score: sum.own * s.learnedFactor(int(doc)), at: s.Details[doc].At, view: int32(view), doc: int32(doc)}
			if best.wants(c) && passes.Match(int(doc)) {
				best.add(c)
			}
		}
	}
	return best.hits()
}
