package loam_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
)

func link(t memory.LinkType, to string) memory.Link { return memory.Link{Type: t, To: to} }

func TestSupersedeInheritsAllButTheHits(t *testing.T) {
	onEachDriver(t, func(w world) {
		old := w.store(loam.Draft{Text: "Lives in Oslo", Key: "home", Tags: []string{"bio"}, Importance: 4, Pinned: true, Private: true, Ref: "m1"}).Memory.ID
		w.use(old)
		now := w.pass(day)
		var next memory.Memory
		w.equal(w.events(func() { next = w.supersede(old, loam.Revision{Text: "Lives in Rome", Reason: "moved"}) }), []string{"memory.revised supersede"})
		w.equal(next, memory.Memory{
			ID: next.ID, Scope: api, Kind: memory.Fact, Key: "home", Text: "Lives in Rome", Private: true, Status: memory.Active,
			Tags: []string{"bio"}, Importance: 4, Pinned: true, At: now, RecordedAt: now, Agent: "coder", User: "ana",
			Links: []memory.Link{link(memory.Supersedes, old)}, Seq: 3, Salience: 0.5,
		})
		was := w.get(old)
		w.equal([]any{was.Status, was.Until, was.RetiredAt, was.Salience}, []any{memory.Superseded, now, now, 0.0})
		w.equal(w.history(old).Audit[1:], []memory.AuditEntry{
			{ID: old, Action: memory.ActionSupersede, Actor: ana.Actor(), Time: now, Reason: "moved", Ref: next.ID, Status: memory.Superseded, Until: now},
			{ID: next.ID, Action: memory.ActionSupersede, Actor: ana.Actor(), Time: now, Reason: "moved", Status: memory.Active},
		})

		told := w.supersede(next.ID, loam.Revision{Text: "Lives in Lima", Key: new(""), Tags: new([]string), Importance: 1, Pinned: new(false)})
		w.equal([]any{told.Key, told.Tags, told.Importance, told.Pinned}, []any{"", []string{}, 1, false})
	})
}

func TestOldWordsFindTheCurrentVersion(t *testing.T) {
	onEachDriver(t, func(w world) {
		oslo := w.store(loam.Draft{Text: "Lives in Oslo", Tags: []string{"old"}}).Memory.ID
		rome := w.supersede(oslo, loam.Revision{Text: "Lives in Rome", Tags: &[]string{"new"}}).ID
		w.equal(w.recall("lives"), []string{"Lives in Rome"})
		lima := w.supersede(rome, loam.Revision{Text: "Moved to Lima"}).ID
		w.note("The Oslo office is shut")

		found := w.ask(loam.Query{Text: "Oslo"}).Results
		w.equal([]string{found[0].Text, found[0].Via, found[1].ID, found[1].Via}, []string{"The Oslo office is shut", "", lima, oslo})
		w.equal(w.texts(loam.Query{Text: "Oslo", Filter: loam.Filter{Tags: []string{"new"}}}), []string{"Moved to Lima"})
		w.equal(w.texts(loam.Query{Text: "Oslo", Filter: loam.Filter{Tags: []string{"old"}}}), []string{})

		hide := loam.Revision{Text: "Somewhere secret", Private: new(true), Reason: "personal"}
		w.refused(errOf(w.Supersede(w.Context(), bo, lima, hide)), memory.ErrForbidden, "fork it")
		hidden := w.supersede(lima, hide).ID
		w.equal(strings.Contains(fmt.Sprint(w.as(bo).history(lima)), "personal"), false)
		w.equal([][]string{w.recall("Rome"), w.as(bo).recall("Rome")}, [][]string{{"Somewhere secret"}, {}})
		w.equal(textsOf(w.as(bo).history(oslo).Memories), []string{"Lives in Oslo", "Lives in Rome", "Moved to Lima"})
		w.retract(hidden)
		w.equal(w.recall("Rome"), []string{})
	})
}

