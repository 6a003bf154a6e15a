// Package updates finds the facts that newer ones probably replace or repeat, and marks them.
//
// A job follows each shard with a cursor. For each new fact it takes the nearest earlier facts, has
// package claim compare them, and stores the result as marks, which package core reads. If a language
// model is configured, a second job asks it about each mark. Neither changes a fact's status, unless
// the user has asked for the model's verdicts to be applied.
package updates

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/job"
	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/internal/search/vector"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
	"github.com/loam-memory/loam/store"
)

const (
	// poll is how often the job looks for what other processes have written.
	poll = 15 * time.Second
	// rest is the least time between the rounds of a tenant that keeps writing, so that the job
	// adds few commits to the writer's own.
	rest = 200 * time.Millisecond
	// vectorPoll is how often it looks again for a vector that it is waiting for.
	vectorPoll = 25 * time.Millisecond
)

// A finder is the job that examines new facts. What it keeps in memory is only a hint.
type finder struct {
	kernel *core.Kernel
	// marked is called when a tenant has new marks.
	marked func(tenant string)

	mu      sync.Mutex
	tenants map[string]*tenantWork
}

// tenantWork is what a finder knows of one tenant. The finder's lock guards it.
type tenantWork struct {
	// due holds the shards that may have facts to examine.
	due map[store.Shard]bool
	// scanned is where each shard was when it was last found to be due.
	scanned             map[store.Shard]store.Position
	lastScan, lastRound time.Time
}

// FindJob returns the job that marks facts. It calls marked when it has marked some of a tenant's.
func FindJob(k *core.Kernel, marked func(tenant string)) *core.Job {
	f := &finder{kernel: k, marked: marked, tenants: map[string]*tenantWork{}}
	return &core.Job{
		Job: job.Job{
			Name:    "updates",
			Pass:    f.pass,
			Poll:    poll,
			Warning: "cannot compare new facts with older ones, so outdated facts may go unmarked for now",
		},
		Eager:   true,
		Wrote:   f.wrote,
		Status:  countUnexamined,
		Drain:   f.drain,
		CatchUp: f.catchUp,
	}
}

// with calls change on a tenant's work, under the lock.
func (f *finder) with(tenant string, change func(*tenantWork)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.tenants[tenant] == nil {
		f.tenants[tenant] = &tenantWork{due: map[store.Shard]bool{}}
	}
	change(f.tenants[tenant])
}

func (f *finder) wrote(tenant string, added []*store.Record) {
	f.with(tenant, func(w *tenantWork) {
		for _, r := range added {
			if r.Kind == memory.Fact {
				w.due[r.Shard()] = true
			}
		}
	})
}

// takeDue returns the shards that are due, which then no longer are.
func (f *finder) takeDue(tenant string) (due []store.Shard) {
	f.with(tenant, func(w *tenantWork) {
		due = slices.SortedFunc(maps.Keys(w.due), store.Shard.Compare)
		clear(w.due)
	})
	return due
}

// pass does one batch of each shard that is due.
func (f *finder) pass(ctx context.Context, key job.Key) (job.Next, error) {
	var resting time.Duration
	var scanIsDue, anyDue bool
	f.with(key.Tenant, func(w *tenantWork) {
		resting = rest - time.Since(w.lastRound)
		scanIsDue = time.Since(w.lastScan) >= poll
		anyDue = len(w.due) > 0
	})
	if !scanIsDue && !anyDue {
		return job.Next{}, nil
	}
	if resting > 0 {
		return job.Next{More: true, After: resting}, nil
	}
	c, err := f.kernel.Begin(ctx, memory.Caller{Tenant: key.Tenant}, "find updates", memory.Admin)
	if err != nil {
		return job.Next{}, err
	}
	defer c.End()
	if scanIsDue {
		if err := f.scan(c); err != nil {
			return job.Next{}, err
		}
	}
	return f.round(c)
}

