package core

import (
	"context"
	"slices"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

type seenContestsKey struct{}

// WithSeenContests returns a context for a write that was decided with some memories in sight. If one of them
// has been contested since it was read, the write is refused in its transaction, and so ends no dispute unseen.
func WithSeenContests(ctx context.Context, seen ...memory.Memory) context.Context {
	contests := map[string][]memory.Contest{}
	for _, m := range seen {
		contests[m.ID] = m.Contests
	}
	return context.WithValue(ctx, seenContestsKey{}, contests)
}

// checkSeenContests applies [WithSeenContests] to a record that has just been read.
func (tx *Tx) checkSeenContests(r *store.Record) error {
	byID, _ := tx.Ctx.Value(seenContestsKey{}).(map[string][]memory.Contest)
	seen, wasSeen := byID[r.ID]
	if !wasSeen {
		return nil
	}
	if open := Contests(r, tx.Time); len(open) > 0 && !slices.EqualFunc(open, seen, isShownAs) {
		return Conflict("%s has just been contested; read the new evidence, and try again if you still mean it", r.ID)
	}
	return nil
}

func isShownAs(stored, shown memory.Contest) bool {
	return stored.Reason == shown.Reason && (stored.By == shown.By || shown.By == UnreadableEvidence)
}
