package job

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"time"

	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// LeaseLife is how long a renewed lease outlasts a process that has died.
const LeaseLife = 30 * time.Second

// A Lease keeps other processes from some work until a time.
type Lease struct {
	// Seqs are the memories that it covers, if the work is shared out by memory.
	Seqs  []int64   `json:"seqs"`
	Until time.Time `json:"until"`
}

// Remaining returns how long the lease still holds. One that would hold for longer than
// longest was taken before the clock went back, and is over.
func (l Lease) Remaining(now time.Time, longest time.Duration) time.Duration {
	remaining := l.Until.Sub(now)
	if remaining < 0 || remaining > longest {
		return 0
	}
	return remaining
}

// Leases are the leases on one piece of work, by holder.
type Leases map[string]Lease

// A LeaseRecord is the state record that holds the leases on one piece of work.
type LeaseRecord struct {
	Store  store.Store
	Now    func() time.Time
	Tenant string
	Kind   state.Kind
	Key    string
}

// NewLease returns a lease that starts now.
func (r LeaseRecord) NewLease(seqs []int64) Lease {
	return Lease{Seqs: seqs, Until: r.Now().Add(LeaseLife)}
}

// Update commits what change makes of the live leases, together with whatever it adds to
// the batch. If another process gets in between, it calls change again.
func (r LeaseRecord) Update(ctx context.Context, change func(store.Snapshot, Leases, *store.Batch) error) error {
	for {
		var batch store.Batch
		err := r.Store.View(ctx, r.Tenant, func(snap store.Snapshot) error { return r.plan(snap, &batch, change) })
		if err != nil || len(batch.States)+len(batch.Vectors) == 0 {
			return err
		}
		if err := r.Store.Commit(ctx, r.Tenant, &batch); !errors.Is(err, store.ErrStale) {
			return err
		}
	}
}

func (r LeaseRecord) plan(snap store.Snapshot, batch *store.Batch, change func(store.Snapshot, Leases, *store.Batch) error) error {
	record, err := r.Kind.Get(snap, r.Key)
	if err != nil {
		return err
	}
	leases := Leases{}
	_ = json.Unmarshal(record.Value, &leases) // a missing or damaged record holds no lease
	now := r.Now()
	maps.DeleteFunc(leases, func(_ string, l Lease) bool { return l.Remaining(now, 10*LeaseLife) == 0 })
	if err := change(snap, leases, batch); err != nil {
		return err
	}

	before := string(record.Value)
	record.Value = nil
	if len(leases) > 0 {
		if record.Value, err = json.Marshal(leases); err != nil {
			return err
		}
	}
	if string(record.Value) != before {
		batch.States = append(batch.States, record)
	}
	return nil
}

// Alone does work under the only lease, and reports false without doing it if someone else has one.
func (r LeaseRecord) Alone(ctx context.Context, work func() error) (held bool, err error) {
	holder := memory.NewID()
	err = r.Update(ctx, func(_ store.Snapshot, leases Leases, _ *store.Batch) error {
		held = len(leases) == 0
		if held {
			leases[holder] = r.NewLease(nil)
		}
		return nil
	})
	if err != nil || !held {
		return false, err
	}
	stop := r.KeepAlive(ctx, holder, nil)
	err = work()
	stop()

	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	// If this fails, the lease runs out by itself.
	_ = r.Update(ctx, func(_ store.Snapshot, leases Leases, _ *store.Batch) error {
		delete(leases, holder)
		return nil
	})
	return true, err
}

// KeepAlive renews a holder's lease until stop is called.
func (r LeaseRecord) KeepAlive(ctx context.Context, holder string, seqs []int64) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for Sleep(ctx, LeaseLife/3) {
			// If this fails, the worst that can follow is that the work is done twice.
			_ = r.Update(ctx, func(_ store.Snapshot, leases Leases, _ *store.Batch) error {
				leases[holder] = r.NewLease(seqs)
				return nil
			})
		}
	}()
	return func() {
		cancel()
		<-stopped
	}
}
