package rank

import (
	"math"

	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/internal/search/meaning"
)

// unembedded stands for the cosine of a doc that has no vector.
const unembedded = -1

// A closeness turns a query's cosines into scores. They count by how far they stand out
// from the others of the same query, which holds for any model and any subject.
type closeness struct {
	floor, scale float32 // a cosine scores by what it has over the floor
	best         float32
	// lucky is about the best cosine that chance would give among so many.
	lucky, spread float32
}

func (c closeness) score(cosine float32) float32 { return c.scale * max(0, cosine-c.floor) }

// measure fills in each shard's cosines.
func (m *Matches) measure(q meaning.Query, among index.Filter) closeness {
	// A few imagined memories at chance keep the figures sane in a nearly empty store.
	const imagined = 16
	n, sum, squares := float64(imagined), float64(imagined*q.Chance), float64(imagined*(q.Chance*q.Chance+q.Spread*q.Spread))
	var best float32 = unembedded
	among.Statuses = nil // a superseded match leads to its successor
	for _, s := range m.shards {
		s.cosines = resize(s.cosines, len(s.Docs))
		for doc := range s.cosines {
			s.cosines[doc] = unembedded
		}
		s.Vectors.Raise(s.cosines, q.Vector)
		passes, narrow := s.Matcher(among), among.Narrow()
		for doc, c := range s.cosines {
			if c == unembedded || narrow && !passes.Match(doc) {
				continue
			}
			n, sum, squares = n+1, sum+float64(c), squares+float64(c*c)
			if c > best {
				best = c
			}
		}
	}
	mean := sum / n
	deviation := max(float32(math.Sqrt(max(0, squares/n-mean*mean))), q.Spread/4)
	// The best of n draws from a normal distribution lies about sqrt(2 ln n) deviations out.
	luck := luckShare * float32(math.Sqrt(2*math.Log(n)))
	return closeness{
		floor: float32(mean) + meaningFloor*deviation, scale: meaningWeight / deviation,
		best: best, lucky: q.Chance + luck*q.Spread, spread: q.Spread,
	}
}

// addMeaning adds closeness in meaning to the scores of words. It takes the highest
// scores among the turns, and returns them raised.
func (m *Matches) addMeaning(q Query, turn score) score {
	c := m.measure(q.Meaning, q.Among)
	m.closeness = c
	// A doc with no word in common matches only if its cosine reaches entry. If the best cosine
	// could be luck, none does; the nearer the best is to that, the nearer entry is to the best.
	entry := float32(math.Inf(1))
	onTopic := c.best >= c.lucky
	if onTopic {
		entry = max(c.floor+meaningEntry*(c.best-c.floor), c.lucky-2*(c.best-c.lucky))
	}
	var closestTurn float32
	for _, s := range m.shards {
		named := m.named(s)
		s.matched = s.matched[:0]
		for doc, cosine := range s.cosines {
			sum := &s.scores[doc]
			if sum.own == 0 && cosine < entry {
				continue
			}
			episode, cover := s.Docs[doc].Kind == index.Episode, m.cover(sum)
			switch {
			case named[uint32(doc)]:
				sum.own += c.score(c.best)
			case cosine == unembedded: // it keeps the score of its words
			case !onTopic && cover < leastCover:
				*sum = score{}
				continue
			case !episode:
				// A fact makes sense alone, so its vector is a better guide than a few of the
				// query's words, and a worse one than all of them.
				cover *= cover
				sum.own = cover * (sum.own + cover*c.score(c.best))
			}
			sum.own += c.score(cosine)
			s.matched = append(s.matched, uint32(doc))
			if episode {
				turn.own, closestTurn = max(turn.own, sum.own), max(closestTurn, c.score(cosine))
			}
		}
	}
	if closestTurn > 0 {
		turn.covered = m.coverByMeaning(turn.covered, closestTurn)
	}
	return turn
}

// cover returns the share of the query's words that a doc holds, by weight.
func (m *Matches) cover(sum *score) float32 {
	if sum.covered >= m.asked {
		return 1
	}
	return sum.covered / m.asked
}

// coverByMeaning lets a fact that is as close as any turn count as covering as much of
// the query, for the sake of its [lift]. It returns how much that is.
func (m *Matches) coverByMeaning(covered, closestTurn float32) float32 {
	if covered == 0 {
		covered = m.asked
	}
	for _, s := range m.shards {
		for _, doc := range s.matched {
			if s.Docs[doc].Kind != index.Episode {
				s.scores[doc].covered = max(s.scores[doc].covered, covered*m.closeness.score(s.cosines[doc])/closestTurn)
			}
		}
	}
	return covered
}

// named returns the docs that hold one of the query's identifiers. To a model, ERR_4012
// and ERR_4013 mean the same, so these are put beyond the reach of meaning alone.
func (m *Matches) named(s *shard) map[uint32]bool {
	var docs map[uint32]bool
	for _, t := range m.terms {
		if !t.identifier {
			continue
		}
		s.postings = s.withTagged(s.AppendPostings(s.postings[:0], t.text), t.text)
		if len(s.postings) > fewHolders {
			continue
		}
		if docs == nil {
			docs = map[uint32]bool{}
		}
		for _, p := range s.postings {
			docs[p.Doc] = true
		}
	}
	return docs
}

// Cosine returns how close in meaning a hit is to the query, or -1 if that is unknown.
func (m *Matches) Cosine(h Hit) float32 {
	if cosines := m.shards[h.View].cosines; len(cosines) > 0 {
		return cosines[h.Doc]
	}
	return unembedded
}
