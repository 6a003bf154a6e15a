package binding

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/loam-memory/loam/conversation"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/session"
)

// writeLimit bounds a write that its caller can no longer cancel.
const writeLimit = 2 * time.Minute

// finish runs a write to completion, even if ctx is cancelled. Only writeLimit stops it.
func finish(ctx context.Context, write func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), writeLimit)
	defer cancel()
	return write(ctx)
}

// writeNow runs a write after those that are queued, so that an old note cannot undo a correction.
func (b *Binding) writeNow(ctx context.Context, write func(context.Context) error) error {
	return b.writing.Do(ctx, session.ErrSealed, func() error {
		if err := b.writes.wait(ctx); err != nil {
			return err
		}
		return finish(ctx, write)
	})
}

// writeLater queues a write. what names it in the report of a failure.
func (b *Binding) writeLater(ctx context.Context, what string, write func(context.Context) error) error {
	return b.writing.Do(ctx, session.ErrSealed, func() error {
		return b.writes.add(ctx, func() { b.report(what, finish(ctx, write)) })
	})
}

// report records the failure of a background write, for Seal to return, and publishes it. It does
// nothing if err is nil.
func (b *Binding) report(what string, err error) {
	if err == nil {
		return
	}
	err = fmt.Errorf("cannot store %s: %w", what, err)
	b.mu.Lock()
	b.failures = append(b.failures, err)
	b.mu.Unlock()
	c := b.opts.Caller
	b.opts.Bus.Publish(memory.Event{
		Name:   memory.EventWriteFailed,
		Time:   time.Now().UTC(),
		Tenant: c.Tenant,
		Actor:  c.Actor(),
		Detail: err.Error(),
	})
}

// Seal waits for the writes that have started, drains the queue, and finishes the summaries.
// Later writes return [session.ErrSealed]. It returns every failure in the background, and may
// be called again. If ctx ends first, the work goes on.
func (b *Binding) Seal(ctx context.Context) error {
	b.writing.Shut()
	b.sealing.Do(func() { go b.seal(context.WithoutCancel(ctx)) })
	select {
	case <-b.sealed:
		return b.failure
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (b *Binding) seal(ctx context.Context) {
	defer close(b.sealed)
	err := errors.Join(b.writing.Drain(ctx), b.writes.wait(ctx), b.extractions.wait(ctx))
	if b.local != nil {
		for _, v := range b.talked {
			_, flushErr := v.chats.(*conversation.Memory).Flush(ctx, v.conversationCaller())
			err = errors.Join(err, flushErr)
		}
		err = errors.Join(err, b.local.Close())
	}
	b.failure = errors.Join(append(b.failures, err)...)
}
