package team

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/internal/job"
	"github.com/loam-memory/loam/memory"
)

// JobName is the name of the job in stats, doctor and upkeep.
const JobName = "sync"

// poll is how often the job looks for the team's changes, and how long it waits after a failure.
const poll = 30 * time.Second

// Job returns the job that keeps a user's local copy in step with the server. It never makes the first sync.
func (p *Peer) Job(k *core.Kernel, user memory.Caller) *core.Job {
	return &core.Job{
		Job: job.Job{
			Name:    JobName,
			Poll:    poll,
			Retry:   poll,
			Warning: "cannot sync with the server, so changes stay in the local copy for now",
			Pass: func(ctx context.Context, key job.Key) (job.Next, error) {
				if key.Tenant != user.Tenant {
					return job.Next{}, nil
				}
				_, err := p.SyncAlone(ctx, k, user)
				return job.Next{}, err
			},
		},
		Eager:  true,
		Status: p.status,
		Drain: func(c *core.Call, progress func(core.JobStatus)) (core.JobStatus, error) {
			result, err := p.syncUnattended(c, func(copies int) { progress(core.JobStatus{Done: copies}) })
			status, statusErr := p.status(c)
			status.Done = len(result.Sent) + len(result.Received)
			return status, errors.Join(err, statusErr)
		},
	}
}

// SyncAlone syncs with nobody watching. It reports false, and does nothing, if another process is at it.
func (p *Peer) SyncAlone(ctx context.Context, k *core.Kernel, user memory.Caller) (ran bool, _ error) {
	c, err := k.Begin(ctx, user, "sync", memory.Writer)
	if err != nil {
		return false, err
	}
	defer c.End()
	lease := job.LeaseRecord{Store: k.Store, Now: k.Now, Tenant: c.Tenant, Kind: state.SyncLease, Key: digest(p.address(), c.User)}
	return lease.Alone(ctx, func() error {
		_, err := p.syncUnattended(c, nil)
		return err
	})
}

func (p *Peer) syncUnattended(c *core.Call, progress func(int)) (Result, error) {
	result, err := p.Sync(c, Options{Unattended: true, Progress: progress})
	if errors.Is(err, ErrNotAgreed) {
		err = fmt.Errorf("%w; run 'loam sync'", err)
	}
	return result, err
}

// status counts the changes that wait to be sent. It makes no request.
func (p *Peer) status(c *core.Call) (status core.JobStatus, _ error) {
	l, err := p.latestLink(c)
	if err != nil {
		return status, err
	}
	if l == nil {
		status.Problem = fmt.Sprintf("%v; run 'loam sync'", ErrNotAgreed)
		return status, nil
	}
	b := boundary{localUser: c.User, key: l.Identity}
	if b.chat, err = p.chatConsents(c); err != nil {
		return status, err
	}
	shards, err := loadProgress(c, l)
	if err != nil {
		return status, err
	}
	waiting, err := preview(c, b, shards)
	if err != nil {
		return status, err
	}
	status.Backlog = waiting.Total()
	refused, err := unreportedRefusals(c, l, false)
	if len(refused) > 0 {
		status.Problem = "the server refused some changes; 'loam sync' lists them"
	}
	return status, err
}
