// Package rank orders memories by how well they answer a query: BM25 over their
// words, the closeness of their vectors, and a few named signals on top.
//
// Ranking has two steps. [Match] scores the words and meaning of every memory
// that has either in common with the query, and [Matches.Top] works out the other
// signals for the best of those.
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
	reading
	shards []*shard
	// sessionScale turns a session's score into what it adds to each of its turns.
	sessionScale float32
	lift         lift
	closeness    closeness
	dateScore    float32 // the part of a word score that is for being from the query's days
}

// A shard is the scores in one index. Its slices are reused between queries, and
// are all zeros when it is idle.
type shard struct {
	index.View
	speakers index.SymbolSet
	spoken   map[uint32]bool // the docs that speak of the query's days

	scores   []score   // by doc
	cosines  []float32 // by doc, if the query has a vector
	matched  []uint32
	sessions []session
	counted  []uint32 // the sessions that hold the present term
	postings []index.Posting
}

type score struct {
	own     float32 // from its words and meaning
	covered float32 // the weight of the query's terms that the doc holds
}

type session struct {
	score float32
	count uint32 // of the present term
}

var idle = sync.Pool{New: func() any { return new(shard) }}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// Match scores q against the shards, with term statistics summed over them all.
func Match(q Query, views []index.View) *Matches {
	m := &Matches{reading: read(q, views)}
	var docs, length, sessions, sessionLength int64
	for _, v := range views {
		s := idle.Get().(*shard)
		s.View, s.speakers = v, v.Speakers(m.speakers...)
		s.scores, s.sessions = resize(s.scores, len(v.Docs)), resize(s.sessions, len(v.Sessions))
		m.shards = append(m.shards, s)
		docs, length = docs+int64(len(v.Docs)), length+v.Totals.Length
		sessions, sessionLength = sessions+int64(len(v.Sessions)-1), sessionLength+v.Totals.SessionLength
	}
	byDoc, bySession := newBM25(docs, length), newBM25(sessions, sessionLength)

	var best peak
	var bestSession float32
	for _, t := range m.terms {
		holding := 0
		for _, s := range m.shards {
			best = s.scoreDocs(t, byDoc, best)
			holding += len(s.counted)
		}
		weight := idf(int(sessions), holding)
		if t.name {
			weight = 0
		}
		for _, s := range m.shards {
			bestSession = max(bestSession, s.scoreSessions(weight, bySession))
		}
	}
	turn := score{math.Float32frombits(best.own), math.Float32frombits(best.covered)}
	if q.Meaning.Vector != nil && (m.asked > 0 || m.days == nil && !m.onlyNames) { // a bare date or name means nothing
		turn = m.addMeaning(q, turn)
	}
	if bestSession > 0 {
		m.sessionScale = sessionWeight * turn.own / bestSession
	}
	m.lift = m.newLift(turn)
	m.matchWithoutWords(int(docs))
	return m
}

// A peak is the highest scores of any episode, as their bits: positive floats
// order as those do, and integers compare without a branch.
type peak struct{ own, covered uint32 }

// Release returns m's memory for reuse.
func (m *Matches) Release() {
	for _, s := range m.shards {
		for _, doc := range s.matched {
			s.scores[doc] = score{}
		}
		clear(s.sessions)
		s.View = index.View{}
		s.speakers = nil
		s.spoken = nil
		s.matched = s.matched[:0]
		s.cosines = s.cosines[:0]
		idle.Put(s)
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

// scoreDocs adds a term to the docs that hold it, and counts it in their sessions.
// It returns best, raised by them.
//
// This is where recall spends its time, waiting for memory. The loop has no branch
// that depends on what it loads, so the processor can wait for many docs at once.
func (s *shard) scoreDocs(t term, f bm25, best peak) peak {
	s.postings = s.withTagged(s.AppendPostings(s.postings[:0], t.text), t.text)
	weights := [2]float32{t.weight, t.weight} // in other docs, and in episodes
	if t.name {
		weights[1] *= nameWeight
	}
	docs, scores, sessions := s.Docs, s.scores, s.sessions
	matched, counted := room(s.matched, len(s.postings)), room(s.counted, len(s.postings))
	nMatched, nCounted := len(s.matched), 0
	for _, p := range s.postings {
		d, sum := &docs[p.Doc], &scores[p.Doc]
		episode := one(d.Kind == index.Episode)
		weight, in := weights[episode], &sessions[d.Session]

		matched[nMatched] = p.Doc
		nMatched += one(math.Float32bits(sum.own) == 0)
		sum.own += weight * f.of(p.Count, uint32(d.Length))
		sum.covered += weight
		best.own = max(best.own, math.Float32bits(sum.own)*uint32(episode))
		best.covered = max(best.covered, math.Float32bits(sum.covered)*uint32(episode))

		counted[nCounted] = d.Session
		nCounted += one(in.count == 0) & one(d.Session != 0)
		in.count += p.Count
	}
	s.matched, s.counted = matched[:nMatched], counted[:nCounted]
	return best
}

// room returns s with more than n further elements.
func room(s []uint32, n int) []uint32 { return slices.Grow(s, n+1)[:len(s)+n+1] }

// one compiles to an instruction, not a branch.
func one(b bool) int {
	if b {
		return 1
	}
	return 0
}

// withTagged adds to a term's postings the docs that have it in a tag alone. Tags
// can change, so they have no postings of their own.
func (s *shard) withTagged(postings []index.Posting, term string) []index.Posting {
	tagged := s.Tagged(term)
	if tagged == nil {
		return postings
	}
	inText := postings
	for doc := range s.Details {
		if len(inText) > 0 && inText[0].Doc == uint32(doc) {
			inText = inText[1:]
		} else if tagged.Has(s.Details[doc].Tags) {
			postings = append(postings, index.Posting{Doc: uint32(doc), Count: 1})
		}
	}
	return postings
}

// scoreSessions adds the term just counted to its sessions, each taken as one
// text, and returns the best score among them.
func (s *shard) scoreSessions(weight float32, f bm25) (best float32) {
	for _, n := range s.counted {
		in := &s.sessions[n]
		in.score += weight * f.of(in.count, s.Sessions[n].Length)
		in.count, best = 0, max(best, in.score)
	}
	s.counted = s.counted[:0]
	return best
}

// Weights returns the terms that were searched for, and the weight of each.
func (m *Matches) Weights() map[string]float32 {
	weights := make(map[string]float32, len(m.terms))
	for _, t := range m.terms {
		weights[t.text] = t.weight
		if t.name {
			weights[t.text] *= nameWeight
		}
	}
	return weights
}
