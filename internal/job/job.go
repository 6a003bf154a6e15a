// Package job is the one way to work in the background.
//
// A [Runner] owns the goroutines, and a [Queue] runs one [Job] for any number of keys. Nothing
// here is the truth about what is left to do: a job finds that in the store, so it survives a
// crash. Processes that share a store keep out of each other's way with a [Lease], or take
// turns on a [Schedule].
package job

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/loam-memory/loam/memory"
)

// A Key says whose work a pass is. Most jobs use only the tenant.
type Key struct {
	Tenant, User, Session string
	// Agent is the one that first woke the key. It does not tell keys apart.
	Agent string
}

func (k Key) identity() Key {
	k.Agent = ""
	return k
}

// A Job is work that is done in passes.
type Job struct {
	// Name is shown in logs, stats and metrics.
	Name string
	// Pass does some of a key's work. It is never called for one key twice at once.
	Pass func(context.Context, Key) (Next, error)
	// Workers is how many passes may run at once. The default is one. Keys take turns.
	Workers int
	// Poll is how often to look for work that no one has announced. Without it, a key is
	// forgotten as soon as it has no more work.
	Poll time.Duration
	// Retry is the wait after a failed pass, unless the key is woken sooner. By default the wait
	// grows from a second to a minute and cannot be cut short, which spares a failing service.
	Retry time.Duration
	// Warning is logged when a pass fails and the one before it did not.
	Warning string
}

// Next says when the next pass is due. The zero value says that there is no more work.
type Next struct {
	More bool
	// After is how long the rest of the work must wait.
	After time.Duration
}

// A Runner runs jobs until it is closed.
type Runner struct {
	health *Health
	log    *slog.Logger
	ctx    context.Context
	cancel context.CancelFunc

	mu      sync.Mutex // orders starting a goroutine and closing
	running sync.WaitGroup
}

// NewRunner returns a runner that records the outcome of each tenant's passes in health.
func NewRunner(health *Health, log *slog.Logger) *Runner {
	ctx, cancel := context.WithCancel(context.Background())
	return &Runner{health: health, log: log, ctx: ctx, cancel: cancel}
}

// Context returns the context of every pass, which ends when the runner is closed.
func (r *Runner) Context() context.Context { return r.ctx }

// Close cancels the passes that are under way, and waits for them. It may be called twice.
func (r *Runner) Close() {
	r.mu.Lock()
	r.cancel()
	r.mu.Unlock()
	r.running.Wait()
}

// start runs work in a goroutine, and reports false if the runner is closed.
func (r *Runner) start(work func()) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ctx.Err() != nil {
		return false
	}
	r.running.Go(work)
	return true
}

// A Queue runs one job, with a goroutine for each key that has work or is polled.
type Queue struct {
	runner *Runner
	job    Job
	slots  chan struct{}

	mu    sync.Mutex
	tasks map[Key]*task
}

// A task is a job's work for one key.
type task struct {
	wake chan struct{}
	// settled is closed when the task next runs out of work that is due. Queue.mu guards the field.
	settled chan struct{}
}

// Add returns a queue for a job. Nothing runs until a key is watched or woken.
func (r *Runner) Add(j Job) *Queue {
	return &Queue{runner: r, job: j, slots: make(chan struct{}, cmp.Or(j.Workers, 1)), tasks: map[Key]*task{}}
}

// Wake starts a pass for a key as soon as it can. The channel is closed once the work that was
// due has been done or has failed. It is nil if the runner is closed.
func (q *Queue) Wake(key Key) <-chan struct{} {
	q.mu.Lock()
	defer q.mu.Unlock()
	t := q.taskFor(key)
	if t == nil {
		return nil
	}
	select {
	case t.wake <- struct{}{}:
	default:
	}
	return t.settled
}

// Watch has a key polled, starting one poll from now.
func (q *Queue) Watch(key Key) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.taskFor(key)
}

// taskFor starts the key's task if it has none. It needs q.mu.
func (q *Queue) taskFor(key Key) *task {
	if t := q.tasks[key.identity()]; t != nil {
		return t
	}
	t := &task{wake: make(chan struct{}, 1), settled: make(chan struct{})}
	if !q.runner.start(func() { q.run(key, t) }) {
		return nil
	}
	q.tasks[key.identity()] = t
	return t
}

func (q *Queue) run(key Key, t *task) {
	ctx := q.runner.ctx
	retry := backoff.ExponentialBackOff{InitialInterval: time.Second, Multiplier: 2, MaxInterval: time.Minute}
	due := after(q.job.Poll)
	var failure error
	for {
		woken := false
		select {
		case <-t.wake:
			woken = true
		case <-due:
		case <-ctx.Done():
			return
		}
		q.mu.Lock()
		settled := t.settled
		t.settled = make(chan struct{})
		q.mu.Unlock()

		next, err := q.catchUp(key)
		if ctx.Err() != nil || errors.Is(err, memory.ErrClosed) {
			close(settled)
			return
		}
		if err != nil && failure == nil {
			q.runner.log.Warn(cmp.Or(q.job.Warning, "a job failed, and will be tried again"), "job", q.job.Name, "error", err)
		}
		if err != nil || failure != nil || !woken { // each write wakes a job, and should not cost a read too
			q.runner.health.Record(ctx, key.Tenant, q.job.Name, err)
		}
		failure = err
		close(settled)

		if err == nil {
			retry.Reset()
		}
		switch {
		case err != nil && q.job.Retry > 0:
			due = time.After(q.job.Retry)
		case err != nil:
			Sleep(ctx, retry.NextBackOff())
			due = time.After(0)
		case next.More:
			due = time.After(next.After)
		case q.job.Poll > 0:
			due = time.After(q.job.Poll)
		case q.forgetIfIdle(key, t):
			return
		}
	}
}

// catchUp makes passes until the key has no work that is due. Other keys get their turn between passes.
func (q *Queue) catchUp(key Key) (Next, error) {
	ctx := q.runner.ctx
	for {
		select {
		case q.slots <- struct{}{}:
		case <-ctx.Done():
			return Next{}, ctx.Err()
		}
		next, err := q.job.Pass(ctx, key)
		<-q.slots
		if err != nil || !next.More || next.After > 0 || ctx.Err() != nil {
			return next, err
		}
	}
}

// forgetIfIdle ends a task, unless it was woken during its last pass.
func (q *Queue) forgetIfIdle(key Key, t *task) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(t.wake) > 0 {
		return false
	}
	delete(q.tasks, key.identity())
	return true
}

// after is [time.After], but never fires for a zero duration.
func after(d time.Duration) <-chan time.Time {
	if d == 0 {
		return nil
	}
	return time.After(d)
}

// Sleep waits for d, and reports false if ctx ended first.
func Sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
