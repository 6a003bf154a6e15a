package job

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/store"
)

// turnLife is how long a process has for a scheduled turn. It is also the wait after a failed one.
const turnLife = time.Hour

// A Schedule has work done at set times, by one process each time. The store holds when it is
// next due. The process that moves that time on by turnLife has the turn; if it fails or dies,
// another takes over when the time comes. So a missed turn is caught up, once.
type Schedule struct {
	Store store.Store
	// Tenant and Name say where the due time is stored.
	Tenant, Name string
	// First returns when the work is due if it has never run, and Next when it is due after running.
	First, Next func(now time.Time) time.Time
}

// RunIfDue runs work if it is due and no other process has the turn.
func (s Schedule) RunIfDue(ctx context.Context, now time.Time, work func(context.Context) error) error {
	ours, err := s.postpone(ctx, now, now.Add(turnLife))
	if err != nil || !ours {
		return err
	}
	turn, cancel := context.WithTimeout(ctx, turnLife-time.Minute)
	defer cancel()
	if err := work(turn); err != nil {
		return err
	}
	_, err = s.postpone(ctx, now.Add(turnLife), s.Next(now))
	return err
}

// postpone moves the due time to next, if it has come by now. It reports whether this process did that.
func (s Schedule) postpone(ctx context.Context, now, next time.Time) (bool, error) {
	var record store.State
	due := s.First(now)
	err := s.Store.View(ctx, s.Tenant, func(snap store.Snapshot) (err error) {
		record, err = state.Schedule.Load(snap, s.Name, &due)
		return err
	})
	if err != nil {
		return false, err
	}
	isDue := !due.After(now)
	if !isDue {
		if record.Value != nil {
			return false, nil
		}
		next = due // the first turn is noted now, in case no process is up when it comes
	}
	if record.Value, err = json.Marshal(next); err != nil {
		return false, err
	}
	err = s.Store.Commit(ctx, s.Tenant, &store.Batch{States: []store.State{record}})
	if errors.Is(err, store.ErrStale) {
		return false, nil
	}
	return err == nil && isDue, err
}
