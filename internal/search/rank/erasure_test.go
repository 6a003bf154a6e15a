package rank_test

import (
	"log/slog"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/internal/search/rank"
	"github.com/loam-memory/loam/internal/search/vector"
	"github.com/loam-memory/loam/store"
	"github.com/loam-memory/loam/store/inmem"
)

func TestSkippingPostingsChangesNoScoreAfterAnErasure(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	l := &library{T: t, chatter: &chatter{Rand: r, rank: rand.NewZipf(r, 1.2, 3, 2000)}, store: inmem.New()}
	l.subjects = [][]float32{make([]float32, 2)}
	cache := index.NewCache(l.store, "", 1<<30, slog.New(slog.DiscardHandler))
	defer cache.Close()
	everyShard := func(snap store.Snapshot) ([]store.Head, error) { return snap.Heads(nil, nil) }
	now := firstDay.AddDate(1, 0, 0)

	check := func() (holes int64) {
		err := cache.Read(t.Context(), "t", vector.Source{}, everyShard, func(_ store.Snapshot, views []index.View) error {
			holes = views[0].Totals.Erased
			for range 60 {
				q := rank.Query{Text: l.words(2 + l.IntN(6)), Now: now, Among: l.filter(now)}
				skipping, all := rank.Match(q, views), rank.MatchAll(q, views)
				if got, want := skipping.Top(q.Among, 20, 0), all.Top(q.Among, 20, 0); !slices.Equal(got, want) {
					t.Fatalf("%q, with %+v:\ngot  %v\nwant %v", q.Text, q.Among, got, want)
				}
				skipping.Release()
				all.Release()
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		return holes
	}
	records := l.add(5000)
	check()
	l.commit(store.Batch{Erase: slices.DeleteFunc(records, func(*store.Record) bool { return r.IntN(5) != 0 }), Forget: true})
	if check() == 0 {
		t.Error("the index was built again, so nothing in it could be stale")
	}
	l.add(100)
	check()
}
