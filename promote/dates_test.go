package promote_test

import (
	"strings"
	"testing"
	"time"

	"github.com/loam-memory/loam"
)

func TestOnlyWhatIsWithinItsDatesIsProposed(t *testing.T) {
	w, ctx := newWorld(t, nil), t.Context()
	const day = 24 * time.Hour
	begins := w.now.Add(200 * day)
	present := w.fact(loam.Draft{Key: "price", Text: "Prices are whole cents"}, 5, 3)
	waiting := w.fact(loam.Draft{Key: "price", Text: "Money is kept as decimals", At: begins}, 5, 3)
	w.fact(loam.Draft{Text: "The office moves to Lyon", Importance: 1, At: begins}, 0, 0)
	ended := `{"text":"Code freeze is on","at":"2020-12-01","until":"2020-12-20","importance":5,"uses":[` +
		`{"actor":{"agent":"a"}},{"actor":{"agent":"b"}},{"actor":{"agent":"c"}},{"actor":{"agent":"d"}},{"actor":{"agent":"e"}}]}`
	w.equal(must(w.engine.Import(ctx, admin, strings.NewReader(ended), loam.ImportOptions{Scope: api})).Created, 1)

	r := w.lint()
	w.equal([]any{ids(r.Proposed), ids(r.Skipped)}, []any{[]string{present}, []string{waiting}})
	w.equal(r.Skipped[0].Reason, "not true until "+begins.UTC().Format(time.DateOnly))
	w.merge()
	w.equal(len(w.lint().Proposals), 0)

	// On its day the docs are corrected, and the fact that nobody could use yet is not archived.
	*w.now = begins
	w.equal(len(w.lint().Archived), 0)
	w.equal(w.show(branch, "docs/learnings.md"), "# Learnings\n\n"+line("Money is kept as decimals", waiting))
}
