package server

import (
	"context"
	"log/slog"
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/loam-memory/loam/internal/workspace"
	"github.com/loam-memory/loam/memory"
)

// A visit is one request: who makes it, and how it goes.
type visit struct {
	http.ResponseWriter
	status  int
	failure error // of the server's own, for the log

	keyID  string
	caller memory.Caller
	home   workspace.Workspace // for what names no scope
}

type visitKey struct{}

func visitOf(ctx context.Context) *visit { return ctx.Value(visitKey{}).(*visit) }

func (v *visit) WriteHeader(status int) {
	v.status = status
	v.ResponseWriter.WriteHeader(status)
}

// Unwrap lets an [http.ResponseController] through.
func (v *visit) Unwrap() http.ResponseWriter { return v.ResponseWriter }

// observe logs and counts each request. It takes the route and not the URL, and no
// error that a caller caused: either could hold a memory's text.
func (s *Server) observe(mux *http.ServeMux) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		v, began := &visit{ResponseWriter: w, status: http.StatusOK}, time.Now()
		r = r.WithContext(context.WithValue(r.Context(), visitKey{}, v))
		defer func() {
			took := time.Since(began)
			s.metrics.requests.WithLabelValues(r.Pattern, strconv.Itoa(v.status)).Inc()
			s.metrics.seconds.WithLabelValues(r.Pattern).Observe(took.Seconds())
			level, attrs := slog.LevelInfo, []any{"route", r.Pattern, "status", v.status, "ms", took.Seconds() * 1000, "key_id", v.keyID}
			if v.failure != nil && r.Context().Err() == nil {
				level, attrs = slog.LevelError, append(attrs, "error", v.failure)
			}
			s.log.Log(r.Context(), level, "request", attrs...)
		}()
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		mux.ServeHTTP(v, r)
	})
}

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
	return &metrics{
		registry:  registry,
		requests:  with.NewCounterVec(prometheus.CounterOpts{Name: "loam_http_requests_total", Help: "Requests answered."}, []string{"route", "status"}),
		retention: with.NewCounterVec(prometheus.CounterOpts{Name: "loam_retention_runs_total", Help: "Daily passes of retention on this node."}, []string{"result"}),
		lint:      with.NewCounterVec(prometheus.CounterOpts{Name: "loam_lint_runs_total", Help: "Scheduled passes of lint on this node."}, []string{"result"}),
		seconds: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "loam_http_request_duration_seconds", Help: "Time to answer a request.", Buckets: prometheus.ExponentialBuckets(0.0005, 2.5, 12),
		}, []string{"route"}),
	}
}

// counted returns run, with its results counted.
func counted(runs *prometheus.CounterVec, run func(context.Context) error) func(context.Context) error {
	return func(ctx context.Context) error {
		err := run(ctx)
		runs.WithLabelValues(map[bool]string{true: "done", false: "failed"}[err == nil]).Inc()
		return err
	}
}

func (m *metrics) handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}
