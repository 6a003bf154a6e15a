package core

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/loam-memory/loam/internal/job"
	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A Job is background work on a tenant's memory, as the kernel runs it and reports on it.
type Job struct {
	// Job runs in the background for each tenant that the kernel has been called for. One
	// with no Pass is run by its owner, and is only reported on.
	job.Job
	// Eager has a pass start at the tenant's first call and after each write, and not only at each poll.
	Eager bool
	// StartsAtOnce has a pass start at the tenant's first call, but not after each write.
	StartsAtOnce bool
	// Wrote, if set, is told of the memories that this process adds. It must be quick.
	Wrote func(tenant string, added []*store.Record)
	// Status says how the job stands, as far as the caller may know.
	Status func(*Call) (JobStatus, error)
	// Drain, if set, works off the backlog now. It calls progress before each batch.
	Drain func(c *Call, progress func(JobStatus)) (JobStatus, error)
	// CatchUp, if set, does the quick part of the backlog: see [Kernel.CatchUp].
	CatchUp func(*Call, CatchUp) error

	queue *job.Queue // nil unless it runs in the background
}

// Wake starts a pass for a tenant, if the job runs in the background.
func (j *Job) Wake(tenant string) {
	if j.queue != nil {
		j.queue.Wake(job.Key{Tenant: tenant})
	}
}

// A JobStatus counts the items that a drain has done, and those that are left.
type JobStatus struct {
	Done, Backlog int
	// Problem is for a job that keeps track of its own failures.
	Problem string
}

// jobs is the kernel's side of package job.
type jobs struct {
	runner     *job.Runner
	firstSweep <-chan struct{}
	tenants    sync.Map // the set of those that are watched

	mu  sync.RWMutex
	all []*Job
}

func (k *Kernel) startJobs() {
	k.jobs.runner = job.NewRunner(k.Health, k.Logger)
	sweep := k.jobs.runner.Add(job.Job{
		Name:    "sweep",
		Poll:    index.SweepEvery,
		Retry:   index.SweepEvery,
		Warning: "cannot clear out old index caches",
		Pass: func(ctx context.Context, _ job.Key) (job.Next, error) {
			return job.Next{}, k.Indexes.Sweep(ctx)
		},
	})
	k.jobs.firstSweep = sweep.Wake(job.Key{})
}

func (k *Kernel) stopJobs() {
	<-k.jobs.firstSweep // even a short-lived process drops the caches that an erasure elsewhere has outdated
	k.jobs.runner.Close()
}

// AddJob registers a job, until remove is called. One that has a Pass must be added before the first call.
func (k *Kernel) AddJob(j *Job) (remove func()) {
	k.jobs.mu.Lock()
	defer k.jobs.mu.Unlock()
	k.jobs.all = append(k.jobs.all, j)
	if j.Pass != nil && !k.OnDemand {
		j.queue = k.jobs.runner.Add(j.Job)
	}
	return func() {
		k.jobs.mu.Lock()
		defer k.jobs.mu.Unlock()
		k.jobs.all = slices.DeleteFunc(k.jobs.all, func(other *Job) bool { return other == j })
	}
}

// Jobs returns the registered jobs, in the order in which they were added.
func (k *Kernel) Jobs() []*Job {
	k.jobs.mu.RLock()
	defer k.jobs.mu.RUnlock()
	return slices.Clone(k.jobs.all)
}

// Watch has the jobs look after a tenant from now on.
func (k *Kernel) Watch(tenant string) {
	if _, watched := k.jobs.tenants.LoadOrStore(tenant, true); watched {
		return
	}
	for _, j := range k.Jobs() {
		if j.queue != nil {
			j.queue.Watch(job.Key{Tenant: tenant})
		}
		if j.Eager || j.StartsAtOnce {
			j.Wake(tenant)
		}
	}
}

// A CatchUp says how much of the jobs' backlog to work off.
type CatchUp struct {
	// Job names the only job to catch up with, if it is set.
	Job string
	// Scope and Subtree say what is about to be read. With no Scope, only this process's writes count.
	Scope   string
	Subtree bool
	// Patience is the time after which nothing new is started.
	Patience time.Duration
	// Persist has all that time spent even on a backlog that is too long to finish in it.
	Persist bool
}

// CatchUp is for a process that is too short-lived to run jobs in the background. It does the work that
// this process's writes have caused, and then any that a read would miss. It calls no outside service.
func (k *Kernel) CatchUp(ctx context.Context, caller memory.Caller, up CatchUp) error {
	c, err := k.Begin(ctx, caller, "catch up", memory.Reader)
	if err != nil {
		return err
	}
	defer c.End()
	if up.Scope, err = CleanScope(up.Scope); err != nil {
		return err
	}
	for _, j := range k.Jobs() {
		if j.CatchUp != nil && (up.Job == "" || up.Job == j.Name) {
			err = errors.Join(err, j.CatchUp(c, up))
		}
	}
	return err
}

// tellJobs tells the jobs of memories that have just been added.
func (k *Kernel) tellJobs(tenant string, added []*store.Record) {
	for _, j := range k.Jobs() {
		if j.Wrote != nil {
			j.Wrote(tenant, added)
		}
		if j.Eager {
			j.Wake(tenant)
		}
	}
}
