// Package eval measures how well recall finds labelled evidence.
package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/serve/api"
	"github.com/loam-memory/loam/memory"
)

// A Question names the memories that answer it, by ref or id.
type Question struct {
	Scope string
	Query string
	Refs  []string
	Group string
}

// Scores are means over some questions.
type Scores struct {
	Group     string `json:"group,omitempty"`
	Questions int    `json:"questions"`
	// Recall is the share of a question's evidence among the first k results.
	Recall float64 `json:"recall"`
	// HitRate is the share of questions with any evidence among the first k results.
	HitRate float64 `json:"hit_rate"`
	// MRR is the mean reciprocal rank of the first piece of evidence. A question with none counts as 0.
	MRR float64 `json:"mrr"`
}

// A Report is the scores of all the questions, and of each group.
type Report struct {
	K int `json:"k"`
	Scores
	Groups []Scores `json:"groups"`
	// Empty counts the questions that had no result at all.
	Empty   int     `json:"empty"`
	Latency Latency `json:"latency_ms"`
}

// Latency is the time of one recall, in milliseconds.
type Latency struct {
	P50 float64 `json:"p50"`
	P95 float64 `json:"p95"`
}

// Run asks each question and scores its first k results. There must be at least one question.
func Run(ctx context.Context, engine api.Engine, caller memory.Caller, questions []Question, k int, rerank bool) (Report, error) {
	report := Report{K: k, Groups: []Scores{}}
	groups := map[string]*Scores{}
	times := make([]float64, len(questions))
	for i, q := range questions {
		start := time.Now()
		answer, err := engine.Recall(ctx, caller, loam.Query{Text: q.Query, Filter: loam.Filter{Scope: q.Scope}, Limit: k, Rerank: rerank})
		if answer.WordsOnly != "" { // the embedder failed, and scores that mix two kinds of ranking would mislead
			err = errors.New(answer.WordsOnly)
		}
		if err != nil {
			return report, fmt.Errorf("question %d: %w", i+1, err)
		}
		times[i] = float64(time.Since(start).Microseconds()) / 1000
		if len(answer.Results) == 0 {
			report.Empty++
		}
		one := score(q, answer.Results)
		report.add(one)
		if q.Group != "" {
			groups[q.Group] = cmp.Or(groups[q.Group], &Scores{Group: q.Group})
			groups[q.Group].add(one)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		report.Groups = append(report.Groups, *groups[name])
	}
	slices.Sort(times)
	report.Latency = Latency{P50: times[len(times)/2], P95: times[len(times)*95/100]}
	return report, nil
}

func score(q Question, results []loam.Result) (s Scores) {
	refs := slices.Compact(slices.Sorted(slices.Values(q.Refs)))
	for _, ref := range refs {
		if rank := slices.IndexFunc(results, func(r loam.Result) bool { return r.Ref == ref || r.ID == ref }); rank >= 0 {
			s.Recall += 1 / float64(len(refs))
			s.HitRate = 1
			s.MRR = max(s.MRR, 1/float64(rank+1))
		}
	}
	return s
}

func (s *Scores) add(one Scores) {
	s.Questions++
	n := float64(s.Questions)
	s.Recall += (one.Recall - s.Recall) / n
	s.HitRate += (one.HitRate - s.HitRate) / n
	s.MRR += (one.MRR - s.MRR) / n
}
