package rank

import (
	"math"

	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/internal/search/meaning"
	"github.com/loam-memory/loam/internal/search/text"
)

// unembedded stands for the cosine of a doc that has no vector.
const unembedded = -1

// offTopic is an entry that no cosine reaches. A query has it if even its best cosine could be due to chance.
const offTopic = 2

// A closeness turns a query's cosines into scores. A cosine scores by how far it stands out from
// the query's other cosines, which works for any model and any subject.
type closeness struct {
	floor, scale float32 // a cosine's score is scale times its excess over floor
	best         float32 // the highest cosine
	// chanceBest is about the highest cosine to expect by chance among this many memories.
	chanceBest float32
	// chance and spread are the model's mean and standard deviation of cosines between unrelated texts.
	chance, spread float32
	// entry is the least cosine at which a doc matches though it shares no word with the query.
	entry float32
}

// pseudoCount is how many made-up cosines at chance level the statistics start from, so that they are
// usable in a nearly empty store.
const pseudoCount = 16

// chanceBestOf returns about the highest of n cosines between unrelated texts.
func (c closeness) chanceBestOf(n float64) float32 {
	// The best of n draws from a normal distribution lies about sqrt(2 ln n) deviations out.
	return c.chance + luckShare*float32(math.Sqrt(2*math.Log(n)))*c.spread
}

func (c closeness) score(cosine float32) float32 { return c.scale * max(0, cosine-c.floor) }

// modelHasASay reports whether a query's vector can be trusted. A few words often give no sign of their
// language. Among memories that the model mostly could not read, they are probably in that language too.
func modelHasASay(q Query, views []index.View) bool {
	if q.Meaning.Vector == nil {
		return false
	}
	var passages, embedded int
	for _, v := range views {
		passages += v.Passages()
		embedded += int(v.Totals.Embedded)
	}
	return 2*passages >= embedded || len(q.Meaning.Unknown) == 0 || text.IsSurelyEnglish(q.Text)
}

// measure fills in each shard's cosines, and works out their distribution over the docs that pass
// among.
func (m *Matches) measure(q meaning.Query, among index.Filter) closeness {
	n := float64(pseudoCount)
	sum := float64(pseudoCount * q.Chance)
	squares := float64(pseudoCount * (q.Chance*q.Chance + q.Spread*q.Spread))
	var best float32 = unembedded
	query, aboutSpeaker := m.withoutVoices(q.Vector)
	among.Statuses = nil // a superseded match leads to its successor
	for _, s := range m.shards {
		s.cosines = resize(s.cosines, len(s.Docs))
		for doc := range s.cosines {
			s.cosines[doc] = unembedded
		}
		for _, g := range s.Segments {
			g.Vectors.Raise(s.cosines, query)
		}
		passes, narrow := s.Matcher(among), among.Narrow()
		for doc, c := range s.cosines {
			if c == unembedded || narrow && !passes.Match(doc) {
				continue
			}
			n++
			sum += float64(c)
			squares += float64(c * c)
			if c > best {
				best = c
			}
		}
	}
	mean := sum / n
	deviation := max(float32(math.Sqrt(max(0, squares/n-mean*mean))), q.Spread/4)
	c := closeness{
		floor: float32(mean) + meaningFloor*deviation, scale: meaningWeight / deviation,
		best: best, chance: q.Chance, spread: q.Spread,
	}
	c.chanceBest = c.chanceBestOf(n)
	switch {
	case aboutSpeaker: // the name shows that the query is on topic, so even a faint likeness counts
		c.floor = float32(mean) + speakerMeaningFloor*deviation
		c.entry = c.floor + meaningEntry*(best-c.floor)
	case best >= c.chanceBestOf(max(n, leastLuckDraws)):
		// The closer the best cosine is to chance, the closer a doc must be to the best.
		c.entry = max(c.floor+meaningEntry*(best-c.floor), c.chanceBest-2*(best-c.chanceBest))
	default:
		c.entry = offTopic
	}
	return c
}

// addMeaning adds each doc's closeness in meaning to its word score. turn holds the highest scores
// among the turns, and is returned updated. closestTurn is the highest score of a turn for meaning alone.
func (m *Matches) addMeaning(q Query, turn score) (_ score, closestTurn float32) {
	c := m.measure(q.Meaning, q.Among)
	m.closeness = c
	for _, s := range m.shards {
		named := m.docsWithIdentifier(s)
		s.matched = s.matched[:0]
		for doc, cosine := range s.cosines {
			sum := &s.scores[doc]
			if sum.own == 0 && cosine < c.entry {
				continue
			}
			episode, cover := s.Docs[doc].Kind == index.Episode, m.cover(sum)
			switch {
			case named[uint32(doc)]:
				sum.own += c.score(c.best)
			case cosine == unembedded: // the more of the words it has, the closer it is taken to be
				cover *= cover
				sum.own += cover * cover * c.score(c.best)
			case c.entry == offTopic && cover < leastCover:
				*sum = score{}
				continue
			case !episode:
				// A fact makes sense without context, so its vector says more about its relevance than a match on a
				// few of the query's words, but less than a match on all of them.
				cover *= cover
				sum.own = cover * (sum.own + cover*c.score(c.best))
			}
			sum.own += c.score(cosine)
			s.matched = append(s.matched, uint32(doc))
			if episode {
				turn.own = max(turn.own, sum.own)
				closestTurn = max(closestTurn, c.score(cosine))
			}
		}
	}
	return turn, closestTurn
}

// cover returns the share of the query's words that a doc holds, by weight.
func (m *Matches) cover(sum *score) float32 {
	if sum.covered >= m.totalWeight {
		return 1
	}
	return sum.covered / m.totalWeight
}

// coverByMeaning credits facts with coverage of the query for being close in meaning, so that they
// can earn a [factBoost]. A fact that is as close as the closest turn gets the coverage of the best
// turn. It returns that coverage.
func (m *Matches) coverByMeaning(covered, closestTurn float32) float32 {
	if covered == 0 {
		covered = m.totalWeight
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

// docsWithIdentifier returns the docs that contain one of the query's identifiers. To a model,
// ERR_4012 and ERR_4013 mean the same, so these docs must outrank any that match by meaning alone.
func (m *Matches) docsWithIdentifier(s *shard) map[uint32]bool {
	var docs map[uint32]bool
	for _, t := range m.terms {
		if !t.identifier {
			continue
		}
		s.postings = s.withTagged(s.AppendPostings(s.postings[:0], t.text), t.text)
		if len(s.postings) > rareTermDocs {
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
