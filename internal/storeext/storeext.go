// Package storeext declares the optional interfaces that only Loam's own drivers implement. They save time, or
// deal with a driver's files and rows. The engine works without them, so they are no part of package store's promise.
package storeext

import (
	"context"

	"github.com/loam-memory/loam/store"
)

// A StateFinder is a [store.Snapshot] that can read many state records in one step. A recall reads a
// record for each fact that it returns.
type StateFinder interface {
	// StatesByKey returns the state records of a kind that have any of the keys, each once.
	StatesByKey(kind string, keys ...string) ([]store.State, error)
}

// A Rewriter is a [store.Scrubber] that can also build its files anew, which takes time in proportion
// to their size. That removes the traces that other programs have left in them.
type Rewriter interface {
	// Rewrite rewrites the files and scrubs them. While that lasts, another goroutine calls progress
	// now and then, unless it is nil. A rewrite that is cut short loses nothing.
	Rewrite(ctx context.Context, progress func(percent int)) error
	// RewriteIfOld does the one rewrite that the files of an earlier release need, if it is still
	// to be done. Otherwise their first scrub does it, and reports no progress.
	RewriteIfOld(ctx context.Context, progress func(percent int)) error
}
