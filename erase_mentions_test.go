package loam_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/internal/testkit/pgtest"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
	"github.com/loam-memory/loam/store/inmem"
)

// A scanningStore has none of the optional interfaces, so its erasures read the whole tenant.
type scanningStore struct{ store.Store }

func (s scanningStore) View(ctx context.Context, tenant string, read func(store.Snapshot) error) error {
	return s.Store.View(ctx, tenant, func(snap store.Snapshot) error { return read(struct{ store.Snapshot }{snap}) })
}

// A tangle makes up memories that link to, quote and name each other at random.
type tangle struct {
	*rand.Rand
	now     time.Time
	records []*store.Record
}

var (
	tangleUsers  = []string{"ana", "bo", "cy", "dee", "eli", "flo", "gus", "hal"}
	tangleScopes = []string{"a", "a/b", "a/c", "d", "d/e", "f"}
)

func pick[T any](g *tangle, from ...T) T { return from[g.IntN(len(from))] }

func (g *tangle) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *tangle) name() string {
	if g.oneIn(8) {
		return core.Unverified(pick(g, tangleUsers...))
	}
	return pick(g, tangleUsers...)
}

func (g *tangle) words(n int) string {
	words := make([]string, n)
	for i := range words {
		words[i] = fmt.Sprint(pick(g, "k", "Café", "plum", "Über"), g.IntN(30))
	}
	return strings.Join(words, " ")
}

func (g *tangle) reason() string {
	if g.oneIn(2) {
		return g.words(2)
	}
	return g.words(g.IntN(3)) + "  " + strings.ToUpper(pick(g, g.records...).Text) + g.words(g.IntN(2))
}

func (g *tangle) addRecord() {
	r := &store.Record{Memory: memory.Memory{
		ID: fmt.Sprintf("m%011d", len(g.records)), Scope: pick(g, tangleScopes...), Text: g.words(1 + g.IntN(6)),
		Kind:   pick(g, memory.Fact, memory.Fact, memory.Episode, memory.Episode, memory.Summary),
		Status: pick(g, memory.Active, memory.Superseded), User: pick(g, tangleUsers...), Private: g.oneIn(2),
		Session: pick(g, "", "s", "t"), Importance: 3, At: g.now, RecordedAt: g.now,
	}}
	if g.oneIn(10) {
		r.Speaker = strings.ToUpper(pick(g, tangleUsers...))
	}
	if g.oneIn(3) {
		r.Tags = []string{core.LearnedTag}
	}
	if g.oneIn(20) {
		r.ExpiresAt = g.now.Add(-time.Hour)
	}
	r.Audit = []memory.AuditEntry{{Action: memory.ActionRemember, Actor: memory.Actor{User: r.User}, Time: g.now}}
	for len(g.records) > 0 && g.oneIn(3) {
		r.Links = append(r.Links, memory.Link{Type: pick(g, memory.Supersedes, memory.DerivedFrom), To: pick(g, g.records...).ID})
	}
	for len(g.records) > 0 && g.oneIn(3) {
		r.Audit = append(r.Audit, memory.AuditEntry{
			Action: pick(g, memory.ActionSupersede, memory.ActionContest, memory.ActionSet), Actor: memory.Actor{User: g.name()},
			Time: g.now, Reason: g.reason(), Ref: pick(g, "", g.reason(), pick(g, g.records...).ID),
		})
	}
	g.records = append(g.records, r)
}

// batch returns the same store's worth of records, uses and state records for the same seed.
func (g *tangle) batch() *store.Batch {
	for range 300 {
		g.addRecord()
	}
	b := &store.Batch{Put: g.records}
	hasCursor := map[store.Shard]bool{}
	for _, r := range g.records {
		if g.oneIn(8) {
			b.Uses = append(b.Uses, store.Use{ID: r.ID, Use: memory.Use{Actor: memory.Actor{User: g.name()}, Time: g.now}})
		}
		if g.oneIn(4) {
			value, _ := json.Marshal(core.Marks{Marks: []core.Mark{{Other: pick(g, g.records...).ID, Kind: core.MarkPossible}}})
			b.States = append(b.States, store.State{Kind: state.Marks.Name(), Key: r.ID, Owner: r.Owner(), Value: value})
		}
		if !hasCursor[r.Shard()] {
			hasCursor[r.Shard()] = true
			b.States = append(b.States, store.State{Kind: state.MarkCursor.Name(), Key: core.ShardKey(r.Shard()), Value: []byte("{}")})
		}
	}
	return b
}

