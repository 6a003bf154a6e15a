package loam_test

import (
	"context"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
	"github.com/loam-memory/loam/store/sqlite"
)

var root = memory.Caller{Tenant: "acme", User: "root"}

func ids(ids ...string) loam.Erasure { return loam.Erasure{IDs: ids} }

// inFiles reports whether a word is in the store's files or under a cache folder.
func (w world) inFiles(word, cacheDir string) bool {
	for _, file := range append(cacheFiles(w, cacheDir), w.url, w.url+"-wal") {
		if data, _ := os.ReadFile(file); strings.Contains(string(data), word) {
			return true
		}
	}
	return false
}

func TestEraseByIDTakesEarlierVersionsAndLeavesNoQuotation(t *testing.T) {
	onEachDriver(t, func(w world) {
		base := w.note("the base")
		first, err := w.Fork(w.Context(), ana, base, loam.Revision{Text: "hush one", Reason: "hush: why it forked"})
		w.ok(err)
		merged, err := w.Merge(w.Context(), ana, []string{first.Memory.ID, w.note("hush number two"), w.note("Thanks")}, loam.Revision{Text: "hush three"})
		w.ok(err)
		id := merged.Memory.ID
		w.ok(errOf(w.Contest(w.Context(), ana, base, id, "hush: why it is contested")))
		w.as(bo).set(base, loam.Changes{Pinned: new(true), Reason: "since Hush  number Two, it matters"})
		w.as(bo).set(base, loam.Changes{Importance: new(4), Reason: "a mere thanks"})
		w.set(base, loam.Changes{Importance: new(5), Reason: "an innocent reason"})
		w.supersede(id, loam.Revision{Text: "the later version", Reason: "no longer hush"})

		before := w.export(loam.Selection{})
		preview := w.erase(loam.Erasure{IDs: []string{id}, DryRun: true})
		w.equal([]any{preview.Erased, len(preview.Memories), w.export(loam.Selection{})}, []any{4, 4, before})

		w.equal(w.events(func() { w.equal(w.erase(ids(id)), loam.Erased{Erased: 4, Unlinked: 2}) }), []string{memory.EventErased})
		after := w.export(loam.Selection{})
		w.equal([]bool{strings.Contains(strings.ToLower(after), "hush"), strings.Contains(after, "innocent"), strings.Contains(after, "mere thanks")}, []bool{false, true, true})
		w.equal(w.list(ever), []string{"the later version", "the base"})
		w.refused(errOf(w.Get(w.Context(), ana, id)), memory.ErrNotFound)
		w.equal(w.history(id), loam.History{Audit: []memory.AuditEntry{{ID: id, Action: memory.ActionErase, Actor: ana.Actor(), Time: w.Now()}}})
		w.refused(errOf(w.History(w.Context(), memory.Caller{Tenant: "acme", User: "bo", Role: memory.Writer}, id)), memory.ErrNotFound)
		w.equal(w.erase(ids(id)), loam.Erased{})
	})
}

func TestALineageSurvivesTheLossOfItsMiddle(t *testing.T) {
	onEachDriver(t, func(w world) {
		first := w.note("first")
		brief := w.supersede(first, loam.Revision{Text: "brief", ExpiresAt: w.Now().Add(day)}).ID
		briefer := w.supersede(brief, loam.Revision{Text: "briefer", ExpiresAt: w.Now().Add(day)}).ID
		last := w.supersede(briefer, loam.Revision{Text: "last"}).ID
		w.pass(day)
		w.equal(len(w.retain().Erased), 2)
		w.equal([][]string{textsOf(w.history(first).Memories), w.recall("first")}, [][]string{{"first", "last"}, {"last"}})
		w.equal(w.erase(ids(last)).Erased, 2)
	})
}

func TestEraseTakesNoMoreThanWasApproved(t *testing.T) {
	w := newWorld(t, "inmem:", loam.Options{})
	er := loam.Erasure{Selection: loam.Selection{Scope: api}, Approved: []string{w.note("seen")}}
	unseen := w.note("written since")
	w.refused(errOf(w.Erase(w.Context(), ana, er)), memory.ErrConflict, unseen)
	er.Approved = append(er.Approved, unseen)
	w.equal(w.erase(er).Erased, 2)
}

func TestSummariesGoWithWhatTheyWereMadeFrom(t *testing.T) {
	onEachDriver(t, func(w world) {
		w.load(
			`{"kind":"summary","session":"s","text":"from before"}`,
			`{"id":"episode00001","kind":"episode","session":"s","text":"said"}`,
			`{"id":"episode00002","kind":"episode","session":"s","text":"also said"}`,
			`{"id":"summary00001","kind":"summary","scope":"/","text":"of it","links":[{"type":"derived_from","to":"episode00001"}]}`,
			`{"kind":"summary","text":"of that summary","links":[{"type":"supersedes","to":"summary00001"}]}`,
			`{"kind":"summary","session":"s","text":"of the session"}`,
			`{"kind":"summary","session":"s","text":"of the other","links":[{"type":"derived_from","to":"episode00002"}]}`,
		)
		w.equal(w.erase(ids("episode00001")).Erased, 4)
		w.equal(w.list(ever), []string{"of the other", "also said", "from before"})
	})
}

