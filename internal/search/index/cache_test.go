package index_test

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/internal/search/rank"
	"github.com/loam-memory/loam/internal/search/vector"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
	"github.com/loam-memory/loam/store/inmem"
)

var (
	noon   = time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)
	shard  = store.Shard{Scope: "/"}
	source = vector.Source{Name: "m"}
)

// A fixture is a store with one shard, and a cache folder.
type fixture struct {
	*testing.T
	store store.Store
	dir   string
	added int
}

func newFixture(t *testing.T) *fixture { return &fixture{T: t, store: inmem.New(), dir: t.TempDir()} }

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// open returns a cache, as a new process would have.
func (f *fixture) open() *index.Cache {
	c := index.NewCache(f.store, f.dir, 1<<30, slog.New(slog.DiscardHandler))
	f.Cleanup(c.Close)
	return c
}

func heads(snap store.Snapshot) ([]store.Head, error) { return snap.Heads(nil, nil) }

func (f *fixture) commit(b store.Batch) {
	f.Helper()
	f.must(f.store.View(f.Context(), "", func(snap store.Snapshot) error {
		all, err := heads(snap)
		if len(all) > 0 {
			b.Seen = map[store.Shard]store.Position{shard: all[0].Position}
		}
		return err
	}))
	f.must(f.store.Commit(f.Context(), "", &b))
}

func (f *fixture) record(text string) *store.Record {
	f.added++
	return &store.Record{Memory: memory.Memory{
		ID: fmt.Sprint(f.added), Scope: shard.Scope, Kind: memory.Episode, Status: memory.Active, At: noon, RecordedAt: noon, Text: text,
	}}
}

// addPlain adds n turns that say little, in sessions of ten.
func (f *fixture) addPlain(n int) []*store.Record {
	records := make([]*store.Record, n)
	for i := range records {
		records[i] = f.record("deploy")
		records[i].Session = fmt.Sprint("s", i/10)
	}
	f.commit(store.Batch{Put: records})
	return records
}

// addTraceable adds a memory whose every field has a name of its own, and returns it with the names' common start.
func (f *fixture) addTraceable(session string) (r *store.Record, trace string) {
	trace = fmt.Sprintf("zq%dx", f.added)
	r = f.record("deploy deploy yesterday " + trace + "1")
	r.At = noon.AddDate(0, 0, f.added%7-3)
	r.Speaker, r.Agent, r.Session = trace+"2", trace+"3", session
	if session == "" {
		r.Session = trace + "4"
	}
	r.Tags = []string{"ops", trace + "5"}
	r.Metadata = map[string]string{"ticket": trace}
	r.ExpiresAt = r.At.AddDate(1, 0, 0)
	f.commit(store.Batch{Put: []*store.Record{r}})
	f.embed(r, float32(f.added%9))
	return r, trace
}

func (f *fixture) embed(r *store.Record, x float32) {
	f.commit(store.Batch{Vectors: []store.Vector{{Shard: shard, Seq: r.Seq, Model: source.Name, Data: vector.Encode([][]float32{{1, x}})}}})
}

func (f *fixture) erase(records ...*store.Record) {
	f.commit(store.Batch{Erase: records, Forget: true})
}

// search returns the Seq and score of the best matches for a query.
func (f *fixture) search(c *index.Cache, query string) (found []string) {
	f.Helper()
	f.must(c.Read(f.Context(), "", source, heads, func(_ store.Snapshot, views []index.View) error {
		found = nil
		filter := index.Filter{Now: noon}
		matches := rank.Match(rank.Query{Text: query, Now: noon, Among: filter}, views)
		defer matches.Release()
		for _, h := range matches.Top(filter, 5, 0) {
			found = append(found, fmt.Sprint(views[0].Details[h.Doc].Seq, h.Shares))
		}
		return nil
	}))
	return found
}

// equalsFresh fails unless c's index is what a build from the store would give.
func (f *fixture) equalsFresh(c *index.Cache) {
	f.Helper()
	f.must(c.Read(f.Context(), "", source, heads, func(snap store.Snapshot, views []index.View) error {
		part, err := views[0].Compare(snap)
		if part != "" {
			f.Fatalf("the index differs from a new one in its %s", part)
		}
		return err
	}))
}

// save builds the index, and leaves it in the folder.
func (f *fixture) save() {
	c := f.open()
	f.search(c, "deploy")
	c.Close()
}

func (f *fixture) files(pattern string) []string {
	paths, err := filepath.Glob(filepath.Join(f.dir, "*", pattern))
	f.must(err)
	return paths
}

