package rank

import (
	"cmp"
	"slices"

	"github.com/loam-memory/loam/internal/search/index"
)

// Clear returns the hits that plainly bear on the query, and are not merely the best there are.
// That takes a rare piece of code that both name, or enough of its words and meaning together.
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
				_, holds := slices.BinarySearchFunc(s.postings, h.Doc, func(p index.Posting, doc int) int { return cmp.Compare(int(p.Doc), doc) })
				if e := &found[i]; holds && h.View == view && !t.name {
					e.weight, e.terms, e.code = e.weight+t.weight, e.terms+1, e.code || t.code
				}
			}
		}
	}
	var kept []Hit
	for i, h := range hits {
		cover := m.cover(&score{covered: found[i].weight})
		// One word in common is too often chance, unless it is all that a sentence is about.
		if found[i].terms == 0 || found[i].terms == 1 && (cover < 1 || m.length < 3) {
			cover = 0
		}
		enough := cover >= clearCover
		if cosine := m.Cosine(h); cosine != unembedded {
			enough = (cosine-m.closeness.lucky)/m.closeness.spread+clearCoverWorth*cover >= clearMargin
		}
		if enough || found[i].code {
			kept = append(kept, h)
		}
	}
	return kept
}
