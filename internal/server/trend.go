package server

import (
	"context"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
)

// A trend is the metrics that come from the stored history of the server's own tenant's shared
// memories, so they are the same on every node. Counting takes a while, so it is done once a minute at most.
type trend struct {
	server *Server

	mu      sync.Mutex
	stats   loam.Stats
	counted time.Time
}

var (
	weeklyMetric    = prometheus.NewDesc("loam_memories_weekly", "Shared memories written, promoted and archived in this week and the last, from Monday UTC.", []string{"event", "week"}, nil)
	promotionMetric = prometheus.NewDesc("loam_time_to_promotion_seconds", "From a fact's being recorded to its being merged into the docs.", []string{"quantile"}, nil)
)

func (t *trend) Describe(descriptions chan<- *prometheus.Desc) {
	descriptions <- weeklyMetric
	descriptions <- promotionMetric
}

func (t *trend) Collect(metrics chan<- prometheus.Metric) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if time.Since(t.counted) > time.Minute {
		ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
		defer cancel()
		stats, err := t.server.engine.Stats(ctx, memory.Caller{Tenant: t.server.Local.Tenant})
		if err != nil { // the other metrics matter most when the store is down
			return
		}
		t.stats, t.counted = stats, time.Now()
	}
	gauge := func(d *prometheus.Desc, value float64, labels ...string) {
		metrics <- prometheus.MustNewConstMetric(d, prometheus.GaugeValue, value, labels...)
	}
	const week = 7 * 24 * time.Hour
	for name, start := range map[string]time.Time{"this": time.Now().Truncate(week), "last": time.Now().Truncate(week).Add(-week)} {
		var w loam.Week
		for _, counted := range t.stats.Weeks {
			if counted.Start.Equal(start) {
				w = counted
			}
		}
		gauge(weeklyMetric, float64(w.Written), "written", name)
		gauge(weeklyMetric, float64(w.Promoted), "promoted", name)
		gauge(weeklyMetric, float64(w.Archived), "archived", name)
	}
	if took := t.stats.TimeToPromotion; took.Facts > 0 {
		gauge(promotionMetric, took.MedianHours*3600, "0.5")
		gauge(promotionMetric, took.P90Hours*3600, "0.9")
	}
}
