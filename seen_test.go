package loam_test

import (
	"testing"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/memory"
)

func TestAContestBetweenAReadAndAWriteIsNotSettledUnseen(t *testing.T) {
	onEachDriver(t, func(w world) {
		id, other := w.note("Backups run nightly"), w.note("Backups go to tape")
		must(w.Contest(w.Context(), bo, id, "the cron table", "it is weekly"))
		ctx := core.WithSeenContests(w.Context(), w.get(id))
		must(w.Contest(w.Context(), bo, id, "the runbook", "it is hourly"))

		next := loam.Revision{Text: "Backups run weekly"}
		for _, err := range []error{
			errOf(w.Resolve(ctx, ana, id, "checked")),
			errOf(w.Supersede(ctx, ana, id, next)),
			errOf(w.Merge(ctx, ana, []string{other, id}, next)),
			errOf(w.Accept(ctx, ana, []string{id}, "")),
			errOf(w.Dismiss(ctx, ana, []string{id}, "")),
		} {
			w.refused(err, memory.ErrConflict, "has just been contested")
		}
		ctx = core.WithSeenContests(w.Context(), w.get(id))
		w.equal(must(w.Resolve(ctx, ana, id, "checked")).Status, memory.Active)
	})
}
