package rank

import (
	"math"

	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/internal/search/meaning"
	"github.com/loam-memory/loam/internal/search/text"
	"github.com/loam-memory/loam/internal/search/vector"
)

// unembedded stands for the cosine of a doc that has no vector.
const unembedded = -1

// offTopic is an entry that no cosine reaches. A query has it if even its best cosine could be due to chance.
const offTopic = 2

// measurements holds a query's cosines in one shard.
type measurements struct {
	query    *vector.Query
	cosines  []float32 // by doc, if the query has a vector
	measured []uint32  // the docs whose cosines were worked out

	// sampled says that only some docs are measured: see survey.go. The fields below are used only then.
	sampled   bool
	search    vector.Search
	searching bool     // the search has been started
	prominent []uint32 // the closest docs
	facts     tally    // of the docs for which isChosenFact is true
}

func (m *measurements) forgetCosines() {
	m.search.Stop()
	*m = measurements{search: m.search, cosines: m.cosines[:0], measured: m.measured[:0], prominent: m.prominent[:0]}
}

// A closeness turns a query's cosines into scores. A cosine scores by how far it stands out from
// the query's other cosines, which works for any model and any subject.
type closeness struct {
	floor, scale float32 // a cosine's score is scale times its excess over floor
	mean, best   float32 // the mean cosine, and the highest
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

// measure fills in each shard's cosines, and works out their distribution over the docs that the
// query is about. limit is how many results are wanted.
func (m *Matches) measure(q meaning.Query, limit int) closeness {
	all := tally{
		n: pseudoCount, sum: float64(pseudoCount * q.Chance),
		squares: float64(pseudoCount * (q.Chance*q.Chance + q.Spread*q.Spread)),
	}
	var best float32 = unembedded
	query, aboutSpeaker := m.withoutVoices(q.Vector)
	among := m.among
	among.Statuses = nil // a superseded match leads to its successor
	for _, s := range m.shards {
		s.query = query
		passes, narrow := s.Matcher(among), among.Narrow()
		inBaseline := func(doc int) bool { return !narrow || passes.Match(doc) }
		if s.sampled {
			all.merge(m.measureLikely(s, limit, inBaseline), 1)
		} else {
			s.measureAll()
		}
		for _, doc := range s.measured {
			if c := s.cosines[doc]; c != unembedded && inBaseline(int(doc)) {
				best = max(best, c)
				if !s.sampled {
					all.add(c)
				}
			}
		}
	}
	n, mean := all.n, all.sum/all.n
	deviation := max(float32(math.Sqrt(max(0, all.squares/n-mean*mean))), q.Spread/4)
	c := closeness{
		floor: float32(mean) + meaningFloor*deviation, scale: meaningWeight / deviation,
		mean: float32(mean), best: best, chance: q.Chance, spread: q.Spread,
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

// measureAll measures the cosine of every doc.
func (s *shard) measureAll() {
	s.resetCosines(unembedded)
	for _, g := range s.Segments {
		g.Vectors.Raise(s.cosines, s.query)
	}
	s.measured = resize(s.measured, len(s.Docs))
	for doc := range s.measured {
		s.measured[doc] = uint32(doc)
	}
}

func (s *shard) resetCosines(to float32) {
	s.cosines = resize(s.cosines, len(s.Docs))
	for doc := range s.cosines {
		s.cosines[doc] = to
	}
}

// addMeaning adds each doc's closeness in meaning to its word score. turn holds the highest scores
// among the turns, and is returned updated. closestTurn is the highest score of a turn for meaning alone.
func (m *Matches) addMeaning(q Query, turn score) (_ score, closestTurn float32) {
	c := m.measure(q.Meaning, q.Limit)
	m.closeness = c
	for _, s := range m.shards {
		named := m.docsWithIdentifier(s)
		docs := s.measured
		if s.sampled {
			docs = s.guessTheRest(c.mean)
		}
		s.matched = s.matched[:0] // docs may share its memory, but is read ahead of what is written
		for _, doc := range docs {
			sum, cosine := &s.scores[doc], s.cosines[doc]
			if sum.own == 0 && cosine < c.entry {
				continue
			}
			episode, cover := s.Docs[doc].Kind == index.Episode, m.cover(sum)
			switch {
			case named[doc]:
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
			s.matched = append(s.matched, doc)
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
	if s := m.shards[h.View]; len(s.cosines) > 0 {
		return s.cosine(uint32(h.Doc))
	}
	return unembedded
}
