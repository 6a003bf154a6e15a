package cli

import (
	"cmp"
	"context"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/describe"
	"github.com/loam-memory/loam/policy"
)

// These are the notes that several commands print, on standard error.

// noteDamaged says that n damaged memories were left out of an answer. It is printed with --json too.
func noteDamaged(term *terminal, n int) {
	if n > 0 {
		term.notef("%s in the store, and left out; run 'loam doctor'", describe.Number(n, "memory here is damaged", "memories here are damaged"))
	}
}

// noteMasked names the kinds of secret that were masked in a write.
func noteMasked(term *terminal, secrets []string) {
	if len(secrets) > 0 {
		term.notef("masked %s", describe.Masked(secrets))
	}
}

// noteServerIgnored is for the commands that work on a store even when a server is set.
func noteServerIgnored(term *terminal, s *settings) {
	if s.Server != "" {
		term.notef("this works on the store %s, not on the server", s.storeName())
	}
}

// noteNewStore keeps a report on a mistyped path from passing for a report on the real store.
func noteNewStore(term *terminal, conn *connection) {
	if conn.createdStore() {
		term.notef("the store %s did not exist until now", conn.settings.Store)
	}
}

// noteNothingFound says where a search looked.
func noteNothingFound(ctx context.Context, term *terminal, conn *connection, filter loam.Filter) {
	scope := policy.NormalizeScope(filter.Scope)
	switch {
	case conn.createdStore():
		term.notef("nothing found: the store %s did not exist until now", conn.settings.Store)
	case filter.Subtree && scope == policy.RootScope:
		term.notef("nothing found in any scope")
	default:
		term.notef("nothing found in scope %s; '--scope / --subtree' looks in every scope", cmp.Or(scope, "of the key"))
	}
	noteUnreadFolder(ctx, term, conn, conn.workspace.Scope)
}
