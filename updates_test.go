package loam_test

import (
	"strings"
	"testing"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
)

const (
	onCircle  = "The build pipeline runs on CircleCI"
	onActions = "The build pipeline moved to GitHub Actions"
)

// dated stores a fact with a date, and returns its id.
func (w world) dated(at, text string) string {
	w.Helper()
	return w.store(loam.Draft{Text: text, At: date(at)}).Memory.ID
}

// update stores a fact and a later one that replaces it, and has them compared.
func (w world) update() (older, newer string) {
	w.Helper()
	older = w.dated("2026-01-05", onCircle)
	newer = w.dated("2026-02-05", onActions)
	w.findUpdates()
	return older, newer
}

// waiting returns each item of the review as its kind and its facts' texts.
func (w world) waiting() (items []string) {
	w.Helper()
	w.findUpdates()
	review, err := w.Review(w.Context(), w.who, loam.ReviewQuery{Scope: api})
	w.ok(err)
	for _, item := range review.Items {
		items = append(items, string(item.Kind)+": "+strings.Join(textsOf(item.Memories), " | "))
	}
	return items
}

func TestTheNewerFactComesWithTheOlderAndAboveIt(t *testing.T) {
	onEachDriver(t, func(w world) {
		older, newer := w.update()
		w.note("The finance team pays the CircleCI invoices")
		results := w.ask(loam.Query{Text: "what runs on CircleCI?"}).Results
		w.equal(len(results), 3)
		w.equal([]any{results[0].ID, results[0].Newer, results[1].ID, results[1].Newer}, []any{newer, []string{}, older, []string{newer}})
		w.equal(w.get(older).Status, memory.Active)
		w.equal(w.texts(loam.Query{Text: "what runs on CircleCI?", Limit: 1}), []string{onActions})
		w.equal(w.texts(loam.Query{Text: "what runs on CircleCI?", Limit: 2}), []string{onActions, onCircle})
	})
}

func TestNewerGoesByTheWritersDates(t *testing.T) {
	onEachDriver(t, func(w world) {
		newer := w.dated("2026-02-05", "Staging listens on port 9090")
		older := w.dated("2026-01-05", "Staging listens on port 8080")
		w.findUpdates()
		w.equal([][]string{w.get(older).Newer, w.get(newer).Newer}, [][]string{{newer}, {}})
	})
}

func TestAnUndatedImportIsNeverTheNewerFact(t *testing.T) {
	onEachDriver(t, func(w world) {
		decided := w.dated("2025-06-01", "Staging listens on port 9090")
		w.load(`{"text": "Staging listens on port 8080"}`)
		results := w.ask(loam.Query{Text: "9090"}).Results
		w.equal(len(results), 2)
		w.equal([][]string{results[0].Newer, results[1].Newer, results[1].Conflicts}, [][]string{{}, {}, {decided}})
		decidedFirst := []string{"Staging listens on port 9090", "Staging listens on port 8080"}
		w.equal(w.texts(loam.Query{Text: "8080"}), decidedFirst)
		w.equal(w.texts(loam.Query{}), decidedFirst)
		w.equal(w.waiting(), []string{"conflict: Staging listens on port 8080 | Staging listens on port 9090"})
	})
}

func TestTheNewerFactMustPassTheFilters(t *testing.T) {
	onEachDriver(t, func(w world) {
		w.store(loam.Draft{Text: onCircle, At: date("2026-01-05"), Tags: []string{"ci"}})
		newer := w.dated("2026-02-05", onActions)
		tagged := w.ask(loam.Query{Text: "CircleCI", Filter: loam.Filter{Tags: []string{"ci"}}}).Results
		w.equal([]any{len(tagged), tagged[0].Newer}, []any{1, []string{newer}})
		then := w.ask(loam.Query{Text: "build pipeline", Filter: loam.Filter{AsOf: date("2026-01-20")}}).Results
		w.equal([]any{len(then), then[0].Text, then[0].Newer}, []any{1, onCircle, []string{}})
	})
}

func TestABudgetKeepsOrDropsAPairTogether(t *testing.T) {
	w := onSQLite(t, loam.Options{})
	w.update()
	sizes := map[int]bool{}
	for budget := 1; budget < 120; budget++ {
		sizes[len(w.texts(loam.Query{Text: "CircleCI", Budget: budget}))] = true
	}
	w.equal(sizes, map[int]bool{0: true, 2: true})
}

