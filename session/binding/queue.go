package binding

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/session"
)

// A queue runs jobs one at a time, in order. It has no goroutine while it is empty.
type queue struct {
	room chan struct{} // holds a token for each job

	mu   sync.Mutex
	last chan struct{} // closed when the newest job is done
}

// add waits for room, unless ctx ends first.
func (q *queue) add(ctx context.Context, job func()) error {
	select {
	case q.room <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	before, done := q.last, make(chan struct{})
	q.last = done
	go func() {
		if before != nil {
			<-before
		}
		job()
		<-q.room
		close(done)
	}()
	return nil
}

// wait waits for the jobs added so far.
func (q *queue) wait(ctx context.Context) error {
	q.mu.Lock()
	last := q.last
	q.mu.Unlock()
	if last == nil {
		return nil
	}
	select {
	case <-last:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// writeLimit bounds a write that its caller can no longer cancel.
const writeLimit = 2 * time.Minute

// admit runs work, unless ctx is done already or the binding is sealed. Sealing waits for it.
func (b *Binding) admit(ctx context.Context, work func() error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if !b.writing.Enter() {
		return session.ErrSealed
	}
	defer b.writing.Leave()
	return work()
}

// stand runs a write to its end, whatever becomes of ctx.
func stand(ctx context.Context, write func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), writeLimit)
	defer cancel()
	return write(ctx)
}

// now runs a write after those that are queued, so that an old note cannot undo a correction.
func (b *Binding) now(ctx context.Context, write func(context.Context) error) error {
	return b.admit(ctx, func() error {
		if err := b.writes.wait(ctx); err != nil {
			return err
		}
		return stand(ctx, write)
	})
}

// later queues a write.
func (b *Binding) later(ctx context.Context, what string, write func(context.Context) error) error {
	return b.admit(ctx, func() error { return b.writes.add(ctx, func() { b.report(what, stand(ctx, write)) }) })
}

// report keeps a failure in the background for Seal, and publishes it.
func (b *Binding) report(what string, err error) {
	if err == nil {
		return
	}
	err = fmt.Errorf("cannot store %s: %w", what, err)
	b.mu.Lock()
	b.failures = append(b.failures, err)
	b.mu.Unlock()
	c := b.opts.Caller
	b.opts.Bus.Publish(memory.Event{Name: memory.EventWriteFailed, Time: time.Now().UTC(), Tenant: c.Tenant, Actor: c.Actor(), Detail: err.Error()})
}
