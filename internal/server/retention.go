package server

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/keys"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// The store holds the time when retention is next due. The node that moves it on by
// the lease has the turn; if it fails or dies, another takes over when that runs out.
const (
	period = 24 * time.Hour
	lease  = time.Hour
)

// retainDaily first looks a minute after the start, so that a node started with the
// wrong store or rules can be stopped before it erases anything.
func (s *Server) retainDaily(ctx context.Context) {
	tick := time.NewTicker(time.Minute)
	defer tick.Stop()
	for {
		select {
		case <-tick.C:
		case <-ctx.Done():
			return
		}
		if err := s.retainIfDue(ctx, time.Now()); err != nil && ctx.Err() == nil {
			s.metrics.retention.WithLabelValues("failed").Inc()
			s.log.Error("retention failed, and will be tried again", "error", err)
		}
	}
}

func (s *Server) retainIfDue(ctx context.Context, now time.Time) error {
	mine, err := s.postpone(ctx, now, now.Add(lease))
	if err != nil || !mine {
		return err
	}
	rules, err := s.Retention()
	if err != nil {
		return err
	}
	all, err := s.keys.List(ctx)
	tenants := []string{s.Local.Tenant}
	for _, k := range all {
		tenants = append(tenants, k.Tenant)
	}
	for _, tenant := range slices.Compact(slices.Sorted(slices.Values(tenants))) {
		done, failed := s.engine.Retain(ctx, memory.Caller{Tenant: tenant, Agent: "retention"}, loam.RetainOptions{Policy: rules})
		s.log.Info("applied retention", "tenant", tenant, "archived", len(done.Archived), "erased", len(done.Erased))
		err = errors.Join(err, failed)
	}
	if err != nil {
		return err
	}
	s.metrics.retention.WithLabelValues("done").Inc()
	_, err = s.postpone(ctx, now.Add(lease), now.Add(period))
	return err
}

// postpone makes retention due at next, if it is due by now, and reports whether this node did that.
func (s *Server) postpone(ctx context.Context, now, next time.Time) (bool, error) {
	job := store.State{Kind: "job", Key: "retention"}
	var due time.Time
	err := s.store.View(ctx, keys.System, func(snap store.Snapshot) error {
		held, err := snap.States(job.Kind, job.Key)
		if len(held) == 0 {
			return err
		}
		job.Version = held[0].Version
		return json.Unmarshal(held[0].Value, &due)
	})
	if err != nil || due.After(now) {
		return false, err
	}
	if job.Value, err = json.Marshal(next); err == nil {
		err = s.store.Commit(ctx, keys.System, &store.Batch{States: []store.State{job}})
	}
	if errors.Is(err, store.ErrStale) {
		return false, nil
	}
	return err == nil, err
}