func (f *fixture) cached(trace string) bool {
	return slices.ContainsFunc(f.files("*"), func(path string) bool {
		data, err := os.ReadFile(path)
		f.must(err)
		return bytes.Contains(data, []byte(trace))
	})
}

func TestAnIndexThatFollowsRandomErasuresEqualsANewOneAndKeepsNoTrace(t *testing.T) {
	f, random := newFixture(t), rand.New(rand.NewPCG(1, 2))
	f.addPlain(300)
	f.save()
	running := f.open()
	var records []*store.Record
	traces := map[*store.Record]string{}
	for range 150 {
		if len(records) == 0 || random.IntN(2) == 0 {
			r, trace := f.addTraceable([]string{"", "s1", "chat"}[random.IntN(3)])
			records, traces[r] = append(records, r), trace
			f.search(running, "deploy")
			continue
		}
		i := random.IntN(len(records))
		r, gone := records[i], traces[records[i]]
		if random.IntN(3) == 0 {
			r.Speaker, gone = "", gone+"2"
			f.commit(store.Batch{Put: []*store.Record{r}, Forget: true})
		} else {
			records = slices.Delete(records, i, i+1)
			f.erase(r)
		}
		f.must([]*index.Cache{running, f.open()}[random.IntN(2)].Purge(t.Context()))
		if f.cached(gone) {
			t.Fatalf("%s is still in a file", gone)
		}
		if len(records) > 0 && !f.cached(traces[records[0]]) {
			t.Fatal("a memory that stays is in no file")
		}
		fresh := index.NewCache(f.store, "", 1<<30, nil)
		for _, c := range []*index.Cache{running, f.open()} {
			for _, query := range []string{"deploy ops", "deploy yesterday", "2 March 2026"} {
				if got, want := f.search(c, query), f.search(fresh, query); !slices.Equal(got, want) {
					t.Fatalf("%q finds %v, but in a new index %v", query, got, want)
				}
			}
			f.equalsFresh(c)
			if c.Work() >= 300 {
				t.Fatal("the index was built again")
			}
		}
	}
}

func TestHolesDoNotPileUpInASmallIndex(t *testing.T) {
	f := newFixture(t)
	f.addPlain(10)
	c := f.open()
	for range 20 {
		passing := f.addPlain(200)
		f.search(c, "deploy")
		f.erase(passing...)
		f.must(c.Read(t.Context(), "", source, heads, func(_ store.Snapshot, views []index.View) error {
			if holes := views[0].Len - 10; holes > 1024 {
				t.Fatalf("an index of 10 memories has %d holes", holes)
			}
			return nil
		}))
	}
	f.equalsFresh(c)
}

func TestAShardThatIsErasedLeavesNothingInTheCache(t *testing.T) {
	f := newFixture(t)
	records := f.addPlain(3)
	c := f.open()
	f.search(c, "deploy")
	f.erase(records...)
	f.must(c.Purge(t.Context()))
	if n := c.Slots(); n != 0 {
		t.Errorf("the cache has %d slots, want none", n)
	}
}

func TestAnIndexFollowsPrunedVectorsAndARenamedConversation(t *testing.T) {
	f := newFixture(t)
	first, _ := f.addTraceable("chat")
	second, _ := f.addTraceable("chat")
	c := f.open()
	prune := func() { f.must(f.store.(store.VectorPruner).PruneVectors(t.Context(), "", source.Name)) }
	for _, change := range []func(){
		func() { prune(); f.embed(second, -5) },
		func() { prune(); f.embed(first, -6) },
		prune,
		func() { first.User = "ana"; f.commit(store.Batch{Put: []*store.Record{first}, Forget: true}) },
	} {
		f.search(c, "deploy")
		change()
		f.equalsFresh(c)
	}
}

func TestAPurgeByNameLeavesOtherIndexesAloneOnceTheCacheIsTidy(t *testing.T) {
	f := newFixture(t)
	f.addPlain(300)
	first, firstTrace := f.addTraceable("")
	second, secondTrace := f.addTraceable("")
	f.save()
	c := f.open()
	another := index.Name("another tenant", shard)

	f.erase(first)
	f.must(c.PurgeNamed(t.Context(), []string{another}))
	if f.cached(firstTrace) {
		t.Error("a cache's first purge did not cover all of it")
	}
	f.erase(second)
	f.must(c.PurgeNamed(t.Context(), []string{another}))
	if !f.cached(secondTrace) {
		t.Error("an index was purged that was not named")
	}
	f.must(c.PurgeNamed(t.Context(), []string{another, index.Name("", shard)}))
	if f.cached(secondTrace) || len(f.files("*-*.index")) != 1 {
		t.Errorf("the named index was not brought up to date; its files are %v", f.files("*"))
	}
}

