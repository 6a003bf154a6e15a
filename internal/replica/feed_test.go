package replica_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/replica"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
	"github.com/loam-memory/loam/store/inmem"
	_ "github.com/loam-memory/loam/store/sqlite"
)

// A feedSource is a store whose feed is read, by one caller.
type feedSource struct {
	*testing.T
	engine *loam.Engine
	store  store.Store
	caller memory.Caller
}

var teamShard = store.Shard{Scope: "team"}

func openFeedSource(t *testing.T, path string) *feedSource {
	s, err := store.Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	return feedSourceOn(t, s)
}

func newFeedSource(t *testing.T) *feedSource {
	return openFeedSource(t, filepath.Join(t.TempDir(), "loam.db"))
}

func feedSourceOn(t *testing.T, s store.Store) *feedSource {
	engine := loam.New(s, loam.Options{})
	t.Cleanup(func() { _ = engine.Close() })
	return &feedSource{T: t, engine: engine, store: s, caller: memory.Caller{Tenant: "acme", User: "ana", Session: "s1"}}
}

func (f *feedSource) as(user string) *feedSource {
	other := *f
	other.caller.User = user
	return &other
}

func (f *feedSource) ok(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *feedSource) equal(got, want any) {
	f.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.EquateComparable(replica.Cursor{})); diff != "" {
		f.Fatalf("(-want +got):\n%s", diff)
	}
}

// call begins a call, which the caller must end.
func (f *feedSource) call() *core.Call {
	c, err := core.Of(f.engine).Begin(f.Context(), f.caller, "sync", memory.Reader)
	f.ok(err)
	return c
}

func (f *feedSource) write(draft loam.Draft) string {
	f.Helper()
	draft.Scope = "team"
	remembered, err := f.engine.Remember(f.Context(), f.caller, draft)
	f.ok(err)
	return remembered.Memory.ID
}

func (f *feedSource) remember(text string) string { return f.write(loam.Draft{Text: text}) }

func (f *feedSource) use(id string) {
	_, err := f.engine.MarkUsed(f.Context(), f.caller, id)
	f.ok(err)
}

func (f *feedSource) erase(id string) {
	_, err := f.engine.Erase(f.Context(), f.caller, loam.Erasure{IDs: []string{id}})
	f.ok(err)
}

func (f *feedSource) page(shard store.Shard, after replica.Cursor, mostBytes int) replica.Page {
	f.Helper()
	c := f.call()
	defer c.End()
	page, err := replica.Changes(c, shard, after, mostBytes)
	f.ok(err)
	return page
}

func (f *feedSource) since(after replica.Cursor) replica.Page { return f.page(teamShard, after, 1<<20) }

func (f *feedSource) ends() map[store.Shard]replica.Cursor {
	c := f.call()
	defer c.End()
	ends, err := replica.Shards(c, core.EveryShard)
	f.ok(err)
	return ends
}

func (f *feedSource) lookUp(ids ...string) []replica.Copy {
	c := f.call()
	defer c.End()
	copies, err := replica.Lookup(c, ids)
	f.ok(err)
	return copies
}

// outlineOf gives each copy's text, with a star for each use.
func outlineOf(copies []replica.Copy) (lines []string) {
	for _, one := range copies {
		if one.Erased {
			lines = append(lines, "erased "+one.ID+one.Text)
		} else {
			lines = append(lines, one.Text+strings.Repeat("*", len(one.Uses)))
		}
	}
	return lines
}

func TestFeedTellsOnlyWhatWasWrittenUsedOrErasedSince(t *testing.T) {
	f := newFeedSource(t)
	f.remember("quiet")
	used, erased, retracted := f.remember("used"), f.remember("secret"), f.remember("retracted")
	first := f.since(replica.Cursor{})
	f.equal(outlineOf(first.Copies), []string{"quiet", "used", "secret", "retracted"})

	f.use(used)
	f.use(erased)
	f.erase(erased)
	f.remember("new")
	_, err := f.engine.Retract(t.Context(), f.caller, []string{retracted}, "wrong")
	f.ok(err)

	second := f.since(first.Next)
	f.equal(outlineOf(second.Copies), []string{"erased " + erased, "new", "retracted", "used*"})
	f.equal(second.Restarted, false)
	f.equal(second.Next, f.ends()[teamShard])
	f.equal(f.since(second.Next), replica.Page{Next: second.Next})
}

func TestFeedLosesNothingThatChangesBetweenPages(t *testing.T) {
	f := newFeedSource(t)
	a, b, c := f.remember("a"), f.remember("b"), f.remember("c")
	f.remember("d")
	page := f.page(teamShard, replica.Cursor{}, 1)
	told := outlineOf(page.Copies)
	f.use(a)
	f.use(b)
	f.erase(c)
	for page.More {
		page = f.page(teamShard, page.Next, 1)
		f.equal(len(page.Copies), 1)
		told = append(told, outlineOf(page.Copies)...)
	}
	f.equal(told, []string{"a", "b*", "d", "erased " + c, "a*", "b*"})
}

func TestFeedPagesThroughOneLargeCommit(t *testing.T) {
	f := newFeedSource(t)
	var drafts []loam.Draft
	var want []string
	for i := range 1500 {
		want = append(want, fmt.Sprint("fact ", i))
		drafts = append(drafts, loam.Draft{Scope: "team", Text: want[i]})
	}
	for batch := range slices.Chunk(drafts, 750) {
		_, err := f.engine.RememberAll(t.Context(), f.caller, batch)
		f.ok(err)
	}
	for _, mostBytes := range []int{50_000, 5_000_000} {
		var told []string
		for page := (replica.Page{More: true}); page.More; {
			page = f.page(teamShard, page.Next, mostBytes)
			encoded, err := json.Marshal(page.Copies)
			f.ok(err)
			f.equal(len(encoded) < mostBytes+1000, true)
			told = append(told, outlineOf(page.Copies)...)
		}
		f.equal(told, want)
	}
}

