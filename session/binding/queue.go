package binding

import (
	"context"
	"sync"
)

// A queue runs jobs one at a time, in order. It has no goroutine while it is empty.
type queue struct {
	room chan struct{} // a semaphore that holds one token for each unfinished job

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
