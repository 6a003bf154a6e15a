package loam

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/search/rank"
	"github.com/loam-memory/loam/internal/search/text"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

const (
	// rerankedResults is how many of the best results the reranker reads.
	rerankedResults = 30
	// A reranker alone does worse than the first ranking, so it only scales that one's
	// scores: by a tenth for each unit of its logit.
	rerankWeight = 0.1
	// The reranker reads rerankBytes of each result, after the last leadInBytes of the turn before.
	rerankBytes = 600
	leadInBytes = 120
)

// rerankPassages returns what the reranker is to read of each result. A reply seldom makes
// sense without its date and the turn before it.
func (m *matchedQuery) rerankPassages(results []Result) ([]string, error) {
	results = results[:min(len(results), rerankedResults)]
	leadIns, err := m.leadIns(results)
	if err != nil {
		return nil, err
	}
	weights := text.Weights(m.query.Text)
	passages := make([]string, len(results))
	for i, r := range results {
		if len(r.Text) > rerankBytes {
			r.Text = text.Passage(r.Text, weights, func(s string) bool { return len(s) <= rerankBytes })
		}
		passages[i] = labelled(cmp.Or(r.Speaker, r.Key), r.Text)
		if r.Kind == memory.Episode {
			passages[i] = r.At.Format("2 January 2006. ") + leadIns[i] + passages[i]
		}
	}
	return passages, nil
}

// leadIns returns the end of the turn before each result, or "" where there is none.
func (m *matchedQuery) leadIns(results []Result) ([]string, error) {
	var previous []rank.Hit
	var resultOf []int // for each of previous
	for i, r := range results {
		for view, v := range m.views {
			doc, found := v.Find(r.Seq)
			if found && v.Shard == (store.Shard{Scope: r.Scope, Owner: r.Owner()}) && v.Details[doc].Previous >= 0 {
				previous = append(previous, rank.Hit{View: view, Doc: int(v.Details[doc].Previous)})
				resultOf = append(resultOf, i)
			}
		}
	}
	records, err := core.Fetch(m.snap, m.views, previous)
	leadIns := make([]string, len(results))
	for i, r := range records {
		if r.Status.Current() && !r.Expired(m.filter.Now) {
			end := strings.ToValidUTF8(r.Text[max(0, len(r.Text)-leadInBytes):], "")
			leadIns[resultOf[i]] = labelled(r.Speaker, end) + " "
		}
	}
	return leadIns, err
}

func labelled(label, text string) string {
	if label == "" {
		return text
	}
	return label + ": " + text
}

// rerank reorders the results that have passages.
func (e *Engine) rerank(c *core.Call, query string, results []Result, passages []string) error {
	logits, err := e.reranker.Score(c.Ctx, c.Masker().Text(query), passages)
	if err != nil {
		return err
	}
	if len(logits) != len(passages) {
		return fmt.Errorf("the reranker gave %d scores for %d texts", len(logits), len(passages))
	}
	if len(logits) == 0 {
		return nil
	}
	least := slices.Min(logits)
	for i, logit := range logits {
		r := &results[i]
		gain := round(r.Score * math.Expm1(rerankWeight*float64(logit-least)))
		r.Score = round(r.Score + gain)
		if r.Signals != nil && gain > 0 {
			r.Signals["rerank"] = gain
		}
	}
	slices.SortStableFunc(results, byScore)
	return nil
}
