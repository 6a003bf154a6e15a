// Package rank orders memories by how well they answer a query: BM25 over their
// words, the closeness of their vectors, and a few named signals on top.
//
// Ranking has two steps. [Match] scores the words and meaning of the memories
// that have either in common with the query, and [Matches.Top] works out the other
// signals for the best of those. A memory that has only the query's commonest
// words is scored when it could matter: see common.go.
//
// A doc is a memory's number in one shard's index, a turn is a doc that is an
// episode, and a session is the turns of one conversation.
package rank

import (
	"math"
	"slices"
	"sync"

	"github.com/loam-memory/loam/internal/search/index"
)

// Matches holds a query's word scores in some shards. It is valid as long as the
// views are, and until Release.
type Matches struct {
	parsedQuery
	shards []*shard
	among  index.Filter // the memories that the query is about
	// sessionScale turns a session's score into what it adds to each of its turns.
	sessionScale    float32
	mostSessionGain float32 // what the best session adds, with room for rounding
	factBoost       factBoost
	byMeaning       bool // the query's vector counts
	closeness       closeness
	dateScore       float32 // the part of a doc's word score that comes from matching the query's dates
}

// A shard holds a query's scores in one index. Shards are pooled so that their slices can be reused
// between queries. The scores of a shard in the pool are all zero.
type shard struct {
	index.View
	speakers     index.SymbolSet
	learned      *index.Matcher  // passes the facts that were learned from chat
	mentionsDays map[uint32]bool // the docs whose text mentions the query's dates

	byDoc, bySession bm25
	measurements

	// common is the query's last terms, whose postings are not read. The docs that have no other term are not in
	// scores or matched, and sessions leaves these terms out. See scoreOf, matches and sessionScore.
	common              []commonTerm
	groups              index.Groups // set only if there are common terms
	holders             []holder     // working space for addCommonTo
	sieve               sieve
	isMatched           []index.Window // matched as a set, if there are common terms
	mostCommonInSession float32        // the most that they add to a session's score

	scores         []score  // by doc
	matched        []uint32 // the docs that have a score
	sessions       []session
	scoredSessions []uint32 // the sessions that have a score
	counted        []uint32 // the sessions that contain the term being scored
	postings       []index.Posting
	finalists      []int32 // working space for withNeighbours
}

type score struct {
	own     float32 // the doc's score for words and meaning, before other signals
	covered float32 // the weight of the query's terms that the doc holds
}

// add adds a term's score, given its weight and its BM25 factor.
func (a *score) add(weight, factor float32) {
	a.own += weight * factor
	a.covered += weight
}

type session struct {
	score float32
	count uint32 // how often the term being scored occurs in the session
}

var shardPool = sync.Pool{New: func() any { return new(shard) }}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// Match scores q against the shards, with term statistics summed over them all.
func Match(q Query, views []index.View) *Matches { return match(q, views, true) }

// match is Match. Unless maySkip is set, it reads every posting and every vector.
func match(q Query, views []index.View, maySkip bool) *Matches {
	m := &Matches{parsedQuery: parseQuery(q, views), among: q.Among}
	docs := index.Lexicon(views).Count()
	var length, sessions, sessionLength int64
	for _, v := range views {
		v.NoteSearch()
		s := shardPool.Get().(*shard)
		s.View, s.speakers = v, v.Speakers(m.speakers...)
		s.learned = v.Matcher(index.Filter{Now: q.Now, Tags: []string{LearnedTag}})
		s.scores, s.sessions = resize(s.scores, len(v.Docs)), resize(s.sessions, len(v.Sessions))
		m.shards = append(m.shards, s)
		length += v.Totals.Length
		sessions += int64(v.SessionCount())
		sessionLength += v.Totals.SessionLength
	}
	// A query that is only a date or a name has no meaning to compare.
	m.byMeaning = modelHasASay(q, views) && (m.totalWeight > 0 || m.days == nil && !m.onlyNames)
	for _, s := range m.shards {
		s.byDoc, s.bySession = newBM25(int64(docs), length), newBM25(sessions, sessionLength)
		s.sampled = maySkip && s.Passages() > mostScanned
		if maySkip && !m.byMeaning {
			s.findCommon(m.terms)
		}
	}
	turn, bestSession := m.scoreWords(int(sessions))
	var closestTurn float32
	if m.byMeaning {
		turn, closestTurn = m.addMeaning(q, turn)
	}
	var leaders []Hit
	if turn.own > 0 {
		leaders = m.leadingFacts(turn)
	}
	if closestTurn > 0 {
		turn.covered = m.coverByMeaning(turn.covered, closestTurn)
	}
	for _, h := range leaders { // covering as much as the best turn earns the whole factBoost
		sum := m.shards[h.View].keep(uint32(h.Doc))
		sum.covered = max(sum.covered, turn.covered)
	}
	if bestSession > 0 {
		m.sessionScale = sessionWeight * turn.own / bestSession
		m.mostSessionGain = roundingRoom * sessionWeight * turn.own
	}
	m.factBoost = m.newFactBoost(turn)
	m.matchWithoutWords(docs)
	return m
}

