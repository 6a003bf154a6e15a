package server

import (
	"cmp"
	"context"
	"time"

	cron "github.com/netresearch/go-cron"

	"github.com/loam-memory/loam/internal/meter"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/promote"
)

// linting is the job of promotion. A new schedule has a new key, so it takes effect at once.
func (s *Server) linting() (scheduledJob, error) {
	const fields = cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.Descriptor | cron.DowOrDom | cron.StepWildcard
	expression := cmp.Or(s.LintSchedule, "0 6 * * 1")
	schedule, err := cron.MustNewParser(fields).Parse(expression)
	if err != nil || schedule.Next(time.Now()).IsZero() {
		return scheduledJob{}, memory.Errorf(memory.ErrInvalid,
			`the lint schedule %q is no cron expression that ever comes; Mondays at 06:00 UTC is "0 6 * * 1"`, expression)
	}
	next := func(now time.Time) time.Time { return schedule.Next(now.UTC()) }
	run := func(ctx context.Context) error {
		r, err := s.lint(ctx, memory.Caller{Tenant: s.Local.Tenant, Agent: "lint"}, false)
		s.log.Info("linted", "proposed", len(r.Proposed), "drift", len(r.Drift), "archived", len(r.Archived), "warnings", r.Warnings)
		return err
	}
	return scheduledJob{name: "lint", key: "lint " + expression, first: next, next: next, run: run, runs: s.metrics.lint}, nil
}

// lintOptions returns a tenant's options for promotion. Only the server's own tenant has docs targets.
func (s *Server) lintOptions(tenant string) (promote.Options, error) {
	if s.Lint == nil || tenant != s.Local.Tenant {
		return promote.Options{}, nil
	}
	return s.Lint()
}

func (s *Server) lint(ctx context.Context, caller memory.Caller, dryRun bool) (promote.Report, error) {
	opts, err := s.lintOptions(caller.Tenant)
	if err != nil {
		return promote.Report{}, err
	}
	opts.DryRun = dryRun
	ctx = meter.With(ctx, nil) // a meter would trim the facts that are to be proposed
	return promote.Lint(ctx, s.engine, caller, opts)
}
