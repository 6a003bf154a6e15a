package rank

import (
	"cmp"
	"slices"

	"github.com/loam-memory/loam/internal/search/index"
)

// A Hit is a doc in one of the views, and why it was chosen.
type Hit struct {
	View, Doc int
	Shares    Shares
}

// minSeeds is how many of the best matches, with the turns around them, are scored in full.
const minSeeds = 100

// Top returns the k best matches that pass f, best first. It leaves out matches whose score cannot
// reach least.
//
// It first picks seeds by a cheap estimate, and then scores those and the turns around them in full.
func (m *Matches) Top(f index.Filter, k int, least float32) []Hit {
	seeds := newTopK(max(minSeeds, 2*k), least/mostUnderestimate)
	matchers := make([]*index.Matcher, len(m.shards))
	for i, s := range m.shards {
		if matchers[i] = s.Matcher(f); matchers[i].Possible() {
			m.addSeeds(seeds, i, matchers[i])
		}
	}

	winners := newTopK(k, least/prior(0.5))
	for i, s := range m.shards {
		for _, doc := range s.withNeighbours(seeds, i) {
			shares := m.shares(s, doc)
			c := candidate{score: shares.Sum() * knownPrior(&s.Marks[doc]), view: int32(i), doc: doc}
			if c.score < winners.floor() {
				continue
			}
			if c.at = s.Details[doc].At; winners.wants(c) && matchers[i].Match(int(doc)) {
				winners.add(c)
			}
		}
	}

	hits := winners.hits()
	for i := range hits {
		h := &hits[i]
		h.Shares = m.shares(m.shards[h.View], int32(h.Doc))
	}
	return hits
}

// By returns the k docs that pass f and have the highest score. Ties go to the newest doc. A doc
// with a negative score is left out.
func By(views []index.View, f index.Filter, k int, score func(view, doc int) float32) []Hit {
	winners := newTopK(k, 0)
	for i, v := range views {
		passes := v.Matcher(f)
		if !passes.Possible() {
			continue
		}
		for doc := v.Len - 1; doc >= 0; doc-- {
			if !passes.Might(&v.Docs[doc]) {
				continue
			}
			c := candidate{score: score(i, doc), at: v.Details[doc].At, view: int32(i), doc: int32(doc)}
			if winners.wants(c) && passes.Match(doc) {
				winners.add(c)
			}
		}
	}
	return winners.hits()
}

type candidate struct {
	score     float32
	view, doc int32
	at        int64
}

// compare puts the better first. No two candidates are equal, so the order never
// depends on how they were found.
func (c candidate) compare(d candidate) int {
	switch {
	case c.score > d.score:
		return -1
	case c.score < d.score:
		return 1
	}
	return cmp.Or(cmp.Compare(d.at, c.at), cmp.Compare(d.view, c.view), cmp.Compare(d.doc, c.doc))
}

// A topK keeps the k best candidates offered, in a heap with the worst on top.
type topK struct {
	k     int
	least float32
	held  []candidate
}

func newTopK(k int, least float32) *topK { return &topK{k: k, least: least} }

// floor returns the score that a candidate needs in order to be kept.
func (b *topK) floor() float32 {
	if len(b.held) < b.k {
		return b.least
	}
	return b.held[0].score
}

func (b *topK) wants(c candidate) bool {
	return c.score >= b.floor() && (len(b.held) < b.k || c.compare(b.held[0]) < 0)
}

// add keeps a candidate, for which wants must have returned true.
func (b *topK) add(c candidate) {
	if len(b.held) < b.k {
		b.held = append(b.held, c)
		if len(b.held) == b.k {
			slices.Reverse(b.sorted()) // a slice sorted worst first is a valid heap
		}
		return
	}
	i := 0
	for child := 1; child < b.k; child = 2*i + 1 {
		if child+1 < b.k && b.held[child+1].compare(b.held[child]) > 0 {
			child++
		}
		if c.compare(b.held[child]) > 0 {
			break
		}
		b.held[i] = b.held[child]
		i = child
	}
	b.held[i] = c
}

// sorted sorts what b holds, best first.
func (b *topK) sorted() []candidate {
	slices.SortFunc(b.held, candidate.compare)
	return b.held
}

func (b *topK) hits() []Hit {
	hits := make([]Hit, len(b.held))
	for i, c := range b.sorted() {
		hits[i] = Hit{View: int(c.view), Doc: int(c.doc)}
	}
	return hits
}