func TestForkAndMerge(t *testing.T) {
	onEachDriver(t, func(w world) {
		merge := func(rev loam.Revision, ids ...string) (memory.Memory, error) {
			rev.Text = "merged"
			made, err := w.Merge(w.Context(), ana, ids, rev)
			return made.Memory, err
		}
		base := w.store(loam.Draft{Text: "base", Key: "db", Tags: []string{"a"}, Pinned: true}).Memory.ID
		w.refused(errOf(w.Fork(w.Context(), ana, base, loam.Revision{Text: "variant", Key: new("db")})), memory.ErrConflict, "is taken by "+base)
		fork, err := w.Fork(w.Context(), ana, base, loam.Revision{Text: "variant"})
		w.ok(err)
		w.equal([]any{fork.Memory.Key, fork.Memory.Links, w.list(here)}, []any{"", []memory.Link{link(memory.DerivedFrom, base)}, []string{"variant", "base"}})
		w.refused(errOf(w.Fork(w.Context(), ana, base, loam.Revision{Text: "Variant."})), memory.ErrConflict, "must differ")

		other := w.store(loam.Draft{Text: "other", Key: "store", Tags: []string{"A", "b"}, Importance: 5}).Memory.ID
		for phrase, d := range map[string]loam.Draft{"across scopes": {Text: "x", Scope: "/"}, "across owners": {Text: "x", Private: true}} {
			w.refused(errOf(merge(loam.Revision{}, base, w.store(d).Memory.ID)), memory.ErrInvalid, phrase)
		}
		w.refused(errOf(merge(loam.Revision{}, base, base)), memory.ErrInvalid, "two or more")
		w.refused(errOf(merge(loam.Revision{}, base, other)), memory.ErrInvalid, "different keys", "say which key")
		w.refused(errOf(merge(loam.Revision{Key: new("db")}, fork.Memory.ID, other)), memory.ErrConflict, "is taken by "+base)

		m, err := merge(loam.Revision{Key: new("db")}, base, other)
		w.ok(err)
		w.equal([]any{m.Links, m.Tags, m.Importance, m.Pinned}, []any{[]memory.Link{link(memory.DerivedFrom, base), link(memory.DerivedFrom, other)}, []string{"a", "b"}, 5, true})
		w.equal([]memory.Status{w.get(base).Status, w.get(other).Status}, []memory.Status{memory.Superseded, memory.Superseded})
		w.equal(w.recall("other"), []string{"merged"})
		w.equal(textsOf(w.history(other).Memories), []string{"base", "variant", "other", "merged"})
		w.equal(w.history(fork.Memory.ID), w.history(other))
	})
}

func TestSupersedingWithWhatWasJustRememberedLeavesOneFact(t *testing.T) {
	onEachDriver(t, func(w world) {
		oslo := w.note("Lives in Oslo")
		w.note("Lives in Rome")
		w.supersede(oslo, loam.Revision{Text: "Lives in Rome."})
		w.equal(w.list(here), []string{"Lives in Rome."})
	})
}

func TestWhatCannotBeRevisedSaysWhy(t *testing.T) {
	onEachDriver(t, func(w world) {
		episode := w.store(loam.Draft{Text: "said", Kind: memory.Episode}).Memory.ID
		first, wrong := w.note("first"), w.note("wrong")
		second := w.supersede(first, loam.Revision{Text: "second"}).ID
		third := w.supersede(second, loam.Revision{Text: "third"}).ID
		w.retract(wrong)
		before := w.export(loam.Selection{})
		for _, name := range []string{"Supersede", "Fork", "Merge", "Retract", "Contest", "Resolve", "Restore"} {
			run := func(id string) error { return operations(w, id)[name].run() }
			w.refused(run(episode), memory.ErrImmutable)
			w.refused(run("000000000000"), memory.ErrNotFound)
			w.refused(run(second), memory.ErrConflict, second+" was superseded by "+third+" on 2026-03-04; revise that one instead")
			w.refused(run(first), memory.ErrConflict, "by "+second, "current version, "+third)
			if name != "Restore" {
				w.refused(run(wrong), memory.ErrConflict, "was retracted", "a mistake", "restore")
			}
		}
		w.refused(errOf(w.Retract(w.Context(), ana, []string{third, first}, "")), memory.ErrConflict)
		w.refused(errOf(w.Supersede(w.Context(), ana, third, loam.Revision{})), memory.ErrInvalid, "blank")
		w.refused(errOf(w.Resolve(w.Context(), ana, third, "")), memory.ErrConflict, "not contested")
		w.refused(errOf(w.Restore(w.Context(), ana, third, "")), memory.ErrConflict, "nothing to restore")
		w.equal(w.export(loam.Selection{}), before)
	})
}