func TestAnIndexOfTwoSegments(t *testing.T) {
	f := newFixture(t)
	early, trace := f.addTraceable("chat")
	plain := f.addPlain(index.SegmentSize + 20_000)
	f.addTraceable("chat")
	f.save()

	t.Run("an erasure rewrites only its own segment", func(t *testing.T) {
		f.T = t
		before := f.files("*-*.index")
		f.erase(plain[100])
		f.must(f.open().Purge(t.Context()))
		kept := slices.DeleteFunc(f.files("*-*.index"), func(path string) bool { return !slices.Contains(before, path) })
		if len(before) != 2 || len(kept) != 1 {
			t.Errorf("of %d segments, %d were kept; want 1 of 2", len(before), len(kept))
		}
	})
	t.Run("a conversation is joined across segments", func(t *testing.T) {
		f.T = t
		f.erase(early, plain[index.SegmentSize-1])
		f.must(f.open().Purge(t.Context()))
		c := f.open()
		f.equalsFresh(c)
		if f.cached(trace) || c.Work() > 0 {
			t.Errorf("a trace is left: %v; records indexed again: %d", f.cached(trace), c.Work())
		}
	})
	t.Run("a file that is cut short while it is mapped is built again", func(t *testing.T) {
		f.T = t
		c := f.open()
		want := f.search(c, "deploy")
		for _, path := range f.files("*-*.index") {
			f.must(os.Truncate(path, 0))
		}
		if got := f.search(c, "deploy"); !slices.Equal(got, want) {
			t.Errorf("found %v, want %v", got, want)
		}
		if err := c.Sweep(t.Context()); err != nil {
			t.Fatal(err)
		}
	})
	t.Run("damage that a start does not check is found by a sweep", func(t *testing.T) {
		f.T = t
		f.save()
		c := f.open()
		f.must(c.Sweep(t.Context()))
		want := f.search(c, "deploy")
		for _, path := range f.files("*-*.index") { // each file, since the start has checked one of them
			file, err := os.OpenFile(path, os.O_WRONLY, 0)
			f.must(err)
			_, err = file.WriteAt([]byte{0xff}, 4) // the length of its first doc
			f.must(errors.Join(err, file.Close()))
		}
		f.must(c.Sweep(t.Context()))
		if got := f.search(c, "deploy"); !slices.Equal(got, want) {
			t.Errorf("found %v, want %v", got, want)
		}
		f.equalsFresh(c)
	})
}

func TestNoChangedByteOfASmallIndexChangesAResult(t *testing.T) {
	f := newFixture(t)
	f.addPlain(300)
	f.addTraceable("")
	want := f.search(index.NewCache(f.store, "", 1<<30, nil), "deploy ops yesterday")
	random := rand.New(rand.NewPCG(3, 4))
	for range 100 {
		f.save()
		paths := f.files("*.index")
		path := paths[random.IntN(len(paths))]
		data, err := os.ReadFile(path)
		f.must(err)
		data[random.IntN(len(data))] ^= 0xff
		f.must(os.WriteFile(path, data, 0o600))
		c := f.open()
		if got := f.search(c, "deploy ops yesterday"); !slices.Equal(got, want) {
			t.Fatalf("found %v, want %v", got, want)
		}
		c.Close()
	}
}

func TestALongBuildIsLeftToAnotherProcess(t *testing.T) {
	f := newFixture(t)
	r := f.addPlain(300)[0]
	again := store.Vector{Shard: shard, Seq: r.Seq, Model: "another", Data: []byte{0, 0}}
	f.commit(store.Batch{Vectors: slices.Repeat([]store.Vector{again}, 200_000)}) // each counts as a write
	hook := f.open()
	hook.PostponeLongBuilds()
	err := hook.Read(t.Context(), "", source, heads, func(store.Snapshot, []index.View) error { return nil })
	if unfinished := hook.Unfinished(""); !errors.Is(err, index.ErrPostponed) || !slices.Equal(unfinished, []store.Shard{shard}) {
		t.Fatalf("the read gave %v, and left %v unfinished", err, unfinished)
	}
	f.save()
	if found := f.search(hook, "deploy"); len(found) != 5 {
		t.Errorf("once the index is saved, the search finds %v", found)
	}
}