func TestThreeValuesComeLatestFirst(t *testing.T) {
	onEachDriver(t, func(w world) {
		w.dated("2026-01-01", "Tokens expire after 15 minutes")
		w.dated("2026-01-15", "Tokens expire after 30 minutes")
		w.dated("2026-02-01", "Tokens expire after 60 minutes")
		w.equal(w.recall("15"), []string{"Tokens expire after 60 minutes", "Tokens expire after 30 minutes", "Tokens expire after 15 minutes"})
	})
}

func TestAMarkFollowsTheNewerFactsRevisions(t *testing.T) {
	onEachDriver(t, func(w world) {
		older, newer := w.update()
		newest := w.supersede(newer, loam.Revision{Text: "Everything is built by Buildkite"})
		w.equal(w.get(older).Newer, []string{newest.ID})
		w.retract(newest.ID)
		w.equal([]any{w.get(older).Newer, w.waiting()}, []any{[]string{}, []string{}})
	})
}

func TestAPrivateUpdateIsShownOnlyToItsOwner(t *testing.T) {
	onEachDriver(t, func(w world) {
		shared := w.as(bo).dated("2026-01-05", onCircle)
		w.store(loam.Draft{Text: onActions, At: date("2026-02-05"), Private: true})
		w.equal(w.recall("CircleCI"), []string{onActions, onCircle})
		w.equal(len(w.waiting()), 1)

		other := w.as(bo)
		results := other.ask(loam.Query{Text: "CircleCI"}).Results
		w.equal([]any{len(results), results[0].Newer, other.get(shared).Newer, other.waiting()}, []any{1, []string{}, []string{}, []string{}})
	})
}

func TestFactsInScopesThatAreNeverReadTogetherAreNotPaired(t *testing.T) {
	onEachDriver(t, func(w world) {
		older := w.dated("2026-01-05", onCircle)
		w.store(loam.Draft{Scope: "repo/acme/web", Text: onActions, At: date("2026-02-05")})
		w.findUpdates()
		w.equal(w.get(older).Newer, []string{})
	})
}

func TestAMarkGoesWithAnErasedFact(t *testing.T) {
	onEachSQLDriver(t, func(w world) {
		older, newer := w.update()
		marks := "SELECT value FROM loam_states WHERE kind = 'memory.marks'"
		w.equal(strings.Contains(w.sql(marks), newer), true)
		w.erase(ids(newer))
		w.equal([]any{w.get(older).Newer, w.sql(marks)}, []any{[]string{}, ""})
	})
}

func TestTheBackgroundJobMarksWithoutBeingAsked(t *testing.T) {
	onEachDriver(t, func(w world) {
		older := w.dated("2026-01-05", onCircle)
		w.dated("2026-02-05", onActions)
		for deadline := time.Now().Add(time.Minute); len(w.get(older).Newer) == 0; time.Sleep(5 * time.Millisecond) {
			if time.Now().After(deadline) {
				w.Fatal("the fact was never marked")
			}
		}
	})
}

func TestRelatedNamesWhatANewFactReplacesBeforeTheJobHasRun(t *testing.T) {
	w := onSQLite(t, loam.Options{EmbedOnDemand: true})
	older := w.dated("2026-01-05", onCircle)
	stored := w.store(loam.Draft{Text: onActions}).Memory
	related := must(w.Related(w.Context(), ana, stored))
	w.equal([]any{len(related), related[0].ID, related[0].Newer}, []any{1, older, []string{stored.ID}})
	w.equal(must(w.Upkeep(w.Context(), ana, loam.UpkeepOptions{})).Jobs[1], loam.JobStatus{Name: "updates", Done: 2})
}

func TestAForkIsNotReplacedByItsOriginalsLaterVersions(t *testing.T) {
	onEachDriver(t, func(w world) {
		original := w.dated("2026-01-05", "Staging listens on port 8080")
		must(w.Fork(w.Context(), w.who, original, loam.Revision{Text: "Staging listens on port 8443", At: date("2026-01-06")}))
		second := w.supersede(original, loam.Revision{Text: "Staging listens on port 9090", At: date("2026-02-05")})
		w.supersede(second.ID, loam.Revision{Text: "Staging listens on port 9091", At: date("2026-03-05")})
		w.equal(w.waiting(), []string(nil))
	})
}