func TestFeedRestartsOnARestoredBackup(t *testing.T) {
	for name, change := range map[string]func(f *feedSource, id string){
		"a write": func(f *feedSource, _ string) { f.remember("later") },
		"a use":   func(f *feedSource, id string) { f.use(id) },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFeedSource(t)
			id := f.remember("kept")
			backup := filepath.Join(t.TempDir(), "backup.db")
			f.ok(f.engine.Backup(t.Context(), backup))
			change(f, id)

			restored := openFeedSource(t, backup)
			change(restored.as("ben"), id) // so that it is as far on as the lost store was
			page := restored.since(f.ends()[teamShard])
			f.equal(page.Restarted, true)
			f.equal(page.Copies[0].ID, id)
		})
	}
}

func TestLookupTellsOfAnErasureThatEmptiedItsShard(t *testing.T) {
	f := newFeedSource(t)
	id := f.remember("only")
	before := f.ends()[teamShard]
	f.erase(id)
	f.equal(len(f.ends()), 0)
	f.equal(f.since(before), replica.Page{Restarted: true})
	f.equal(outlineOf(f.as("ben").lookUp(id, id, memory.NewID(), "", "not\x00an id")), []string{"erased " + id})
}

func TestFeedDoesNotTellARemovalWithNoTombstoneAsAnErasure(t *testing.T) {
	f := newFeedSource(t)
	f.remember("sound")
	id := f.remember("set aside by a repair")
	before := f.ends()[teamShard]
	batch := store.Batch{Forget: true}
	f.ok(f.store.View(t.Context(), "acme", func(snap store.Snapshot) error {
		heads, headsErr := snap.Heads(nil, nil)
		records, recordsErr := snap.ByID(id)
		batch.Seen = map[store.Shard]store.Position{teamShard: heads[0].Position}
		batch.Erase = records
		return errors.Join(headsErr, recordsErr)
	}))
	f.ok(f.store.Commit(t.Context(), "acme", &batch))
	f.equal(f.since(before), replica.Page{Next: f.ends()[teamShard]})
}

func TestFeedKeepsToWhatTheCallerMayKnow(t *testing.T) {
	ana := newFeedSource(t)
	ben := ana.as("ben")
	shared := ana.remember("shared")
	working := ana.write(loam.Draft{Text: "scratch", Kind: memory.Working})
	private := ana.write(loam.Draft{Text: "mine", Private: true})
	_, err := ana.engine.Contest(t.Context(), ana.caller, shared, private, "")
	ana.ok(err)

	anas := store.Shard{Scope: "team", Owner: memory.Owner{User: "ana"}}
	session := store.Shard{Scope: "team", Owner: memory.Owner{User: "ana", Session: "s1"}}
	ana.equal(len(ana.ends()), 2)
	ana.equal(len(ben.ends()), 1)
	ana.equal(ana.page(session, replica.Cursor{}, 1<<20), replica.Page{})
	ana.equal(outlineOf(ana.lookUp(private, working)), []string{"mine"})
	ana.equal(outlineOf(ben.lookUp(private, working)), []string{})

	namesPrivate := func(copies []replica.Copy) bool { return strings.Contains(fmt.Sprint(copies), private) }
	ana.equal(namesPrivate(ana.since(replica.Cursor{}).Copies), true)
	ana.equal(namesPrivate(ben.since(replica.Cursor{}).Copies), false)
	ana.equal(namesPrivate(ben.lookUp(shared)), false)

	c := ben.call()
	defer c.End()
	_, err = replica.Changes(c, anas, replica.Cursor{}, 1<<20)
	ana.equal(errors.Is(err, memory.ErrForbidden), true)
}

// A plainStore has none of the optional interfaces.
type plainStore struct{ store.Store }

func (s plainStore) View(ctx context.Context, tenant string, read func(store.Snapshot) error) error {
	return s.Store.View(ctx, tenant, func(snap store.Snapshot) error { return read(struct{ store.Snapshot }{snap}) })
}

func TestFeedOfADriverWithNoJournalSaysSo(t *testing.T) {
	f := feedSourceOn(t, plainStore{inmem.New()})
	c := f.call()
	defer c.End()
	_, shardsErr := replica.Shards(c, core.EveryShard)
	_, changesErr := replica.Changes(c, teamShard, replica.Cursor{}, 1)
	for _, err := range []error{shardsErr, changesErr} {
		f.equal(strings.Contains(fmt.Sprint(err), "does not implement store.Journal"), true)
	}
}

func TestCursorSurvivesJSONAndRefusesOtherText(t *testing.T) {
	f := newFeedSource(t)
	f.use(f.remember("a"))
	f.remember("b")
	for _, cursor := range []replica.Cursor{{}, f.page(teamShard, replica.Cursor{}, 1).Next, f.ends()[teamShard]} {
		encoded, err := json.Marshal(cursor)
		f.ok(err)
		var decoded replica.Cursor
		f.ok(json.Unmarshal(encoded, &decoded))
		f.equal(decoded, cursor)
	}
	// These are not base64, too short, too long, past their own end, and before the start.
	for _, text := range []string{"?", "AAAA", "AAAAAAAAAAAA", "AgIEAAAA", "AgIBAAAA"} {
		var cursor replica.Cursor
		f.equal(errors.Is(cursor.UnmarshalText([]byte(text)), memory.ErrInvalid), true)
	}
}
