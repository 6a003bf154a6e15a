package server

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/memory"
)

// metrics name no tenant, user or scope, since anyone may read them.
type metrics struct {
	registry                  *prometheus.Registry
	requests, retention, lint *prometheus.CounterVec
	seconds                   *prometheus.HistogramVec
}

func newMetrics() *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return with.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	return &metrics{
		registry:  registry,
		requests:  counter("loam_http_requests_total", "Requests answered.", "route", "status"),
		retention: counter("loam_retention_runs_total", "Daily passes of retention on this node.", "result"),
		lint:      counter("loam_lint_runs_total", "Scheduled passes of lint on this node.", "result"),
		seconds: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "loam_http_request_duration_seconds", Help: "Time to answer a request.",
			Buckets: prometheus.ExponentialBuckets(0.0005, 2.5, 12),
		}, []string{"route"}),
	}
}

func (m *metrics) handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

// A trend is the metrics that come from the stored history of the server's own tenant's shared
// memories, so they are the same on every node. Counting takes a while, so it is done once a minute at most.
type trend struct {
	server *Server

	mu      sync.Mutex
	stats   loam.Stats
	counted time.Time
}

var (
	weeklyMetric = prometheus.NewDesc("loam_memories_weekly",
		"Shared memories written, promoted and archived in this week and the last, from Monday UTC.", []string{"event", "week"}, nil)
	promotionMetric = prometheus.NewDesc("loam_time_to_promotion_seconds",
		"From a fact's being recorded to its being merged into the docs.", []string{"quantile"}, nil)
	backlogMetric = prometheus.NewDesc("loam_job_backlog", "Shared items that wait for a background job.", []string{"job"}, nil)
	failingMetric = prometheus.NewDesc("loam_job_failing", "1 if a background job's last pass failed.", []string{"job"}, nil)
)

func (t *trend) Describe(descriptions chan<- *prometheus.Desc) {
	descriptions <- weeklyMetric
	descriptions <- promotionMetric
	descriptions <- backlogMetric
	descriptions <- failingMetric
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
	monday := time.Now().Truncate(week) // Truncate counts from the zero time, which was a Monday
	for name, start := range map[string]time.Time{"this": monday, "last": monday.Add(-week)} {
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
	jobs := map[string]loam.JobStatus{}
	for _, j := range core.Of(t.server.engine).Jobs() {
		jobs[j.Name] = loam.JobStatus{}
	}
	for _, j := range t.server.jobs {
		jobs[j.name] = loam.JobStatus{}
	}
	for _, j := range t.stats.Jobs {
		jobs[j.Name] = j
	}
	for name, j := range jobs {
		failing := 0.0
		if j.Error != "" {
			failing = 1
		}
		gauge(backlogMetric, float64(j.Backlog), name)
		gauge(failingMetric, failing, name)
	}
	if took := t.stats.TimeToPromotion; took.Facts > 0 {
		gauge(promotionMetric, took.MedianHours*3600, "0.5")
		gauge(promotionMetric, took.P90Hours*3600, "0.9")
	}
}
