package core

import (
	"context"
	"slices"
	"sync"

	"github.com/loam-memory/loam/internal/job"
	"github.com/loam-memory/loam/internal/search/index"
)

// A Job is background work on a tenant's memory, as the kernel runs it and reports on it.
type Job struct {
	// Job runs in the background for each tenant that the kernel has been called for. One
	// with no Pass is run by its owner, and is only reported on.
	job.Job
	// Eager has a pass start at the tenant's first call and after each write, and not only at each poll.
	Eager bool
	// Status says how the job stands, as far as the caller may know.
	Status func(*Call) (JobStatus, error)
	// Drain, if set, works off the backlog now. It calls progress before each batch.
	Drain func(c *Call, progress func(JobStatus)) (JobStatus, error)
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

	mu     sync.RWMutex
	all    []*Job
	polled []*job.Queue
	eager  []*job.Queue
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
		queue := k.jobs.runner.Add(j.Job)
		k.jobs.polled = append(k.jobs.polled, queue)
		if j.Eager {
			k.jobs.eager = append(k.jobs.eager, queue)
		}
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
	k.jobs.mu.RLock()
	for _, queue := range k.jobs.polled {
		queue.Watch(job.Key{Tenant: tenant})
	}
	k.jobs.mu.RUnlock()
	k.wakeJobs(tenant)
}

func (k *Kernel) wakeJobs(tenant string) {
	k.jobs.mu.RLock()
	defer k.jobs.mu.RUnlock()
	for _, queue := range k.jobs.eager {
		queue.Wake(job.Key{Tenant: tenant})
	}
}