func TestErasingAUserTouchesWhatTheirExportHolds(t *testing.T) {
	zelda := memory.Caller{Tenant: "acme", User: "zelda", Agent: "coder", Session: "s"}
	cached := loam.Options{CacheDir: t.TempDir()}
	w := onSQLite(t, cached).as(root)
	w.as(bo).load(babble(1, 1500)...)
	untouched := w.export(loam.Selection{})

	z := w.as(zelda)
	z.erase(ids(z.note("erased before")))
	secret := z.store(loam.Draft{Text: "her secret", Private: true, Scope: "/"}).Memory.ID
	z.store(loam.Draft{Text: "her scratch", Kind: memory.Working})
	z.note("her shared fact")
	used, edited := w.as(bo).note("bo's, which she used"), w.as(bo).note("bo's, which she edited")
	z.use(used)
	z.set(edited, loam.Changes{Pinned: new(true)})
	w.as(bo).chat("c", w.Now(), "Zelda: what she said")
	w.load(`{"kind":"summary","text":"made from her secret","links":[{"type":"derived_from","to":"`+secret+`"}]}`,
		`{"state":{"kind":"cursor","key":"hers","owner":{"user":"zelda"},"value":1}}`, `{"state":{"kind":"cursor","key":"bos","owner":{"user":"bo"},"value":1}}`)
	w.answers()

	hers := loam.Erasure{Selection: loam.Selection{User: "zelda"}}
	before, exported := w.export(loam.Selection{}), w.export(hers.Selection)
	done := w.erase(hers)
	w.equal([]any{done.Erased, done.Blanked, textsOf(done.Shared)}, []any{3, 4, []string{"her shared fact"}})

	after := w.export(loam.Selection{})
	var touched strings.Builder
	for line := range strings.Lines(before) {
		if !strings.Contains(after, line) && !strings.Contains(line, "memory.erased") {
			touched.WriteString(line)
		}
	}
	w.equal([]any{exported, strings.Count(exported, "\n")}, []any{touched.String(), 8})
	for line := range strings.Lines(untouched) {
		w.equal(strings.Contains(after, line), true)
	}
	w.equal([]any{w.get(used).Hits, strings.Contains(after, `"bos"`), w.recall("shared fact")}, []any{1, true, []string{"her shared fact"}})
	w.ok(w.Close())
	w.equal([]bool{w.inFiles("zelda", cached.CacheDir), w.inFiles("Zelda", cached.CacheDir), w.inFiles("secret", cached.CacheDir)}, []bool{false, false, false})
}

func TestEraseBySelection(t *testing.T) {
	onEachDriver(t, func(w world) {
		for _, scope := range []string{"/", "a", "a/b", "ab"} {
			w.store(loam.Draft{Text: scope, Scope: scope})
			w.as(bo).store(loam.Draft{Text: "bo's " + scope, Scope: scope, Private: true})
		}
		w.as(bo).note("bo's shared")
		w.as(memory.Caller{Tenant: "rival"}).store(loam.Draft{Text: "theirs", Scope: "a"})
		w.equal(w.erase(loam.Erasure{Selection: loam.Selection{Scope: "a", Subtree: true}, DryRun: true}).Erased, 4)
		w.equal(w.erase(loam.Erasure{Selection: loam.Selection{Scope: "a"}}).Erased, 2)
		w.equal(w.erase(loam.Erasure{Selection: loam.Selection{User: "bo"}, Shared: true}), loam.Erased{Erased: 4})
		w.equal(w.as(bo).list(ever), []string{"ab", "a/b", "/"})
		w.equal(w.as(memory.Caller{Tenant: "rival"}).list(ever), []string{"theirs"})

		for _, er := range []loam.Erasure{{}, {Selection: loam.Selection{User: " "}}, {Selection: loam.Selection{Subtree: true}}, {Selection: loam.Selection{User: "ana", Scope: " "}}} {
			w.refused(errOf(w.Erase(w.Context(), ana, er)), memory.ErrInvalid)
		}
	})
}

