package web

import (
	"fmt"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/describe"
	"github.com/loam-memory/loam/internal/search/text"
	"github.com/loam-memory/loam/memory"
)

// A row is one result of a search.
type row struct {
	loam.Result
	Spans []span
	Bars  []bar
	// Said is the latest turn that the fact was learned from, and SaidBefore counts the others.
	Said       *memory.Memory
	SaidBefore int
}

// A bar is one signal's stretch of a result's score, in hundredths of the best score. A penalty has no stretch.
type bar struct {
	describe.Share
	X, Width string
}

// resultRows prepares some results of a query whose highest score is best.
func (v *visit) resultRows(found []loam.Result, query string, best float64) ([]row, error) {
	h := highlighter{text.Weights(query), map[string]bool{}}
	rows := make([]row, len(found))
	for i, r := range found {
		rows[i] = row{Result: r, Spans: h.spans(r.Text), Bars: bars(r, best)}
		evidence := core.LearnedFrom(&r.Memory)
		if len(evidence) == 0 {
			continue
		}
		said, err := v.opening(evidence[len(evidence)-1])
		if err != nil {
			return nil, err
		}
		if said.Kind == memory.Episode { // a fork of a learned fact keeps the tag, and is derived from the fact
			rows[i].Said, rows[i].SaidBefore = &said, len(evidence)-1
		}
	}
	return rows, nil
}

// bars divides a result's score among its signals.
func bars(r loam.Result, best float64) (all []bar) {
	var x float64
	for _, share := range describe.Shares(r) {
		width := 100 * max(share.Fraction, 0) * r.Score / best
		all = append(all, bar{Share: share, X: fmt.Sprintf("%.1f", x), Width: fmt.Sprintf("%.1f", width)})
		x += width
	}
	return all
}
