package loam

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/loam-memory/loam/internal/rank"
	"github.com/loam-memory/loam/internal/text"
	"github.com/loam-memory/loam/memory"
)

const (
	// reranked is how many of the best results the reranker reads.
	reranked = 30
	// A reranker alone does worse than the first ranking, so it only scales that one's
	// scores: by a tenth for each unit of its logit.
	rerankWeight = 0.1
	// It reads a passage of each result, after the end of the turn before.
	rerankBytes, leadInBytes = 600, 120
)

// readings returns what the reranker is to read of each result. A reply seldom makes
// sense without its date and the turn before it.
func (rc *recalling) readings(results []Result) ([]string, error) {
	results = results[:min(len(results), reranked)]
	var before []rank.Hit
	var follows []int
	for i, r := range results {
		for view, v := range rc.views {
			if doc, ok := v.Find(r.Seq); ok && v.Shard.Scope == r.Scope && v.Shard.Owner == r.Owner() && v.Details[doc].Previous >= 0 {
				before, follows = append(before, rank.Hit{View: view, Doc: int(v.Details[doc].Previous)}), append(follows, i)
			}
		}
	}
	records, err := fetch(rc.snap, rc.views, before)
	leadIns := make([]string, len(results))
	for i, r := range records {
		if r.Status.Current() && !r.Expired(rc.filter.Now) {
			leadIns[follows[i]] = spoken(r.Speaker, strings.ToValidUTF8(r.Text[max(0, len(r.Text)-leadInBytes):], "")) + " "
		}
	}
	readings, weights := make([]string, len(results)), text.Weights(rc.query.Text)
	for i, r := range results {
		if len(r.Text) > rerankBytes {
			r.Text = text.Passage(r.Text, weights, func(s string) bool { return len(s) <= rerankBytes })
		}
		if readings[i] = spoken(cmp.Or(r.Speaker, r.Key), r.Text); r.Kind == memory.Episode {
			readings[i] = r.At.Format("2 January 2006. ") + leadIns[i] + readings[i]
		}
	}
	return readings, err
}

func spoken(by, text string) string {
	if by == "" {
		return text
	}
	return by + ": " + text
}

// rerank reorders the results that have readings.
func (c *call) rerank(query string, results []Result, readings []string) error {
	c.masker().mask(&query)
	logits, err := c.opts.Reranker.Score(c.ctx, query, readings)
	if err == nil && len(logits) != len(readings) {
		err = fmt.Errorf("the reranker gave %d scores for %d texts", len(logits), len(readings))
	}
	if err != nil || len(logits) == 0 {
		return err
	}
	least := slices.Min(logits)
	for i, logit := range logits {
		r := &results[i]
		gain := round(r.Score * math.Expm1(rerankWeight*float64(logit-least)))
		if r.Score = round(r.Score + gain); r.Signals != nil && gain > 0 {
			r.Signals["rerank"] = gain
		}
	}
	slices.SortStableFunc(results, byScore)
	return nil
}
