package loam

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/loam-memory/loam/internal/ledger"
	"github.com/loam-memory/loam/store"
)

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

// A trend gathers the weeks since a time.
type trend struct {
	since time.Time
	weeks map[time.Time]*Week
}

const week = 7 * 24 * time.Hour

// The zero time is a Monday, so truncating finds the start of a week.
func newTrend(now time.Time) trend {
	return trend{now.Truncate(week).Add(-51 * week), map[time.Time]*Week{}}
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

// promotions adds those in the caller's reach to a trend.
func (c *call) promotions(snap store.Snapshot, t trend) (TimeToPromotion, error) {
	states, err := snap.States(ledger.Kind, "")
	var hours []float64
	for _, s := range states {
		var e ledger.Entry
		if json.Unmarshal(s.Value, &e) == nil && e.Status == ledger.Promoted && c.reaches(e.Scope) {
			t.of(e.PromotedAt).Promoted++
			hours = append(hours, math.Round(max(0, e.PromotedAt.Sub(e.RecordedAt).Hours())*100)/100)
		}
	}
	n := len(hours)
	if slices.Sort(hours); n == 0 {
		return TimeToPromotion{}, err
	}
	return TimeToPromotion{Facts: n, MedianHours: (hours[(n-1)/2] + hours[n/2]) / 2, P90Hours: hours[(9*n+9)/10-1]}, err
}
