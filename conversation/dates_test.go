package conversation_test

import (
	"strings"
	"testing"
	"time"

	"github.com/loam-memory/loam"
)

func TestRecalledFactsShowTheirDatesInTheCallersZone(t *testing.T) {
	w := newWorld(t, "inmem:")
	w.who.Zone = time.FixedZone("Los Angeles", -8*60*60)
	row := `{"text":"Code freeze is on","at":"2020-12-02T02:00:00Z","until":"2020-12-20"}`
	w.ok(errOf(w.engine.Import(w.ctx(), w.who, strings.NewReader(row), loam.ImportOptions{Scope: "/"})))
	got := w.context("is there a code freeze?").Messages[0].Content
	if !strings.Contains(got, "\n- 2020-12-01 ") || !strings.HasSuffix(got, " (ended 2020-12-20): Code freeze is on") {
		t.Errorf("the context is %q", got)
	}
}
