// Package upgrade lets whoever opens a store follow its migration, which reads every memory.
package upgrade

import "context"

type contextKey struct{}

// WithProgress returns a context in which a migration calls report now and then, with how many
// memories it has read. A store that has none is migrated in silence.
func WithProgress(ctx context.Context, report func(done, total int)) context.Context {
	return context.WithValue(ctx, contextKey{}, report)
}

// Report tells of a migration's progress, if anyone has asked.
func Report(ctx context.Context, done, total int) {
	if report, ok := ctx.Value(contextKey{}).(func(done, total int)); ok {
		report(done, total)
	}
}
