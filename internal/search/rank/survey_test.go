package rank_test

import (
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/internal/search/meaning"
	"github.com/loam-memory/loam/internal/search/rank"
	"github.com/loam-memory/loam/internal/search/vector"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
	"github.com/loam-memory/loam/store/inmem"
)

const dims = 64

var space = meaning.Space{Source: vector.Source{Name: "toy/64"}, Dims: dims, Spread: 0.1}

// A library makes up a shard with so many passages that ranking measures only some. Each text is on one of some
// subjects, and its vectors and a few of its words follow from that.
type library struct {
	*testing.T
	*chatter
	store    store.Store
	subjects [][]float32
}

func (l *library) near(v []float32) []float32 {
	v = slices.Clone(v)
	for i := range v {
		v[i] += float32(l.NormFloat64())
	}
	return v
}

func (l *library) text() (string, []float32) {
	subject := l.IntN(len(l.subjects))
	return fmt.Sprintf("%s s%dx%dx", l.words(1+l.IntN(8)), subject, l.IntN(4)), l.near(l.subjects[subject])
}

func (l *library) commit(b store.Batch) {
	l.Helper()
	err := l.store.View(l.Context(), "t", func(snap store.Snapshot) error {
		heads, err := snap.Heads(nil, nil)
		b.Seen = map[store.Shard]store.Position{}
		for _, h := range heads {
			b.Seen[h.Shard] = h.Position
		}
		return err
	})
	if err == nil {
		err = l.store.Commit(l.Context(), "t", &b)
	}
	if err != nil {
		l.Fatal(err)
	}
}

// add writes n memories, of which one in fifty has no vector.
func (l *library) add(n int) []*store.Record {
	var records []*store.Record
	var passages [][][]float32
	for range n {
		r := &store.Record{Memory: l.memory()}
		text, v := l.text()
		r.Text, r.Scope, r.ID, r.Status, r.RecordedAt = text, "a", fmt.Sprint(l.made), memory.Active, r.At
		if r.Kind == "" {
			r.Kind = memory.Fact
		}
		if l.IntN(10) == 0 {
			r.Status = memory.Retracted
			r.Audit = []memory.AuditEntry{{Time: r.At, Status: memory.Active}, {Time: r.At.AddDate(0, 0, 30), Status: r.Status}}
		}
		records = append(records, r)
		passages = append(passages, [][]float32{v, l.near(v), l.near(v), l.near(v), l.near(v), l.near(v)})
	}
	l.commit(store.Batch{Put: records})
	var vectors []store.Vector
	for i, r := range records {
		if i%50 != 0 {
			vectors = append(vectors, store.Vector{Shard: r.Shard(), Seq: r.Seq, Model: space.Name, Data: vector.Encode(passages[i])})
		}
	}
	l.commit(store.Batch{Vectors: vectors})
	return records
}

// compare checks that ranking keeps nearly all of the ten best that it finds when it measures every cosine.
func (l *library) compare(views []index.View, f index.Filter) {
	f.Now = firstDay.AddDate(1, 0, 0)
	var kept, wanted, measured int
	const queries = 10
	for range queries {
		text, v := l.text()
		text = l.pick("", "", "Ana ") + text + l.pick("", "", "", " on 9 March 2024")
		q := rank.Query{Text: text, Now: f.Now, Among: f, Meaning: meaning.Query{Space: space, Vector: vector.NewQuery(v)}}
		some, all := rank.Match(q, views), rank.MatchAll(q, views)
		got, want := some.Top(f, 10, 0), all.Top(f, 10, 0)
		for _, h := range got {
			if !views[0].Matcher(f).Match(h.Doc) {
				l.Fatalf("%q, with %+v: doc %d does not pass", text, f, h.Doc)
			}
		}
		for _, hits := range [][2][]rank.Hit{{got, want}, {some.Clear(got), all.Clear(want)}} {
			for _, h := range hits[1] {
				wanted++
				if slices.ContainsFunc(hits[0], func(g rank.Hit) bool { return g.Doc == h.Doc }) {
					kept++
				}
			}
		}
		measured += some.Measured()
		some.Release()
		all.Release()
	}
	if wanted == 0 || 100*kept < 95*wanted {
		l.Errorf("with %+v: kept %d of %d", f, kept, wanted)
	}
	if 4*measured > queries*len(views[0].Docs) {
		l.Errorf("with %+v: measured %d docs for each query", f, measured/queries)
	}
}

func TestMeasuringFewCosinesKeepsTheBestUnderFiltersAndErasure(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	l := &library{T: t, chatter: &chatter{Rand: r, rank: rand.NewZipf(r, 1.2, 3, 2000)}, store: inmem.New()}
	for range 200 {
		l.subjects = append(l.subjects, l.near(make([]float32, dims)))
	}
	dir := t.TempDir()
	active := []memory.Status{memory.Active}
	check := func() { // with a new cache, which maps what the last one saved
		cache := index.NewCache(l.store, dir, 1<<30, slog.New(slog.DiscardHandler))
		defer cache.Close()
		everyShard := func(snap store.Snapshot) ([]store.Head, error) { return snap.Heads(nil, nil) }
		err := cache.Read(t.Context(), "t", space.Source, everyShard, func(_ store.Snapshot, views []index.View) error {
			for _, f := range []index.Filter{
				{Statuses: active},
				{Statuses: []memory.Status{memory.Retracted}},
				{Statuses: active, Kinds: []memory.Kind{memory.Episode}},
				{Statuses: active, Session: "endless"},
				{Statuses: active, Tags: []string{"w900x"}},
				{Statuses: active, KnownAt: firstDay.AddDate(0, 0, 60)},
				{Statuses: active, AsOf: firstDay.Add(72 * time.Hour)},
			} {
				l.compare(views, f)
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	records := l.add(23000)
	check()
	erased := slices.DeleteFunc(records, func(*store.Record) bool { return r.IntN(100) != 0 })
	l.commit(store.Batch{Erase: erased, Forget: true})
	l.add(100)
	check()
}
