package loam

import (
	"context"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/internal/promotion/ledger"
	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
	"github.com/loam-memory/loam/store"
)

// Stats counts the unexpired memories that a caller may read, in every scope and
// of every status.
type Stats struct {
	Memories int `json:"memories"`
	// Private counts those of them that are the caller's own.
	Private int `json:"private"`
	// Hits counts their reported uses.
	Hits int `json:"hits"`
	// Model is the embedder's, if there is one. Backlog counts the memories that it has
	// yet to embed.
	Model    string                `json:"model,omitempty"`
	Backlog  int                   `json:"backlog"`
	ByKind   map[memory.Kind]int   `json:"by_kind"`
	ByStatus map[memory.Status]int `json:"by_status"`
	ByScope  map[string]int        `json:"by_scope"`
	// Jobs lists the background jobs that have a backlog or are failing.
	Jobs []JobStatus `json:"jobs,omitempty"`
	// Weeks is those of the last 52 in which something happened, oldest first.
	Weeks           []Week          `json:"weeks,omitempty"`
	TimeToPromotion TimeToPromotion `json:"time_to_promotion,omitzero"`
	// CurrentShared and CurrentPrivate count only the current memories, by scope.
	CurrentShared  map[string]int `json:"current_shared,omitempty"`
	CurrentPrivate map[string]int `json:"current_private,omitempty"`
}

// A Week counts what happened from one Monday to the next, in UTC.
type Week struct {
	Start    time.Time `json:"start"`
	Written  int       `json:"written"`
	Promoted int       `json:"promoted"`
	Archived int       `json:"archived"`
}

// TimeToPromotion is how long facts took from being recorded to being merged into the docs.
type TimeToPromotion struct {
	Facts       int     `json:"facts"`
	MedianHours float64 `json:"median_hours"`
	P90Hours    float64 `json:"p90_hours"`
}

// Stats counts what the caller may read.
func (e *Engine) Stats(ctx context.Context, caller memory.Caller) (Stats, error) {
	c, err := e.kernel.Begin(ctx, caller, "count", memory.Reader)
	if err != nil {
		return Stats{}, err
	}
	defer c.End()
	s := Stats{ByKind: map[memory.Kind]int{}, ByStatus: map[memory.Status]int{}, ByScope: map[string]int{}}
	if c.Embedder != nil {
		s.Model = c.Embedder.Model().ID
	}
	if s.Jobs, err = jobStatuses(c); err != nil {
		return s, err
	}
	for _, j := range s.Jobs {
		if j.Name == embeddingJobName {
			s.Backlog = j.Backlog
		}
	}
	err = search(c, everything, noVectors, func(snap store.Snapshot, views []index.View, f index.Filter) (err error) {
		weeks := newTrend(f.Now)
		for _, v := range views {
			if err := s.count(snap, v, f, weeks); err != nil {
				return err
			}
		}
		s.TimeToPromotion, err = countPromotions(c, snap, weeks)
		s.Weeks = weeks.sorted()
		return err
	})
	return s, err
}

// everything passes all that a caller may read.
var everything = Filter{Scope: policy.RootScope, Subtree: true, All: true}

// count adds the memories of one shard to s and to a trend.
func (s *Stats) count(snap store.Snapshot, v index.View, f index.Filter, weeks trend) error {
	hits, err := snap.Hits(v.Shard)
	if err != nil {
		return err
	}
	kinds, statuses := memory.Kinds(), memory.Statuses()
	matcher := v.Matcher(f)
	current := 0
	for doc, d := range v.Docs {
		status, passes := matcher.Status(doc)
		if !passes {
			continue
		}
		if statuses[status].Current() {
			current++
		}
		s.Memories++
		s.Hits += hits[int64(v.Details[doc].Seq)]
		s.ByKind[kinds[d.Kind]]++
		s.ByStatus[statuses[status]]++
		s.ByScope[v.Shard.Scope]++
		if !core.IsShared(v.Shard) {
			s.Private++
		}
		weeks.of(v.RecordedAt(doc)).Written++
		for archived := range v.Became(doc, index.Archived) {
			weeks.of(archived).Archived++
		}
	}
	if core.IsShared(v.Shard) {
		s.CurrentShared = withCount(s.CurrentShared, v.Shard.Scope, current)
	} else {
		s.CurrentPrivate = withCount(s.CurrentPrivate, v.Shard.Scope, current)
	}
	return nil
}

// withCount adds n to a scope's count. The map may be nil, and holds no zeros.
func withCount(counts map[string]int, scope string, n int) map[string]int {
	if n == 0 {
		return counts
	}
	if counts == nil {
		counts = map[string]int{}
	}
	counts[scope] += n
	return counts
}

// A trend gathers the weeks since a time.
type trend struct {
	since time.Time
	weeks map[time.Time]*Week
}

const week = 7 * 24 * time.Hour

func newTrend(now time.Time) trend {
	// The zero time is a Monday, so truncating finds the start of a week.
	return trend{since: now.Truncate(week).Add(-51 * week), weeks: map[time.Time]*Week{}}
}

func (t trend) of(when time.Time) *Week {
	if when.Before(t.since) {
		return new(Week)
	}
	start := when.UTC().Truncate(week)
	if t.weeks[start] == nil {
		t.weeks[start] = &Week{Start: start}
	}
	return t.weeks[start]
}

func (t trend) sorted() (weeks []Week) {
	for _, start := range slices.SortedFunc(maps.Keys(t.weeks), time.Time.Compare) {
		weeks = append(weeks, *t.weeks[start])
	}
	return weeks
}

// countPromotions adds the promotions in the caller's reach to a trend, and sums up how long they took.
func countPromotions(c *core.Call, snap store.Snapshot, weeks trend) (TimeToPromotion, error) {
	states, err := state.Promotion.All(snap)
	if err != nil {
		return TimeToPromotion{}, err
	}
	var hours []float64
	for _, s := range states {
		var e ledger.Entry
		if json.Unmarshal(s.Value, &e) == nil && e.Status == ledger.Promoted && c.Reaches(e.Scope) {
			weeks.of(e.PromotedAt).Promoted++
			took := max(0, e.PromotedAt.Sub(e.RecordedAt).Hours())
			hours = append(hours, math.Round(took*100)/100)
		}
	}
	n := len(hours)
	if n == 0 {
		return TimeToPromotion{}, nil
	}
	slices.Sort(hours)
	return TimeToPromotion{Facts: n, MedianHours: (hours[(n-1)/2] + hours[n/2]) / 2, P90Hours: hours[(9*n+9)/10-1]}, nil
}
