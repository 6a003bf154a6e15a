package loam_test

import (
	"testing"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/memory"
)

func (w world) accept(items ...string) error {
	return errOf(w.Accept(w.Context(), w.who, items, "it is so"))
}

func (w world) dismiss(items ...string) error {
	return errOf(w.Dismiss(w.Context(), w.who, items, "both hold"))
}

func TestReviewListsUpdatesDuplicatesAndContestedFacts(t *testing.T) {
	onEachDriver(t, func(w world) {
		w.update()
		w.pass(day)
		w.note("Prices are whole cents", "The prices are in whole cents")
		w.findUpdates()
		w.pass(day)
		must(w.Contest(w.Context(), bo, w.note("Backups run nightly"), "the cron table", "it is weekly"))
		w.equal(w.waiting(), []string{
			"contested: Backups run nightly",
			"duplicate: Prices are whole cents | The prices are in whole cents",
			"update: " + onCircle + " | " + onActions,
		})
		first := must(w.Review(w.Context(), ana, loam.ReviewQuery{Scope: api, Limit: 1}))
		w.equal([]any{first.More, first.Items[0].Reason}, []any{true, "contested by the cron table: it is weekly"})
	})
}

func TestAcceptingAnUpdateSupersedesTheOlderFactAndCanBeUndone(t *testing.T) {
	onEachDriver(t, func(w world) {
		older, newer := w.update()
		w.ok(w.accept(older + "-" + newer))
		ended := w.get(older)
		w.equal([]any{ended.Status, ended.Until}, []any{memory.Superseded, date("2026-02-05")})
		w.equal([]any{w.list(here), w.waiting()}, []any{[]string{onActions}, []string{}})
		w.equal(w.texts(loam.Query{Text: "pipeline", Filter: loam.Filter{AsOf: date("2026-01-20")}}), []string{onCircle})
		w.refused(w.accept(older+"-"+newer), memory.ErrConflict, "superseded")

		must(w.Restore(w.Context(), ana, older, "both are used"))
		w.equal([]any{len(w.list(here)), w.get(newer).Links, w.waiting()}, []any{2, []memory.Link{}, []string{}})
	})
}

func TestOverlappingItemsCanBeAcceptedAtOnce(t *testing.T) {
	onEachDriver(t, func(w world) {
		a := w.dated("2026-01-01", "Tokens expire after 15 minutes")
		b := w.dated("2026-01-15", "Tokens expire after 30 minutes")
		c := w.dated("2026-02-01", "Tokens expire after 60 minutes")
		w.ok(w.accept(b+"-"+c, a+"-"+b, a+"-"+c))
		w.equal(w.list(here), []string{"Tokens expire after 60 minutes"})
	})
}

func TestADismissalLastsThroughExportAndImport(t *testing.T) {
	onEachDriver(t, func(w world) {
		older, newer := w.update()
		w.ok(w.dismiss(older + "-" + newer))
		w.equal([]any{w.waiting(), w.recall("CircleCI")}, []any{[]string{}, []string{onCircle}})

		moved := onSQLite(w.T, loam.Options{})
		moved.load(w.export(loam.Selection{}))
		w.equal([]any{len(moved.list(here)), moved.waiting()}, []any{2, []string{}})
	})
}

func TestAContestedItemIsSettledEitherWay(t *testing.T) {
	onEachDriver(t, func(w world) {
		rival := w.note("A weekly job copies the database")
		refuted, replaced, upheld := w.note("Lunch is at noon"), w.note("Backups run nightly"), w.note("Prices are whole cents")
		for id, by := range map[string]string{refuted: "the menu", replaced: rival, upheld: "a rumour"} {
			must(w.Contest(w.Context(), bo, id, by, ""))
		}
		w.ok(w.accept(refuted, replaced))
		w.ok(w.dismiss(upheld))
		w.equal([]memory.Status{w.get(refuted).Status, w.get(replaced).Status, w.get(upheld).Status},
			[]memory.Status{memory.Retracted, memory.Superseded, memory.Active})
	})
}

func TestOneBadItemSettlesNone(t *testing.T) {
	onEachDriver(t, func(w world) {
		older, newer := w.update()
		item := older + "-" + newer
		w.refused(w.accept(item, "000000000000-"+newer), memory.ErrNotFound)
		w.refused(w.accept(item, newer), memory.ErrConflict, "not contested")
		w.refused(w.dismiss(item, older+"-"+older), memory.ErrInvalid, "not an item")
		w.refused(w.accept(), memory.ErrInvalid, "no item")
		w.equal(len(w.waiting()), 1)
	})
}

func TestSupersedingByAnExistingFactKeepsTheKeyAndThePin(t *testing.T) {
	onEachDriver(t, func(w world) {
		older := w.store(loam.Draft{Text: onCircle, Key: "ci", Pinned: true, At: date("2026-01-05")}).Memory.ID
		newer := w.dated("2026-02-05", onActions)
		current := must(w.SupersedeBy(w.Context(), ana, older, newer, "we moved"))
		w.equal([]any{current.Text, current.Key, current.Pinned, w.list(here)}, []any{onActions, "ci", true, []string{onActions}})
	})
}

func TestSupersedingByAnExistingFactIsRefusedWhereItWouldLoseOne(t *testing.T) {
	onEachDriver(t, func(w world) {
		theirs := w.as(bo).note(onCircle)
		private := w.store(loam.Draft{Text: onActions, Private: true}).Memory.ID
		elsewhere := w.store(loam.Draft{Scope: "repo/acme/web", Text: onActions}).Memory.ID
		gone := w.note("Lunch is at noon")
		w.retract(gone)
		by := func(id string) error { return errOf(w.SupersedeBy(w.Context(), ana, theirs, id, "")) }
		w.refused(by(private), memory.ErrForbidden, "private")
		w.refused(by(elsewhere), memory.ErrInvalid, "never read together")
		w.refused(by(theirs), memory.ErrInvalid, "itself")
		w.refused(by(gone), memory.ErrConflict, "retracted")
	})
}

func TestSettledItemsLeaveNothingForAReviewToRead(t *testing.T) {
	onEachDriver(t, func(w world) {
		marked := func() (facts int) {
			w.ok(core.Of(w.Engine).Do(w.Context(), ana, "count marks", memory.Reader, func(ed *core.Editor) error {
				states, err := ed.States(state.ShownMarks)
				facts = len(states)
				return err
			}))
			return facts
		}
		older, newer := w.update()
		first := w.note("Prices are whole cents")
		w.pass(day)
		second := w.note("The prices are in whole cents")
		w.equal([]int{len(w.waiting()), marked()}, []int{2, 2})
		w.ok(w.accept(older + "-" + newer))
		w.equal([]int{len(w.waiting()), marked()}, []int{1, 1})
		w.ok(w.dismiss(first + "-" + second))
		w.equal([]int{len(w.waiting()), marked()}, []int{0, 0})
	})
}
