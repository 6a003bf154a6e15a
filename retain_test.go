package loam_test

import (
	"fmt"
	"testing"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

func erasing(r policy.Rule) policy.Rule {
	r.Erase = true
	return r
}

func TestRetainNamesTheRuleAndSparesThePinned(t *testing.T) {
	onEachDriver(t, func(w world) {
		id := func(d loam.Draft) string { return w.store(d).Memory.ID }
		old, idle, busy := w.note("old"), w.note("idle"), w.note("busy")
		id(loam.Draft{Text: "summary", Kind: memory.Summary})
		id(loam.Draft{Text: "pinned", Pinned: true, Tags: []string{"scratch"}})
		scratch, expired := id(loam.Draft{Text: "scratch", Tags: []string{"Scratch"}}), id(loam.Draft{Text: "expired", ExpiresAt: w.Now().Add(day)})
		others := w.as(bo).store(loam.Draft{Text: "bo's", Private: true}).Memory.ID
		w.as(memory.Caller{Tenant: "rival"}).note("the rival's")
		w.use(idle, busy)
		w.pass(30 * day)
		w.set(busy, loam.Changes{AddTags: []string{"legal"}})
		w.note("new")

		cut := date("2026-04-01")
		rules := []policy.Rule{
			policy.KeepSummaries(), policy.KeepLabel("legal"), erasing(policy.DropLabel("scratch")), policy.DropAccessedBefore(cut), policy.DropWrittenBefore(cut),
		}
		want := loam.Retained{
			Archived: []loam.Dropped{
				{ID: old, Scope: api, Rule: "drop written before 2026-04-01T00:00:00Z"}, {ID: idle, Scope: api, Rule: "drop accessed before 2026-04-01T00:00:00Z"},
				{ID: others, Scope: api, Rule: "drop written before 2026-04-01T00:00:00Z"},
			},
			Erased: []loam.Dropped{{ID: scratch, Scope: api, Rule: "drop label scratch"}, {ID: expired, Scope: api, Rule: "expired"}},
			Kept:   map[string]int{"keep summaries": 1, "keep label legal": 1, "pinned": 1, "default": 1},
		}
		before := w.export(loam.Selection{})
		preview, err := w.Retain(w.Context(), ana, loam.RetainOptions{Policy: policy.Retention{Rules: rules}, DryRun: true})
		w.ok(err)
		w.equal([]any{preview, w.export(loam.Selection{})}, []any{want, before})

		w.equal(w.retain(rules...), want)
		w.equal(w.list(here), []string{"new", "pinned", "summary", "busy"})
		w.equal(w.list(ever), []string{"new", "pinned", "summary", "busy", "idle", "old"})
		w.equal([]string{w.history(old).Audit[1].Reason, w.history(expired).Audit[0].Reason}, []string{want.Archived[0].Rule, "expired"})
		w.equal(w.retain(rules...), loam.Retained{Kept: want.Kept})
		w.equal(w.as(memory.Caller{Tenant: "rival"}).list(here), []string{"the rival's"})

		w.ok(errOf(w.Restore(w.Context(), ana, old, "")))
		w.equal(w.retain(rules...).Archived, []loam.Dropped{})
	})
}

func TestUpkeepKeepsARetractedFactAndItsHistory(t *testing.T) {
	onEachDriver(t, func(w world) {
		id := w.supersede(w.note("first"), loam.Revision{Text: "second"}).ID
		w.retract(id)
		before := w.history(id)
		for range 31 {
			w.retain(policy.DropWrittenBefore(w.pass(day)))
		}
		w.equal(w.history(id), before)
	})
}

func TestErasingOldEpisodesByRuleKeepsTheirSummary(t *testing.T) {
	onEachDriver(t, func(w world) {
		w.load(`{"id":"episode00001","kind":"episode","text":"said"}`, `{"kind":"summary","text":"gist","links":[{"type":"derived_from","to":"episode00001"}]}`)
		w.retain(policy.KeepSummaries(), erasing(policy.DropWrittenBefore(w.pass(day))))
		w.equal(w.list(ever), []string{"gist"})
	})
}

func TestRetainWorksInBatches(t *testing.T) {
	onEachDriver(t, func(w world) {
		var lines []string
		for i := range 1100 {
			lines = append(lines, fmt.Sprintf(`{"text":"note %d"}`, i))
		}
		w.load(lines...)
		w.equal(len(w.events(func() { w.equal(len(w.retain(policy.DropOutsideScope("other", policy.Exact)).Archived), 1100) })), 3)
		w.equal(tally(w.load(lines...)), []int{0, 1100, 0})
		w.equal(w.list(here), []string{})
	})
}

func TestArchivedMemoriesAreHintedAtAndRestoredByUse(t *testing.T) {
	onEachDriver(t, func(w world) {
		plain, keyed := w.note("fax number"), w.store(loam.Draft{Text: "fax machine", Key: "k"}).Memory.ID
		above := w.store(loam.Draft{Text: "fax policy", Scope: "/"}).Memory.ID
		episode := w.store(loam.Draft{Text: "fax sent", Kind: memory.Episode}).Memory.ID
		w.retain(policy.DropWrittenBefore(w.pass(day)))
		w.store(loam.Draft{Text: "email", Key: "k"})

		w.equal(w.ask(loam.Query{Text: "fax"}), loam.Recalled{Archived: 4})
		w.equal(w.ask(loam.Query{Text: "email"}).Archived, 0)
		for _, f := range []loam.Filter{{All: true}, {AsOf: w.Now().Add(-day)}} {
			w.equal(len(w.texts(loam.Query{Text: "fax", Filter: f})), 4)
		}

		w.who.Within = api
		var statuses []memory.Status
		for _, m := range w.use(plain, keyed, above, episode) {
			statuses = append(statuses, m.Status)
		}
		w.equal(statuses, []memory.Status{memory.Active, memory.Archived, memory.Archived, memory.Active})
		w.equal([]any{w.get(keyed).Hits, len(w.recall("fax"))}, []any{1, 2})
	})
}
