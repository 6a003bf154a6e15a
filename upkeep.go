package loam

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/job"
	"github.com/loam-memory/loam/internal/updates"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A JobStatus says how one kind of background work stands.
type JobStatus struct {
	// Name is "learning", "embedding", "updates", "verdicts", "scrubbing", "summaries", "sync", "retention" or "lint".
	Name string `json:"name"`
	// Done counts the items that [Engine.Upkeep] worked off, and Backlog those that wait.
	Done    int `json:"done"`
	Backlog int `json:"backlog"`
	// Error is the job's last error, if it has not succeeded since, and FailingSince is when it
	// first gave that error. Only an admin of the whole tenant gets them.
	Error        string    `json:"error,omitempty"`
	FailingSince time.Time `json:"failing_since,omitzero"`
}

// UpkeepOptions configure [Engine.Upkeep]. The zero value works off every backlog.
type UpkeepOptions struct {
	// Progress is called before each batch. A server does not report progress.
	Progress func(JobStatus)
}

// Upkept is what each job did.
type Upkept struct {
	Jobs []JobStatus `json:"jobs"`
}

// Upkeep works off the backlog of the tenant's jobs now, for an admin of the whole tenant. It applies
// no retention and opens no pull request. A job that fails does not stop the others, and has its
// error in the result.
func (e *Engine) Upkeep(ctx context.Context, caller memory.Caller, opts UpkeepOptions) (Upkept, error) {
	result := Upkept{Jobs: []JobStatus{}}
	c, err := e.kernel.BeginAsTenantAdmin(ctx, caller, "run upkeep")
	if err != nil {
		return result, err
	}
	defer c.End()
	for _, j := range c.Jobs() {
		if j.Drain == nil {
			continue
		}
		drained, err := j.Drain(c, func(s core.JobStatus) {
			if opts.Progress != nil {
				opts.Progress(JobStatus{Name: j.Name, Done: s.Done, Backlog: s.Backlog})
			}
		})
		if ctx.Err() != nil {
			return result, ctx.Err()
		}
		c.Health.Record(ctx, c.Tenant, j.Name, err)
		status := JobStatus{Name: j.Name, Done: drained.Done, Backlog: drained.Backlog}
		if err != nil {
			status.Error = err.Error()
		}
		result.Jobs = append(result.Jobs, status)
	}
	return result, nil
}

// jobStatuses returns the status of each job that has a backlog or is failing, here or in another process.
func jobStatuses(c *core.Call) ([]JobStatus, error) {
	var statuses []JobStatus
	for _, j := range c.Jobs() {
		s, err := j.Status(c)
		if err != nil {
			return nil, err
		}
		listed := slices.ContainsFunc(statuses, func(other JobStatus) bool { return other.Name == j.Name })
		if !listed && (s.Backlog > 0 || s.Problem != "") {
			statuses = append(statuses, JobStatus{Name: j.Name, Backlog: s.Backlog, Error: s.Problem})
		}
	}
	if !c.IsTenantAdmin() { // an error may name any scope or memory
		return statuses, nil
	}
	var failures map[string]job.Failure
	err := c.View(func(snap store.Snapshot) (err error) {
		failures, err = job.Failures(snap)
		return err
	})
	for _, name := range slices.Sorted(maps.Keys(failures)) {
		i := slices.IndexFunc(statuses, func(s JobStatus) bool { return s.Name == name })
		if i < 0 {
			i = len(statuses)
			statuses = append(statuses, JobStatus{Name: name})
		}
		statuses[i].Error = failures[name].Error
		statuses[i].FailingSince = failures[name].Since
	}
	return statuses, err
}

// addUpdateJobs adds the job that finds updates, and with a language model, the one that judges them.
func addUpdateJobs(k *core.Kernel, opts Options) {
	if opts.LanguageModel == nil {
		k.AddJob(updates.FindJob(k, func(string) {}))
		return
	}
	verdicts := updates.VerdictJob(k, opts.LanguageModel, opts.ApplyVerdicts)
	k.AddJob(updates.FindJob(k, verdicts.Wake))
	k.AddJob(verdicts)
}