func (g *tangle) erasure() (memory.Caller, loam.Erasure) {
	r := pick(g, g.records...)
	caller := memory.Caller{Tenant: "acme", User: r.User, Role: pick(g, memory.Admin, memory.Admin, memory.Writer)}
	if g.oneIn(5) {
		caller.Within = r.Scope[:1]
	}
	switch g.IntN(16) {
	case 0:
		return caller, loam.Erasure{Selection: loam.Selection{Scope: r.Scope, Subtree: g.oneIn(2)}}
	case 1, 2, 3:
		return caller, loam.Erasure{Selection: loam.Selection{User: r.User, Scope: pick(g, "", "", r.Scope)}, Shared: g.oneIn(3)}
	}
	return caller, ids(r.ID)
}

// contents lists what a store holds. It fails the test if a mark or a cursor has outlived what it is about.
func contents(w world, s store.Store) (lines []string) {
	w.ok(s.View(w.Context(), "acme", func(snap store.Snapshot) error {
		exists := map[string]bool{}
		w.ok(core.Scan(snap, core.EveryShard, func(r *store.Record) error {
			exists[r.ID], exists[core.ShardKey(r.Shard())] = true, true
			uses, err := core.UsesOf(snap, r)
			line, _ := json.Marshal([]any{r.Memory, r.Audit, uses})
			lines = append(lines, string(line))
			return err
		}))
		states, err := snap.States("", "")
		for _, st := range states {
			switch st.Kind {
			case state.AdminAction.Name():
				st.Key = "" // it is random
			case state.MarkCursor.Name():
				w.equal(exists[st.Key], true)
			case state.Marks.Name():
				w.equal(exists[st.Key] && exists[core.DecodeMarks(st).Marks[0].Other], true)
			}
			lines = append(lines, fmt.Sprint(st.Kind, st.Key, string(st.Value)))
		}
		return err
	}))
	slices.Sort(lines)
	return lines
}

func TestErasingByMentionsDoesWhatAScanDoes(t *testing.T) {
	urls := map[string]func(*testing.T) string{
		"inmem":    func(*testing.T) string { return "inmem:" },
		"sqlite":   func(t *testing.T) string { return t.TempDir() + "/loam.db" },
		"postgres": pgtest.URL,
	}
	for driver, seeds := range map[string][]uint64{"inmem": {1, 2, 3, 4}, "sqlite": {5}, "postgres": {6}} {
		for _, seed := range seeds {
			t.Run(fmt.Sprint(driver, seed), func(t *testing.T) {
				t.Parallel()
				s, err := store.Open(t.Context(), urls[driver](t))
				if err != nil {
					t.Fatal(err)
				}
				compareErasures(world{T: t, clock: &clock{now: date("2026-03-04")}}, s, seed)
			})
		}
	}
}

func compareErasures(w world, s store.Store, seed uint64) {
	oracle := scanningStore{inmem.New()}
	var g *tangle
	open := func(s store.Store) *loam.Engine {
		g = &tangle{Rand: rand.New(rand.NewPCG(seed, 0)), now: w.Now()}
		w.ok(s.Commit(w.Context(), "acme", g.batch()))
		engine := loam.New(s, loam.Options{Now: w.Now, EmbedOnDemand: true})
		w.Cleanup(func() { w.ok(engine.Close()) })
		return engine
	}
	got, want := open(s), open(oracle)
	var total loam.Erased
	for step := range 40 {
		caller, er := g.erasure()
		for _, er.DryRun = range []bool{true, false} {
			gotErased, gotErr := got.Erase(w.Context(), caller, er)
			wantErased, wantErr := want.Erase(w.Context(), caller, er)
			w.equal([]any{gotErased, fmt.Sprint(gotErr)}, []any{wantErased, fmt.Sprint(wantErr)})
			total.Unlinked += gotErased.Unlinked
			total.Blanked += gotErased.Blanked
		}
		if step == 10 {
			w.ok(errOf(got.Retain(w.Context(), root, loam.RetainOptions{})))
			w.ok(errOf(want.Retain(w.Context(), root, loam.RetainOptions{})))
		}
		if step%4 == 3 {
			w.equal(contents(w, s), contents(w, oracle))
		}
	}
	w.equal([]bool{total.Unlinked > 0, total.Blanked > 0}, []bool{true, true})
}
