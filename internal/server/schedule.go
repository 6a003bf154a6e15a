package server

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/loam-memory/loam/internal/keys"
	"github.com/loam-memory/loam/store"
)

// A job is work that one node does at a time. The store holds when it is next due. The node
// that moves that on by the lease has the turn; if it fails or dies, another takes over when
// the lease runs out. So a turn that was missed is caught up, once.
type job struct {
	name string
	// first and next return when it is due, if it has never run, or has just run.
	first, next func(now time.Time) time.Time
	run         func(context.Context) error
}

const lease = time.Hour

// runJob first looks a minute after the start, so that a node started with the wrong store or
// rules can be stopped before it erases anything.
func (s *Server) runJob(ctx context.Context, j job) {
	tick := time.NewTicker(time.Minute)
	defer tick.Stop()
	for {
		select {
		case <-tick.C:
		case <-ctx.Done():
			return
		}
		if err := s.runIfDue(ctx, j, time.Now()); err != nil && ctx.Err() == nil {
			s.log.Error("a job failed, and will be tried again", "job", j.name, "error", err)
		}
	}
}

// runIfDue takes the lease, runs the job, and then exchanges the lease for its next time.
func (s *Server) runIfDue(ctx context.Context, j job, now time.Time) error {
	mine, err := s.postpone(ctx, j, now, now.Add(lease))
	if err != nil || !mine {
		return err
	}
	leased, cancel := context.WithTimeout(ctx, lease-time.Minute)
	defer cancel()
	if err = j.run(leased); err != nil {
		return err
	}
	_, err = s.postpone(ctx, j, now.Add(lease), j.next(now))
	return err
}

// postpone makes a job due at next, if it is due by now, and reports whether this node did that.
func (s *Server) postpone(ctx context.Context, j job, now, next time.Time) (bool, error) {
	state, due := store.State{Kind: "job", Key: j.name}, j.first(now)
	err := s.store.View(ctx, keys.System, func(snap store.Snapshot) error {
		held, err := snap.States(state.Kind, state.Key)
		if len(held) == 0 {
			return err
		}
		state.Version = held[0].Version
		return json.Unmarshal(held[0].Value, &due)
	})
	early := due.After(now)
	if err != nil || early && state.Version != 0 {
		return false, err
	}
	if early { // its first turn is noted now, in case no node is up then
		next = due
	}
	if state.Value, err = json.Marshal(next); err == nil {
		err = s.store.Commit(ctx, keys.System, &store.Batch{States: []store.State{state}})
	}
	if errors.Is(err, store.ErrStale) {
		return false, nil
	}
	return err == nil && !early, err
}