// scoreWords scores the query's terms in docs and in sessions, of which there are the given number. It
// returns the highest scores among the turns, and the score of the best session.
func (m *Matches) scoreWords(sessions int) (turn score, bestSession float32) {
	for i, t := range m.terms {
		commonIn := func(s *shard) int { return i - (len(m.terms) - len(s.common)) } // negative if t is not common
		holding := 0
		for _, s := range m.shards {
			if c := commonIn(s); c >= 0 {
				holding += s.common[c].Sessions
			} else {
				s.scoreDocs(t)
				holding += len(s.counted)
			}
		}
		weight := idf(sessions, holding)
		if t.name {
			weight = 0
		}
		for _, s := range m.shards {
			if c := commonIn(s); c >= 0 {
				s.common[c].sessionWeight = weight
			} else {
				s.scoreSessions(weight)
			}
		}
	}
	for _, s := range m.shards {
		s.addCommon()
		turn = s.bestTurn(turn)
		bestSession = s.bestSession(bestSession)
	}
	return turn, bestSession
}

// bestTurn raises each part of best to the highest that any turn has.
func (s *shard) bestTurn(best score) score {
	isBetter := func(sum score) bool { return sum.own > best.own || sum.covered > best.covered }
	for doc, sum := range s.matches(&s.groups.Turns, isBetter) {
		if s.Docs[doc].Kind == index.Episode {
			best = score{max(best.own, sum.own), max(best.covered, sum.covered)}
		}
	}
	return best
}

// Release returns m's memory for reuse.
func (m *Matches) Release() {
	for _, s := range m.shards {
		for _, doc := range s.matched {
			s.scores[doc] = score{}
		}
		for _, n := range append(s.scoredSessions, 0) { // docs that are in no session are counted in session 0
			s.sessions[n] = session{}
		}
		s.scoredSessions = s.scoredSessions[:0]
		s.groups = index.Groups{}
		clear(s.common)
		s.common = s.common[:0]
		s.View = index.View{}
		s.speakers = nil
		s.learned = nil
		s.mentionsDays = nil
		s.matched = s.matched[:0]
		s.forgetCosines()
		shardPool.Put(s)
	}
	m.shards = nil
}

// bm25 is BM25's factor for a term's count in a text, with the constants folded.
type bm25 struct{ top, fixed, perWord float32 }

func newBM25(texts, words int64) bm25 {
	return bm25{top: k1 + 1, fixed: k1 * (1 - b), perWord: k1 * b * float32(texts) / float32(max(words, 1))}
}

func (f bm25) of(count, length uint32) float32 {
	return f.top * float32(count) / (float32(count) + f.fixed + f.perWord*float32(length))
}

// scoreDocs adds a term's score to the docs that contain it, and counts the term in their sessions.
//
// Recall spends most of its time here, waiting for memory. The loop has no branch that depends on
// what it loads, so the processor can fetch many docs at once.
func (s *shard) scoreDocs(t term) {
	s.postings = s.withTagged(s.AppendPostings(s.postings[:0], t.text), t.text)
	weights, f := t.weights(), s.byDoc
	docs := s.Docs
	scores := s.scores
	sessions := s.sessions
	matched, counted := extend(s.matched, len(s.postings)), extend(s.counted, len(s.postings))
	nMatched, nCounted := len(s.matched), 0
	for _, p := range s.postings {
		d, sum := &docs[p.Doc], &scores[p.Doc]
		in := &sessions[d.Session]

		matched[nMatched] = p.Doc
		nMatched += boolToInt(math.Float32bits(sum.own) == 0)
		sum.add(weights.in(d), f.of(p.Count, uint32(d.Length)))

		counted[nCounted] = d.Session
		nCounted += boolToInt(in.count == 0) & boolToInt(d.Session != 0)
		in.count += p.Count
	}
	s.matched, s.counted = matched[:nMatched], counted[:nCounted]
}

// termWeights is a term's weight in other docs, and in episodes.
type termWeights [2]float32

func (t term) weights() termWeights {
	if t.name {
		return termWeights{t.weight, t.weight * nameWeight}
	}
	return termWeights{t.weight, t.weight}
}

func (w *termWeights) in(d *index.Doc) float32 { return w[boolToInt(d.Kind == index.Episode)] }

// extend returns s lengthened by n+1 elements. The extra one lets scoreDocs write an element before
// it knows whether to keep it.
func extend(s []uint32, n int) []uint32 { return slices.Grow(s, n+1)[:len(s)+n+1] }

// boolToInt returns 1 for true and 0 for false. It compiles to one instruction, with no branch.
func boolToInt(b bool) int {
	if b {
		return 1
	}
	return 0
}

// withTagged adds to a term's postings the docs that have the term only in a tag. Tags can change,
// so the index keeps no postings for them.
func (s *shard) withTagged(postings []index.Posting, term string) []index.Posting {
	inText := postings
	for doc := range s.TaggedDocs(term) {
		for len(inText) > 0 && inText[0].Doc < uint32(doc) {
			inText = inText[1:]
		}
		if len(inText) == 0 || inText[0].Doc != uint32(doc) {
			postings = append(postings, index.Posting{Doc: uint32(doc), Count: 1})
		}
	}
	return postings
}

// scoreSessions scores the term that scoreDocs has just counted in each session, treating a session
// as one text.
func (s *shard) scoreSessions(weight float32) {
	for _, n := range s.counted {
		in := &s.sessions[n]
		if in.score == 0 {
			s.scoredSessions = append(s.scoredSessions, n)
		}
		in.score += weight * s.bySession.of(in.count, s.Sessions[n].Length)
		in.count = 0
	}
	s.counted = s.counted[:0]
}

// Weights returns the terms that were searched for, and the weight of each.
func (m *Matches) Weights() map[string]float32 {
	weights := make(map[string]float32, len(m.terms))
	for _, t := range m.terms {
		for _, form := range index.Members(t.text) {
			weights[form] = t.weight
			if t.name {
				weights[form] *= nameWeight
			}
		}
	}
	return weights
}
