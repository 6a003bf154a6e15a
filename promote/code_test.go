package promote_test

import (
	"testing"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/coding/anchor"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/promotion/forge/forgetest"
)

func TestAFactThatIsStaleInAMirrorIsNotProposed(t *testing.T) {
	w := newWorld(t, forgetest.GitHub(t))
	core.Of(w.engine).CheckCode = anchor.CheckAt
	w.commit("main", "tax.py", "VAT_RATE = 20\nROUND_MODE = 1\n")
	checkout := anchor.Open(w.dir, "", func() string { return api })
	anchored := func(text string) string {
		return w.fact(loam.Draft{Text: text, Anchors: checkout.Anchor(t.Context(), text)}, 5, 3)
	}
	holds := anchored("Finance owns VAT_RATE")
	stale := anchored("Never change ROUND_MODE during an audit")
	w.commit("main", "tax.py", "VAT_RATE = 20\n")
	r := w.lint()
	w.equal([][]string{ids(r.Proposed), ids(r.Skipped)}, [][]string{{holds}, {stale}})
	w.equal(r.Skipped[0].Reason, "stale on main: ROUND_MODE (gone)")
}
