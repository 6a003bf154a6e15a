package server

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/job"
	"github.com/loam-memory/loam/internal/serve/keys"
)

// A scheduledJob is work that one node does at set times.
type scheduledJob struct {
	name string
	// key names its due time in the store.
	key string
	// first returns when a job that has never run is due, and next when one that has just run is due again.
	first, next func(now time.Time) time.Time
	run         func(context.Context) error
	runs        *prometheus.CounterVec
}

// startJobs starts the scheduled jobs, and the engine's work on the server's own tenant.
func (s *Server) startJobs() *job.Runner {
	kernel := core.Of(s.engine)
	kernel.Watch(s.Local.Tenant)
	runner := job.NewRunner(kernel.Health, s.log)
	for _, j := range s.jobs {
		// The first look comes after a minute, so that a node started with the wrong store or
		// rules can be stopped before it erases anything.
		queue := runner.Add(job.Job{
			Name:  j.name,
			Poll:  time.Minute,
			Retry: time.Minute,
			Pass: func(ctx context.Context, _ job.Key) (job.Next, error) {
				return job.Next{}, s.runIfDue(ctx, j, time.Now())
			},
		})
		queue.Watch(job.Key{})
	}
	return runner
}

// runIfDue runs a job if it is this node's turn, and records the outcome.
func (s *Server) runIfDue(ctx context.Context, j scheduledJob, now time.Time) error {
	schedule := job.Schedule{Store: s.store, Tenant: keys.System, Name: j.key, First: j.first, Next: j.next}
	return schedule.RunIfDue(ctx, now, func(turn context.Context) error {
		err := j.run(turn)
		result := "done"
		if err != nil {
			result = "failed"
		}
		j.runs.WithLabelValues(result).Inc()
		core.Of(s.engine).Health.Record(ctx, s.Local.Tenant, j.name, err)
		return err
	})
}
