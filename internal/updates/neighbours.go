package updates

import (
	"cmp"
	"slices"
	"time"

	"github.com/loam-memory/loam/internal/search/claim"
	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/internal/search/meaning"
	"github.com/loam-memory/loam/internal/search/rank"
	"github.com/loam-memory/loam/internal/search/vector"
	"github.com/loam-memory/loam/store"
)

// These bounds keep the cost of one fact from growing with the store.
const (
	// nearestEachWay is how many neighbours are taken by words, and how many by meaning.
	nearestEachWay = 4
	// mostPostings is how many postings are read in a shard, starting with the fact's rarest term.
	mostPostings = 2000
	// recentFacts is how many of a shard's facts are searched by meaning. Earlier ones are found by words.
	recentFacts = 4096
	// leastCloseness is the closeness below which a fact is no neighbour by meaning.
	leastCloseness = 0.2
)

// A neighbourhood finds the earlier facts that are most like each of a batch of new ones.
type neighbourhood struct {
	shards []*searchedShard
	rarity claim.Rarity
	// space is the zero Space if the search is by words alone.
	space meaning.Space

	postings []index.Posting
	weights  map[uint32]float64
}

// A searchedShard is one shard's index, made ready for a batch.
type searchedShard struct {
	index.View
	facts *index.Matcher
	// rows gives the row of each doc's first vector in its segment, or -1.
	rows []int32
	// recent holds the vectors of the latest facts that the batch may be compared with, in a table for each segment.
	recent []vector.Table
}

// A candidate is a doc, and how like the new fact it is.
type candidate struct {
	rank.Hit
	likeness float64
}

// newNeighbourhood prepares a search of the views for the facts of a batch, which is in order of Seq.
func newNeighbourhood(views []index.View, space meaning.Space, batch []*store.Record, now time.Time) *neighbourhood {
	n := &neighbourhood{rarity: rarityIn(views), space: space, weights: map[uint32]float64{}}
	for _, v := range views {
		s := &searchedShard{View: v, facts: v.Matcher(currentFacts(now))}
		if space.Name != "" {
			s.gatherVectors(batch[len(batch)-1], recentFacts+len(batch))
		}
		n.shards = append(n.shards, s)
	}
	return n
}

// rarityIn returns the rarity of terms in some shards.
func rarityIn(views []index.View) claim.Rarity {
	lexicon := index.Lexicon(views)
	return claim.RarityAmong(lexicon.Count(), lexicon.Frequency)
}

// gatherVectors fills in rows, and takes the vectors of the latest facts up to last as recent.
func (s *searchedShard) gatherVectors(last *store.Record, most int) {
	s.rows = slices.Repeat([]int32{-1}, len(s.Docs))
	for _, g := range s.Segments {
		for i, row := range slices.Backward(g.Vectors.Rows) {
			s.rows[row.Owner] = int32(i)
		}
	}
	end := s.Len
	if s.Shard == last.Shard() {
		end, _ = s.Find(last.Seq)
	}
	s.recent = nil
	for doc := end - 1; doc >= 0 && most > 0; {
		g := s.SegmentOf(doc)
		var recent []int32
		for ; doc >= 0 && s.SegmentOf(doc) == g && len(recent) < most; doc-- {
			if s.rows[doc] >= 0 && s.facts.Match(doc) {
				recent = append(recent, s.rows[doc])
			}
		}
		s.recent = append(s.recent, g.Vectors.Select(recent))
		most -= len(recent)
	}
}

// precedes reports whether a doc is a current fact that r is to be compared with. In r's own shard
// that is each earlier one, so a pair is compared once.
func (s *searchedShard) precedes(doc int, r *store.Record) bool {
	if s.Shard == r.Shard() && int64(s.Details[doc].Seq) >= r.Seq {
		return false
	}
	return s.facts.Match(doc) && writerSees(r, s.Shard)
}

// nearest returns the docs that are most like a fact, and the closeness in meaning of each.
func (n *neighbourhood) nearest(r *store.Record, c *claim.Claim) (hits []rank.Hit, closeness []float64) {
	query := n.vectorOf(r)
	for _, found := range slices.Concat(n.byMeaning(r, query), n.byWords(r, c)) {
		if !slices.Contains(hits, found.Hit) {
			hits = append(hits, found.Hit)
			closeness = append(closeness, n.closenessOf(found.Hit, query))
		}
	}
	return hits, closeness
}

// vectorOf returns a fact's stored vector as a query, or nil if it has none that can be trusted.
func (n *neighbourhood) vectorOf(r *store.Record) *vector.Query {
	if n.space.Name == "" || !n.space.Reads(r.Text) {
		return nil
	}
	for _, s := range n.shards {
		doc, found := s.Find(r.Seq)
		if s.Shard == r.Shard() && found && s.rows[doc] >= 0 {
			return s.SegmentOf(doc).Vectors.Query(int(s.rows[doc]))
		}
	}
	return nil
}

func (n *neighbourhood) closenessOf(h rank.Hit, query *vector.Query) float64 {
	s := n.shards[h.View]
	if query == nil || s.rows[h.Doc] < 0 {
		return claim.NoCloseness
	}
	return n.space.Closeness(s.SegmentOf(h.Doc).Vectors.Cosine(int(s.rows[h.Doc]), query))
}

func (n *neighbourhood) byMeaning(r *store.Record, query *vector.Query) []candidate {
	if query == nil {
		return nil
	}
	var best []candidate
	for view, s := range n.shards {
		for _, recent := range s.recent {
			for doc, cosine := range recent.Cosines(query) {
				found := candidate{rank.Hit{View: view, Doc: int(doc)}, n.space.Closeness(cosine)}
				if found.likeness > leastCloseness && wants(best, found) && s.precedes(found.Doc, r) {
					best = keep(best, found)
				}
			}
		}
	}
	return best
}

func (n *neighbourhood) byWords(r *store.Record, c *claim.Claim) []candidate {
	terms := slices.Clone(c.Terms())
	slices.SortStableFunc(terms, func(a, b string) int { return cmp.Compare(n.rarity(b), n.rarity(a)) })
	var best []candidate
	for view, s := range n.shards {
		clear(n.weights)
		left := mostPostings
		for _, term := range terms {
			left -= s.Frequency(term)
			if left < 0 {
				break
			}
			rarity := n.rarity(term)
			n.postings = s.AppendPostings(n.postings[:0], term)
			for _, p := range n.postings {
				n.weights[p.Doc] += rarity
			}
		}
		for doc, weight := range n.weights {
			found := candidate{rank.Hit{View: view, Doc: int(doc)}, weight / float64(len(terms)+int(s.Docs[doc].Length))}
			if wants(best, found) && s.precedes(found.Doc, r) {
				best = keep(best, found)
			}
		}
	}
	return best
}

// compareCandidates puts the more alike first, and of equals the later.
func compareCandidates(a, b candidate) int {
	return cmp.Or(cmp.Compare(b.likeness, a.likeness), cmp.Compare(b.View, a.View), cmp.Compare(b.Doc, a.Doc))
}

// wants reports whether a candidate belongs among the best, which are in order.
func wants(best []candidate, c candidate) bool {
	if len(best) < nearestEachWay {
		return true
	}
	worst := &best[len(best)-1]
	return c.likeness > worst.likeness || c.likeness == worst.likeness && compareCandidates(c, *worst) < 0
}

func keep(best []candidate, c candidate) []candidate {
	i, _ := slices.BinarySearchFunc(best, c, compareCandidates)
	best = slices.Insert(best, i, c)
	return best[:min(len(best), nearestEachWay)]
}