func TestOnlyTheOwnerOfAPrivateFactWidensIt(t *testing.T) {
	onEachDriver(t, func(w world) {
		shared := w.note("shared")
		for _, scope := range []string{"/", "repo/acme/web"} {
			w.refused(errOf(w.Supersede(w.Context(), ana, shared, loam.Revision{Text: "x", Scope: scope})), memory.ErrForbidden, "widen")
			w.refused(errOf(w.Fork(w.Context(), ana, shared, loam.Revision{Text: "x", Scope: scope})), memory.ErrForbidden, "widen")
		}
		w.equal(w.supersede(shared, loam.Revision{Text: "narrower", Scope: api + "/v2"}).Scope, api+"/v2")

		private := w.store(loam.Draft{Text: "my doubts", Private: true}).Memory.ID
		w.refused(errOf(w.Supersede(w.Context(), bo, private, loam.Revision{Text: "x", Private: new(false)})), memory.ErrNotFound)
		told := w.supersede(private, loam.Revision{Text: "for everyone", Private: new(false)}).ID
		w.equal(textsOf(w.as(bo).history(told).Memories), []string{"for everyone"})
		w.equal(w.as(bo).recall("doubts"), []string{})
	})
}

func TestRetractAndRestore(t *testing.T) {
	onEachDriver(t, func(w world) {
		id := w.store(loam.Draft{Text: "Port is 80", Key: "port"}).Memory.ID
		w.retract(id)
		w.equal([]any{w.recall("port"), w.get(id).Salience, w.list(ever)}, []any{[]string{}, 0.0, []string{"Port is 80"}})
		w.refused(errOf(w.try(loam.Draft{Text: "Port is 80"})), memory.ErrConflict, id, "a mistake", "restore")
		w.equal(tally(w.load(`{"text":"Port is 80","key":"port"}`)), []int{0, 1, 0})

		taken := w.store(loam.Draft{Text: "Port is 443", Key: "port"}).Memory.ID
		w.refused(errOf(w.Restore(w.Context(), ana, id, "")), memory.ErrConflict, "taken by "+taken)
		w.refused(errOf(w.Supersede(w.Context(), ana, taken, loam.Revision{Text: "Port is 80"})), memory.ErrConflict, "restore")
		w.retract(taken)
		m, err := w.Restore(w.Context(), ana, id, "right after all")
		w.ok(err)
		w.equal([]any{m.Status, m.RetiredAt.IsZero(), w.recall("port")}, []any{memory.Active, true, []string{"Port is 80"}})
	})
}

func TestContestedFactsRankLowerAndSayWhy(t *testing.T) {
	onEachDriver(t, func(w world) {
		rival, id := w.note("port 9090"), w.note("port 8080")
		w.first("port", "port 8080")
		for _, by := range []string{rival, "9fceb02d0ae5", rival} {
			w.ok(errOf(w.Contest(w.Context(), ana, id, by, "seen")))
		}
		w.refused(errOf(w.Contest(w.Context(), ana, id, id, "")), memory.ErrInvalid)
		last := w.ask(loam.Query{Text: "port"}).Results[1]
		w.equal([]any{last.ID, last.Status, last.Links}, []any{id, memory.Contested, []memory.Link{link(memory.ContestedBy, rival)}})
		w.equal(last.Contests, []memory.Contest{{By: rival, Reason: "seen"}, {By: "9fceb02d0ae5", Reason: "seen"}})

		m, err := w.Resolve(w.Context(), ana, id, "")
		w.ok(err)
		w.equal([]any{m.Status, m.Contests}, []any{memory.Active, []memory.Contest{}})
		w.first("port", "port 8080")
	})
}

func TestOneRacingRevisionWinsAndNoReaderSeesPartOfIt(t *testing.T) {
	onEachDriver(t, func(w world) {
		id := w.note("version 0")
		for round := range 15 {
			var wg sync.WaitGroup
			var won atomic.Int64
			for i := range 4 {
				wg.Go(func() {
					_, err := w.Supersede(w.Context(), ana, id, loam.Revision{Text: fmt.Sprint("version ", round, i)})
					if err == nil {
						won.Add(1)
					} else if !errors.Is(err, memory.ErrConflict) {
						w.Error(err)
					}
				})
				wg.Go(func() {
					page, err := w.List(w.Context(), ana, loam.Listing{Filter: ever})
					current := slices.DeleteFunc(page.Memories, func(m memory.Memory) bool { return !m.Status.Current() })
					answer, recallErr := w.Recall(w.Context(), ana, loam.Query{Text: "version", Filter: here})
					if len(current) != 1 || len(answer.Results) != 1 {
						w.Errorf("%d listed and %d recalled as current: %v, %v", len(current), len(answer.Results), err, recallErr)
					}
				})
			}
			wg.Wait()
			w.equal(won.Load(), int64(1))
			id = w.ask(loam.Query{}).Results[0].ID
		}
	})
}
