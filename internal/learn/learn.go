// Package learn is the job that turns what users said into private facts.
//
// A write that asks for it queues a [core.Lesson] in the same transaction as its episodes. The job reads
// each episode with the rules of package said, or with a language model if there is one. It commits
// the facts together with what is left of the lesson, so nothing is learned twice.
package learn

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/internal/job"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// JobName is the name under which the job is reported.
const JobName = "learning"

const (
	// poll is how often the job looks for the lessons of other processes.
	poll = 15 * time.Second
	// turn is how long a pass works before other tenants get theirs.
	turn = 2 * time.Second
	// timePerEpisode is about how long the rules take over one episode.
	timePerEpisode = 500 * time.Microsecond
	// modelPatience is how long a process that cannot ask the language model leaves a lesson for one that can.
	modelPatience = 10 * time.Minute
)

// A learner is the job. Its model is nil if it has only the rules.
type learner struct {
	kernel *core.Kernel
	model  chat.Model
	// due is the set of tenants that may have lessons, and looked holds when each one's queue was last read.
	// They only spare the store a query after each write.
	due, looked sync.Map
}

// Job returns the job. The model may be nil.
func Job(k *core.Kernel, model chat.Model) *core.Job {
	l := &learner{kernel: k, model: model}
	return &core.Job{
		Job: job.Job{
			Name:    JobName,
			Pass:    l.pass,
			Poll:    poll,
			Warning: "cannot learn from conversations as usual; if the language model failed, the rules stood in for it",
		},
		Eager:   true,
		Wrote:   l.wrote,
		Status:  status,
		Drain:   l.drain,
		CatchUp: l.catchUp,
	}
}

// A lesson is a [core.Lesson] with its state record.
type lesson struct {
	core.Lesson
	record store.State
}

// queue returns the lessons that wait, earliest first.
func queue(c *core.Call) (lessons []lesson, err error) {
	err = c.View(func(snap store.Snapshot) error {
		records, err := state.Lesson.All(snap)
		lessons = make([]lesson, len(records))
		for i, s := range records {
			lessons[i].record = s
			_ = json.Unmarshal(s.Value, &lessons[i].Lesson) // one that is unreadable has no episodes, and is dropped
		}
		return err
	})
	slices.SortStableFunc(lessons, func(a, b lesson) int { return a.Queued.Compare(b.Queued) })
	return lessons, err
}

// status counts the episodes that wait: all of them for an admin of the tenant, and otherwise the caller's own.
func status(c *core.Call) (s core.JobStatus, _ error) {
	lessons, err := queue(c)
	for _, l := range lessons {
		if c.IsTenantAdmin() || c.Within == "" && l.record.Owner.User == c.User {
			s.Backlog += len(l.Episodes)
		}
	}
	return s, err
}

func (l *learner) wrote(tenant string, added []*store.Record) {
	if slices.ContainsFunc(added, func(r *store.Record) bool { return r.Kind == memory.Episode }) {
		l.due.Store(tenant, true)
	}
}

func (l *learner) pass(ctx context.Context, key job.Key) (job.Next, error) {
	_, isDue := l.due.LoadAndDelete(key.Tenant)
	if at, hasLooked := l.looked.Load(key.Tenant); !isDue && hasLooked && time.Since(at.(time.Time)) < poll {
		return job.Next{}, nil
	}
	l.looked.Store(key.Tenant, time.Now())
	c, err := l.kernel.Begin(ctx, memory.Caller{Tenant: key.Tenant}, "learn", memory.Admin)
	if err != nil {
		return job.Next{}, err
	}
	defer c.End()
	done, _, err := l.studyQueue(c)
	if done > 0 || err != nil {
		l.due.Store(key.Tenant, true)
	}
	return job.Next{More: done > 0}, err
}

func (l *learner) drain(c *core.Call, progress func(core.JobStatus)) (total core.JobStatus, modelErr error) {
	for {
		left, err := status(c)
		total.Backlog = left.Backlog
		if err != nil || total.Backlog == 0 {
			return total, errors.Join(modelErr, err)
		}
		progress(total)
		done, othersBusy, err := l.studyQueue(c)
		total.Done += done
		switch {
		case isModelFailure(err): // the rules have stood in
			modelErr = err
		case err != nil:
			return total, err
		case othersBusy:
			job.Sleep(c.Ctx, 200*time.Millisecond)
		}
	}
}

// studyQueue works on the queue for one turn. With a model, only one process does so at a time.
func (l *learner) studyQueue(c *core.Call) (done int, othersBusy bool, err error) {
	work := func() error {
		lessons, err := queue(c)
		if err == nil {
			done, err = l.studyAll(c, lessons, l.model, time.Now().Add(turn))
		}
		return err
	}
	if l.model == nil {
		err := work()
		return done, false, err
	}
	if waiting, err := queue(c); err != nil || len(waiting) == 0 {
		return 0, false, err
	}
	lease := job.LeaseRecord{Store: c.Store, Now: c.Now, Tenant: c.Tenant, Kind: state.LessonLease, Key: JobName}
	held, err := lease.Alone(c.Ctx, work)
	return done, !held && err == nil, err
}

// catchUp studies the caller's own lessons, with the rules.
func (l *learner) catchUp(c *core.Call, up core.CatchUp) error {
	if _, wroteEpisodes := l.due.LoadAndDelete(c.Tenant); !wroteEpisodes && up.Scope == "" {
		return nil
	}
	lessons, err := queue(c)
	if err != nil {
		return err
	}
	lessons = slices.DeleteFunc(lessons, func(s lesson) bool {
		isForTheModel := l.model != nil && c.Now().Sub(s.Queued) < modelPatience
		return s.record.Owner.User != c.User || isForTheModel
	})
	waiting := 0
	for _, s := range lessons {
		waiting += len(s.Episodes)
	}
	if time.Duration(waiting)*timePerEpisode > up.Patience && !up.Persist {
		return nil
	}
	_, err = l.studyAll(c, lessons, nil, time.Now().Add(up.Patience))
	return err
}

// studyAll studies lessons until a deadline, and returns how many episodes it has dealt with.
// If the model fails, the rules read that episode and the rest.
func (l *learner) studyAll(c *core.Call, lessons []lesson, model chat.Model, deadline time.Time) (done int, modelErr error) {
	for _, s := range lessons {
		if time.Now().After(deadline) {
			break
		}
		asUser, err := l.kernel.Begin(c.Ctx, memory.Caller{Tenant: c.Tenant, User: s.record.Owner.User, Agent: "loam"}, "learn", memory.Writer)
		if err != nil {
			return done, err
		}
		n, err := study(asUser, s, model, deadline)
		asUser.End()
		done += n
		if err != nil && !isModelFailure(err) {
			return done, err
		}
		if modelErr = cmp.Or(modelErr, err); modelErr != nil {
			model = nil
		}
	}
	return done, modelErr
}
