package web

import (
	"strings"
	"testing"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store/inmem"
)

// The errors are the engine's own, so this fails if its advice changes and the rewordings do not.
func TestTheEnginesAdviceIsRewordedButNotWhatItQuotes(t *testing.T) {
	engine := loam.New(inmem.New(), loam.Options{})
	defer engine.Close()
	ctx, ana := t.Context(), memory.Caller{Tenant: "t", User: "ana", Within: "team"}
	idOf := func(stored loam.Remembered, err error) string {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return stored.Memory.ID
	}
	errOf := func(_ any, err error) error { return err }
	says := func(err error, want string) {
		t.Helper()
		if err == nil {
			t.Fatalf("got no error, want one that ends in %q", want)
		}
		if got := inPageTerms(err.Error()); !strings.HasSuffix(got, want) {
			t.Errorf("got %q, want it to end in %q", got, want)
		}
	}
	next := loam.Revision{Text: "Orders are in SQLite", Reason: "moved"}

	wrong := loam.Draft{Text: "We deploy on Fridays"}
	if _, err := engine.Retract(ctx, ana, []string{idOf(engine.Remember(ctx, ana, wrong))}, "ops will revise it soon"); err != nil {
		t.Fatal(err)
	}
	says(errOf(engine.Remember(ctx, ana, wrong)), "(ops will revise it soon); if it is true after all, restore it on its page")

	first := idOf(engine.Remember(ctx, ana, loam.Draft{Text: "Orders are in MySQL"}))
	second := idOf(engine.Supersede(ctx, ana, first, loam.Revision{Text: "Orders are in MySQL 8", Reason: "upgraded"}))
	says(errOf(engine.Supersede(ctx, ana, first, next)), "; correct that one instead")

	planned := loam.Revision{Text: "Orders are in MySQL 9", Reason: "planned", At: time.Now().AddDate(1, 0, 0)}
	idOf(engine.Supersede(ctx, ana, second, planned))
	planned.Text, planned.At = "Orders are in MySQL 10", planned.At.AddDate(1, 0, 0)
	says(errOf(engine.Supersede(ctx, ana, second, planned)), "or correct the version that waits, which its lineage shows")

	episode := idOf(engine.Remember(ctx, ana, loam.Draft{Text: "Hello", Kind: memory.Episode}))
	says(errOf(engine.Supersede(ctx, ana, episode, next)), "; add a fact instead, or erase it")

	says(errOf(engine.Remember(ctx, ana, loam.Draft{Text: "Elsewhere", Scope: "ops"})), ": your key is confined to team")
	says(errOf(engine.Remember(ctx, memory.Caller{Tenant: "t"}, loam.Draft{Text: "Mine", Scope: "team", Private: true})), "give a scope")
}
