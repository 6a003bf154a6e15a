package web

import (
	"slices"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/conversation"
	"github.com/loam-memory/loam/internal/describe"
)

type overview struct {
	loam.Stats
	Counts                    describe.Counts
	Charts                    []chart
	Scopes                    []measure
	Waits                     []measure
	Unhealthy                 []conversation.Unhealthy
	MoreScopes, MoreUnhealthy pager
}

type chart struct {
	Name, Class string
	Total       int
	Columns     []column
}

// A column is one week, in a chart that is 100 high, and 20 wide for each week.
type column struct {
	Start               time.Time
	Count, X, Y, Height int
}

// A measure is a horizontal bar, in hundredths of the longest.
type measure struct {
	Name string
	// Scope is set if the measure is of one.
	Scope string
	Value float64
	Width int
}

func (v *visit) overview() error {
	stats, err := v.Engine.Stats(v.r.Context(), v.Caller)
	if err != nil {
		return err
	}
	o := overview{Stats: stats, Counts: describe.Count(stats), Charts: []chart{
		weekly("Written", "words", stats.Weeks, func(w loam.Week) int { return w.Written }),
		weekly("Promoted", "meaning", stats.Weeks, func(w loam.Week) int { return w.Promoted }),
		weekly("Archived", "salience", stats.Weeks, func(w loam.Week) int { return w.Archived }),
	}}
	for _, size := range o.Counts.Scopes {
		width := max(1, 100*size.Memories/o.Counts.Scopes[0].Memories)
		o.Scopes = append(o.Scopes, measure{Name: size.Label(), Scope: size.Scope, Value: float64(size.Memories), Width: width})
	}
	if t := stats.TimeToPromotion; t.Facts > 0 {
		median := 100
		if t.MedianHours < t.P90Hours {
			median = max(1, int(100*t.MedianHours/t.P90Hours))
		}
		o.Waits = []measure{
			{Name: "Half within", Value: t.MedianHours, Width: median},
			{Name: "Nine in ten within", Value: t.P90Hours, Width: 100},
		}
	}
	if o.Unhealthy, err = conversation.ListUnhealthy(v.r.Context(), v.Engine, v.Caller); err != nil {
		return err
	}
	o.Scopes, o.MoreScopes = page(v, "scopes", o.Scopes)
	o.Unhealthy, o.MoreUnhealthy = page(v, "unhealthy", o.Unhealthy)
	return v.render("overview", "Overview", o)
}

// weekly returns a chart of one count over the last twelve weeks.
func weekly(name, class string, weeks []loam.Week, of func(loam.Week) int) chart {
	const shown, week = 12, 7 * 24 * time.Hour
	c := chart{Name: name, Class: class}
	tallest := 1
	for i := range shown {
		col := column{Start: time.Now().UTC().Truncate(week).Add(time.Duration(i+1-shown) * week), X: 20*i + 2}
		if at := slices.IndexFunc(weeks, func(w loam.Week) bool { return w.Start.Equal(col.Start) }); at >= 0 {
			col.Count = of(weeks[at])
		}
		c.Columns = append(c.Columns, col)
		c.Total += col.Count
		tallest = max(tallest, col.Count)
	}
	for i := range c.Columns {
		col := &c.Columns[i]
		col.Height = 2 + 98*col.Count/tallest
		col.Y = 100 - col.Height
	}
	return c
}
