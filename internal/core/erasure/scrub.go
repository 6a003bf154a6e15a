package erasure

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/hookstate"
	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/internal/durable"
	"github.com/loam-memory/loam/internal/job"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

const scrubJob = "scrubbing"

// ScrubJob finishes the erasures that a failure or a crash left unscrubbed.
func ScrubJob(k *core.Kernel) *core.Job {
	const patience = 5 * time.Minute // a scrub may have to rewrite the store's file, so it is not tried often
	pass := func(ctx context.Context, key job.Key) (job.Next, error) {
		c, err := k.Begin(ctx, memory.Caller{Tenant: key.Tenant}, "scrub", memory.Admin)
		if err != nil {
			return job.Next{}, err
		}
		defer c.End()
		return job.Next{}, Scrub(c)
	}
	return &core.Job{
		Job: job.Job{Name: scrubJob, Pass: pass, Poll: patience, Retry: patience},
		Status: func(c *core.Call) (core.JobStatus, error) {
			if !c.IsTenantAdmin() {
				return core.JobStatus{}, nil
			}
			pending, err := pendingScrubs(c)
			return core.JobStatus{Backlog: len(pending)}, err
		},
		Drain: func(c *core.Call, progress func(core.JobStatus)) (core.JobStatus, error) {
			pending, err := pendingScrubs(c)
			if err == nil {
				err = upgradeFiles(c, func(percent int) { progress(core.JobStatus{Done: percent, Backlog: 100 - percent}) })
			}
			if err == nil {
				err = Scrub(c)
			}
			if err != nil {
				return core.JobStatus{Backlog: len(pending)}, err
			}
			return core.JobStatus{Done: len(pending)}, nil
		},
	}
}

func pendingScrubs(c *core.Call) (pending []store.State, err error) {
	err = c.View(func(snap store.Snapshot) error {
		pending, err = state.PendingScrub.All(snap)
		return err
	})
	return pending, err
}

// Scrub clears what has been erased out of the index caches and the store's files, if a scrub is pending.
func Scrub(c *core.Call) error {
	pending, err := pendingScrubs(c)
	if err == nil && len(pending) == 0 {
		return nil
	}
	sweep := joinSweeps(pending)
	sweep.Listed = sweep.Listed && err == nil // a record that cannot be read may list anything
	err = errors.Join(err, c.Write(func(tx *core.Tx) error { return sweepMarks(tx, sweep) }), purgeIndexes(c, sweep))
	if c.CacheDir != "" {
		err = errors.Join(err, os.RemoveAll(core.AnchorCache(c.CacheDir)), durable.SyncFolder(c.CacheDir))
	}
	if err := errors.Join(err, scrubFiles(c)); err != nil {
		return memory.Errorf(memory.ErrUnavailable, "the memories are erased and will not be returned, but their text may "+
			"still be in files that could not be scrubbed (%w); mend that, then repair the store", err)
	}
	err = c.Write(func(tx *core.Tx) error {
		for _, s := range pending {
			s, err := state.PendingScrub.Get(tx.Snap, s.Key)
			if err != nil {
				return err
			}
			if s.Value != nil { // another process may have finished it meanwhile
				tx.DeleteState(s)
			}
		}
		return nil
	})
	c.Health.Record(c.Ctx, c.Tenant, scrubJob, err)
	return err
}

func purgeIndexes(c *core.Call, sweep core.Sweep) error {
	if sweep.Listed {
		return c.Indexes.PurgeNamed(c.Ctx, sweep.Indexes)
	}
	return c.Indexes.Purge(c.Ctx)
}

// ForgetWaiting drops what hooks have yet to store, if an erasure would have taken it.
func ForgetWaiting(c *core.Call, req Request, set *Set) error {
	refs := map[string]bool{}
	for _, r := range set.Records {
		if r.Kind == memory.Episode && r.Ref != "" {
			refs[r.Ref] = true // a hook that gave up on a slow write still holds its copy
		}
	}
	erased := hookstate.Destination{Store: c.Store.ID(), Tenant: c.Tenant, User: req.User}
	err := hookstate.Forget(c.Ctx, c.CacheDir, func(m hookstate.Message) bool {
		inScope := m.Scope == "" || req.Covers(m.Scope) && c.MayWrite(m.Scope)
		selected := len(req.IDs) == 0 && inScope
		return (selected || refs[m.Ref]) && m.To.MayBe(erased)
	})
	if err != nil {
		return memory.Errorf(memory.ErrUnavailable,
			"the memories are erased, but a prompt that waits to be stored could not be dropped: %w", err)
	}
	return nil
}
