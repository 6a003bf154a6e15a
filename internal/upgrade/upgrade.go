// Package upgrade lets whoever opens a store follow or postpone its migration, which reads every memory.
package upgrade

import (
	"context"

	"github.com/loam-memory/loam/memory"
)

type (
	progressKey struct{}
	postponeKey struct{}
)

// Long is the number of memories from which a migration may take a second or more.
const Long = 50_000

// ErrPostponed says that a store was not opened, since its migration would take too long. See [PostponeIfLong].
var ErrPostponed = memory.Errorf(memory.ErrUnavailable, "the store is being upgraded in the background; memories will be back when it is done")

// PostponeIfLong returns a context in which opening a store fails with [ErrPostponed], where it would start a long
// migration. One that is stopped starts over, so a process with a deadline should have another one open the store.
func PostponeIfLong(ctx context.Context) context.Context {
	return context.WithValue(ctx, postponeKey{}, true)
}

// Permit returns [ErrPostponed] if a migration should not start. count returns the number of
// memories in the store, and may stop at limit.
func Permit(ctx context.Context, count func(limit int) (int, error)) error {
	if ctx.Value(postponeKey{}) == nil {
		return nil
	}
	n, err := count(Long)
	if err == nil && n >= Long {
		return ErrPostponed
	}
	return err
}

// WithProgress returns a context in which a migration calls report now and then, with how many
// memories it has read. A store that has none is migrated in silence.
func WithProgress(ctx context.Context, report func(done, total int)) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}

// Report tells of a migration's progress, if anyone has asked.
func Report(ctx context.Context, done, total int) {
	if report, ok := ctx.Value(progressKey{}).(func(done, total int)); ok {
		report(done, total)
	}
}