func TestAWriterErasesOnlyItsOwnPrivateMemories(t *testing.T) {
	onEachDriver(t, func(w world) {
		shared := w.as(bo).note("the team's fact")
		w.as(bo).set(shared, loam.Changes{Pinned: new(true), Reason: "a copied text"})
		w.who.Role = memory.Writer
		for _, er := range []loam.Erasure{
			ids(shared), {Selection: loam.Selection{User: "bo"}}, {Selection: loam.Selection{Scope: api}}, {Selection: loam.Selection{User: "ana"}, Shared: true},
		} {
			w.refused(errOf(w.Erase(w.Context(), w.who, er)), memory.ErrForbidden)
		}
		w.equal(w.erase(ids(w.supersede(w.note("mine, shared"), loam.Revision{Text: "mine alone", Private: new(true)}).ID)).Erased, 1)
		w.store(loam.Draft{Text: "a copied text", Private: true})
		done := w.erase(loam.Erasure{Selection: loam.Selection{User: "ana"}})
		w.equal([]any{done.Erased, done.Blanked, textsOf(done.Shared)}, []any{1, 0, []string{"mine, shared"}})
		w.equal(w.history(shared).Audit[1].Reason, "a copied text")
	})
}

func TestAConfinedAdminsErasureTellsAndTakesNothingBeyondIt(t *testing.T) {
	onEachDriver(t, func(w world) {
		hidden := w.as(bo).store(loam.Draft{Scope: "hr", Text: "plans", Private: true}).Memory.ID
		w.as(bo).set(hidden, loam.Changes{Pinned: new(true), Reason: "we buy Initech in March"})
		guess := w.note("buy Initech in March")
		w.load(`{"kind":"summary","scope":"hr","text":"hush","links":[{"type":"derived_from","to":"` + guess + `"}]}`)
		w.as(root).export(loam.Selection{})
		w.as(root).note("root's own")

		w.who.Within = api
		preview := w.erase(loam.Erasure{IDs: []string{guess}, DryRun: true})
		w.equal([]any{textsOf(preview.Memories), preview.Memories[1].Scope, preview.Unlinked}, []any{[]string{"buy Initech in March", ""}, "", 0})
		w.erase(ids(guess))
		w.erase(loam.Erasure{Selection: loam.Selection{User: "root"}})
		w.equal(len(w.load(`{"id":"000000000000","text":"x"}`).Rejected), 1)

		w.equal(w.as(bo).history(hidden).Audit[1].Reason, "we buy Initech in March")
		entries, err := w.Audit(w.Context(), root)
		w.ok(err)
		var deeds []string
		for _, e := range entries {
			if e.ID == "" {
				deeds = append(deeds, string(e.Action)+" by "+e.Actor.User)
			}
		}
		w.equal(slices.Sorted(slices.Values(deeds)), []string{"erase by ana", "export by root"})
	})
}

func TestAnEngineNeverSavesAnIndexFromBeforeAnErasure(t *testing.T) {
	cached := loam.Options{CacheDir: t.TempDir()}
	w := onSQLite(t, cached)
	w.load(babble(1, 1500)...)
	stale := w.another(cached)
	id := w.note(strings.Repeat("zanzibar ", 32_000)) // enough to be saved at Close, and not before
	stale.first("zanzibar", w.get(id).Text)
	w.erase(ids(id))
	w.ok(stale.Close())
	w.ok(w.Close())
	w.equal(w.inFiles("zanzibar", cached.CacheDir), false)
}

func TestEveryMachinePurgesItsCaches(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		own, running, stopped := loam.Options{CacheDir: t.TempDir()}, loam.Options{CacheDir: t.TempDir()}, loam.Options{CacheDir: t.TempDir()}
		w := onSQLite(t, own)
		w.load(babble(1, 800)...)
		id := w.note("zanzibar")
		w.answers()
		w.another(running).answers()
		other := w.another(stopped)
		other.answers()
		w.ok(other.Close())
		synctest.Wait()
		found := func() (in []bool) {
			for _, machine := range []loam.Options{own, running, stopped} {
				in = append(in, w.inFiles("zanzibar", machine.CacheDir))
			}
			return in
		}

		w.erase(ids(id))
		w.equal(found(), []bool{false, true, true})
		time.Sleep(time.Minute)
		w.equal(found(), []bool{false, false, true})
		w.ok(w.another(stopped).Close())
		w.equal(found(), []bool{false, false, false})
	})
}

func TestEraseFailsAloudWhileAReaderHoldsTheOldPages(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := onSQLite(t, loam.Options{})
		id := w.note("zanzibar")
		reader, err := sqlite.Open(w.Context(), w.url)
		w.ok(err)
		defer reader.Close()
		w.ok(reader.View(w.Context(), "acme", func(snap store.Snapshot) error {
			w.ok(errOf(snap.ByID(id)))
			impatient, cancel := context.WithTimeout(w.Context(), 100*time.Millisecond)
			defer cancel()
			w.refused(errOf(w.Erase(impatient, ana, ids(id))), memory.ErrUnavailable, "could not be scrubbed", "repair the store")
			return nil
		}))
		w.equal(w.recall("zanzibar"), []string{})
		checkup, err := w.Check(w.Context(), ana)
		w.ok(err)
		w.equal([]any{checkup.Problems[0].Check, w.inFiles("zanzibar", t.TempDir())}, []any{"erasure", true})

		w.ok(w.Repair(w.Context(), ana))
		w.equal(w.inFiles("zanzibar", t.TempDir()), false)
	})
}
