package rank

import (
	"cmp"
	"slices"

	"github.com/loam-memory/loam/internal/search/index"
)

// Clear returns the hits that are clearly relevant to the query, rather than merely the best
// available. A hit qualifies if it shares a rare code identifier with the query, or if its words
// and its meaning together are close enough.
func (m *Matches) Clear(hits []Hit) []Hit {
	type evidence struct {
		weight float32
		terms  int
		code   bool
	}
	found := make([]evidence, len(hits))
	for view, s := range m.shards {
		for _, t := range m.terms {
			s.postings = s.AppendPostings(s.postings[:0], t.text)
			for i, h := range hits {
				_, holds := slices.BinarySearchFunc(s.postings, h.Doc, func(p index.Posting, doc int) int {
					return cmp.Compare(int(p.Doc), doc)
				})
				if holds && h.View == view && !t.name {
					found[i].weight += t.weight
					found[i].terms++
					found[i].code = found[i].code || t.code
				}
			}
		}
	}
	var kept []Hit
	for i, h := range hits {
		cover := m.cover(&score{covered: found[i].weight})
		// A single shared word is often a coincidence. It counts only if it is the one meaningful word of a
		// query of at least three terms.
		if found[i].terms == 0 || found[i].terms == 1 && (cover < 1 || m.length < 3) {
			cover = 0
		}
		enough := cover >= clearCover
		if cosine := m.Cosine(h); cosine != unembedded {
			enough = (cosine-m.closeness.chanceBest)/m.closeness.spread+clearCoverWorth*cover >= clearMargin
		}
		if enough || found[i].code {
			kept = append(kept, h)
		}
	}
	return kept
}