// scan makes due each shard that has moved since the last scan.
func (f *finder) scan(c *core.Call) error {
	heads, err := factShards(c)
	if err != nil {
		return err
	}
	f.with(c.Tenant, func(w *tenantWork) {
		scanned := make(map[store.Shard]store.Position, len(heads))
		for _, h := range heads {
			scanned[h.Shard] = h.Position
			if w.scanned[h.Shard] != h.Position {
				w.due[h.Shard] = true
			}
		}
		w.scanned = scanned
		w.lastScan = time.Now()
	})
	return nil
}

func (f *finder) round(c *core.Call) (next job.Next, err error) {
	var busy, waiting, committed bool
	for _, shard := range f.takeDue(c.Tenant) {
		e, failed := f.examine(c, shard, true)
		err = errors.Join(err, failed)
		if failed != nil || e.more || e.waits {
			f.with(c.Tenant, func(w *tenantWork) { w.due[shard] = true })
		}
		waiting = waiting || e.waits
		busy = busy || e.more && !e.waits
		committed = committed || len(e.facts) > 0 && !e.waits
	}
	if committed && !busy {
		f.with(c.Tenant, func(w *tenantWork) { w.lastRound = time.Now() })
	}
	if waiting && !busy {
		return job.Next{More: true, After: vectorPoll}, err
	}
	return job.Next{More: busy}, err
}

func (f *finder) examine(c *core.Call, shard store.Shard, patient bool) (*examination, error) {
	e, err := examine(c, shard, patient)
	if err == nil && len(e.pairs) > 0 {
		f.marked(c.Tenant)
	}
	return e, err
}

// finish examines all that a shard has, unless goOn, which is told of each batch, says to stop.
func (f *finder) finish(c *core.Call, shard store.Shard, goOn func(examined int) bool) error {
	for more := goOn(0); more; {
		e, err := f.examine(c, shard, false)
		if err != nil {
			return err
		}
		more = goOn(len(e.facts)) && e.more
	}
	return nil
}

func (f *finder) drain(c *core.Call, progress func(core.JobStatus)) (core.JobStatus, error) {
	status, err := countUnexamined(c)
	if err != nil {
		return status, err
	}
	heads, err := factShards(c)
	for _, h := range heads {
		err = errors.Join(err, f.finish(c, h.Shard, func(examined int) bool {
			status.Done += examined
			status.Backlog = max(0, status.Backlog-examined)
			if status.Backlog > 0 {
				progress(status)
			}
			return true
		}))
	}
	if err == nil {
		status.Backlog = 0
	}
	return status, err
}

// factShards returns the heads of all the tenant's shards that can hold facts.
func factShards(c *core.Call) (heads []store.Head, err error) {
	err = c.View(func(snap store.Snapshot) error {
		heads, err = snap.Heads(nil, nil)
		return err
	})
	return slices.DeleteFunc(heads, holdsNoFacts), err
}

// holdsNoFacts reports whether a shard is a session's, which has only working memories.
func holdsNoFacts(h store.Head) bool { return h.Owner.Session != "" }

// countUnexamined counts the facts that the caller may read, and that have not been examined at all.
func countUnexamined(c *core.Call) (status core.JobStatus, err error) {
	err = c.Search(policy.RootScope, true, vector.Source{}, func(snap store.Snapshot, views []index.View) error {
		cursors, err := readCursors(snap, index.ShardsOf(views))
		status = core.JobStatus{}
		for i, v := range views {
			facts := v.Matcher(currentFacts(c.Now()))
			first, _ := v.Find(cursors[i].Words + 1)
			for doc := first; doc < v.Len; doc++ {
				if facts.Match(doc) {
					status.Backlog++
				}
			}
		}
		return err
	})
	return status, err
}

func currentFacts(now time.Time) index.Filter {
	return index.Filter{Now: now, Kinds: []memory.Kind{memory.Fact}, Statuses: []memory.Status{memory.Active, memory.Contested}}
}
