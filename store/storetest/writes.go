package storetest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/loam-memory/loam/internal/storeext"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

func usesCountOncePerOccasion(s *suite) {
	s.put(fact(api, "unused"), fact(api, "a"))
	before := s.seen()
	use := func(agent, session string, later time.Duration) store.Use {
		return store.Use{ID: "a", Use: memory.Use{Actor: memory.Actor{User: "ana", Agent: agent, Session: session}, Time: noon.Add(later)}}
	}
	const day = 24 * time.Hour
	s.ok(s.commit(store.Batch{Uses: []store.Use{
		use("x", "s1", 3*day), use("x", "s1", 0), use("y", "", 0), use("y", "", time.Hour), use("y", "", day),
		{ID: "missing", Use: memory.Use{Time: noon}},
	}}))
	s.equal(s.uses("a"), []memory.Use{use("x", "s1", 3*day).Use, use("y", "", time.Hour).Use, use("y", "", day).Use})
	s.equal([]any{s.get("a")[0].Hits, s.get("a")[0].LastUsed}, []any{3, noon.Add(3 * day)})
	s.equal(s.seen(), before)

	s.ok(s.commit(store.Batch{DropUses: []store.Use{use("x", "s1", 0)}}))
	s.put(s.get("a")...)
	s.equal(read(s, func(snap store.Snapshot) (map[int64]int, error) { return snap.Hits(api) }), map[int64]int{2: 2})
}

func rivalWritesMakeABatchStale(s *suite) {
	with := func(shard store.Shard, name, key string, digest int64) []*store.Record {
		r := fact(shard, name)
		r.Key, r.Digest = key, digest
		return []*store.Record{r}
	}
	s.put(fact(api, "a"))
	seen, mine := s.seen(), s.get("a")
	s.put(append(s.get("a"), with(api, "rival", "k", 7)...)...)

	s.fails(s.commit(store.Batch{Seen: seen, Put: mine}), store.ErrStale)
	s.fails(s.commit(store.Batch{Seen: seen, Erase: mine, Forget: true}), store.ErrStale)
	s.fails(s.commit(store.Batch{Seen: seen, Put: with(api, "same key", "k", 0)}), store.ErrStale)
	s.fails(s.commit(store.Batch{Seen: seen, Put: with(api, "same digest", "", 7)}), store.ErrStale)
	s.fails(s.commit(store.Batch{Put: with(web, "a", "", 0)}), store.ErrStale)

	s.ok(s.commit(store.Batch{Seen: seen, Put: with(api, "unrelated", "", 0)}))
	s.ok(s.commit(store.Batch{Seen: seen, Put: with(web, "elsewhere", "k", 7)}))
	s.ok(s.commit(store.Batch{Put: with(api, "informed", "k", 7)}))
}

func staleBatchWritesNothing(s *suite) {
	s.put(fact(api, "a"))
	before := s.seen()
	edited := s.get("a")[0]
	fresh := fact(web, "fresh")
	edited.Importance = 5
	s.fails(s.commit(store.Batch{
		Put:    []*store.Record{edited, fresh},
		Uses:   []store.Use{{ID: "a", Use: memory.Use{Time: noon}}},
		States: []store.State{{Kind: "k", Key: "x", Value: json.RawMessage("1"), Version: 5}},
	}), store.ErrStale)
	unchanged := fact(api, "a")
	unchanged.Seq = 1
	s.equal(s.get("a", "fresh"), []*store.Record{unchanged})
	s.equal(s.seen(), before)
	s.equal(fresh.Seq, int64(0))
}

func eraseForgetsEarlierPositions(s *suite) {
	a, only := fact(api, "a"), fact(anas, "only")
	a.Key, a.Digest = "k", 7
	s.ok(s.commit(store.Batch{
		Put:  []*store.Record{a, fact(api, "b"), only, fact(web, "w")},
		Uses: []store.Use{{ID: "a", Use: memory.Use{Time: noon}}, {ID: "only", Use: memory.Use{Time: noon}}},
	}))
	before := s.seen()
	s.ok(s.commit(store.Batch{Erase: []*store.Record{a, only}, Forget: true}))

	s.equal(len(s.get("a", "only")), 0)
	s.equal(len(read(s, func(snap store.Snapshot) ([]*store.Record, error) { return snap.ByKey(api, true, "k") })), 0)
	s.equal(s.feed(api, 0), []string{"b"})
	s.equal([]bool{s.knows(api, before[api]), s.knows(api, s.seen()[api]), s.knows(web, before[web])}, []bool{false, true, true})
	s.equal(len(s.seen()), 2)
	s.fails(s.commit(store.Batch{Seen: before, Put: []*store.Record{a}}), store.ErrStale)
	s.fails(s.commit(store.Batch{Seen: before, Put: []*store.Record{only}}), store.ErrStale)

	s.put(fact(api, "a"), fact(anas, "only"))
	s.equal(len(s.uses("a"))+len(s.uses("only")), 0)
	s.equal(s.knows(anas, before[anas]), false)
}

func statesCompareAndSwap(s *suite) {
	write := func(st store.State) error { return s.commit(store.Batch{States: []store.State{st}}) }
	first := store.State{Kind: "cursor", Key: "x", Owner: memory.Owner{User: "ana", Session: "s"}, Value: json.RawMessage(`{"z": 1, "a":2}`)}
	s.ok(write(first))
	s.ok(write(store.State{Kind: "cursor", Key: "a", Value: json.RawMessage("1")}))
	s.ok(write(store.State{Kind: "other", Key: "x", Value: json.RawMessage("1")}))
	s.fails(write(first), store.ErrStale)
	s.equal([]int{len(s.states("", "")), len(s.states("cursor", "")), len(s.states("", "x"))}, []int{3, 2, 2})
	s.equal(s.states("", "")[0].Key, "a")

	found := read(s, func(snap store.Snapshot) ([]store.State, error) {
		if finder, ok := snap.(storeext.StateFinder); ok {
			return finder.StatesByKey("cursor", "x", "missing", "x")
		}
		return snap.States("cursor", "x")
	})
	s.equal(found, s.states("cursor", "x"))

	held := s.states("cursor", "x")[0]
	first.Version = held.Version
	s.equal(held, first)
	held.Value = nil
	s.ok(write(held))
	s.equal(len(s.states("cursor", "x")), 0)

	s.ok(write(store.State{Kind: "cursor", Key: "x", Value: json.RawMessage("2")}))
	s.fails(write(first), store.ErrStale)
}

func oneOfRacingWritersWins(s *suite) {
	var wg sync.WaitGroup
	var won atomic.Int64
	for i := range 8 {
		wg.Go(func() {
			rival, own := fact(api, fmt.Sprint("rival", i)), fact(api, fmt.Sprint("own", i))
			rival.Key = "k"
			err := s.store.Commit(s.Context(), s.tenant, &store.Batch{Put: []*store.Record{rival}})
			if err == nil {
				won.Add(1)
			} else if !errors.Is(err, store.ErrStale) {
				s.Error(err)
			}
			if err := s.store.Commit(s.Context(), s.tenant, &store.Batch{Put: []*store.Record{own}}); err != nil {
				s.Error(err)
			}
		})
	}
	wg.Wait()
	s.equal([]int64{won.Load(), int64(len(s.feed(api, 0))), s.seen()[api].Seq}, []int64{1, 9, 9})
}

func readersNeverSeePartOfACommit(s *suite) {
	const commits = 40
	var wg sync.WaitGroup
	defer wg.Wait()
	wg.Go(func() {
		for i := range commits {
			b := &store.Batch{Put: []*store.Record{fact(api, fmt.Sprint("a", i)), fact(web, fmt.Sprint("w", i))}}
			if err := s.store.Commit(s.Context(), s.tenant, b); err != nil {
				s.Error(err)
				return
			}
		}
	})
	for seen := 0; seen < commits && !s.Failed(); {
		counts := read(s, func(snap store.Snapshot) (counts [2]int, _ error) {
			for i, shard := range []store.Shard{api, web} {
				counts[i] = len(s.changes(snap, shard, 0))
			}
			return counts, nil
		})
		s.equal(counts[1], counts[0])
		seen = counts[0]
	}
}

func cancelledAndClosedCallsRefuse(s *suite) {
	call := func(ctx context.Context, want error) {
		s.fails(s.store.View(ctx, s.tenant, func(store.Snapshot) error { return nil }), want)
		s.fails(s.store.Commit(ctx, s.tenant, &store.Batch{Put: []*store.Record{fact(api, "a")}}), want)
	}
	cancelled, cancel := context.WithCancel(s.Context())
	cancel()
	call(cancelled, context.Canceled)
	s.equal(len(s.get("a")), 0)

	s.fails(s.store.View(s.Context(), s.tenant, func(store.Snapshot) error { return memory.ErrNotFound }), memory.ErrNotFound)
	s.equal(s.store.ID() != "", true)
	s.ok(s.store.Close())
	call(s.Context(), memory.ErrClosed)
}

func aNewLinkMakesAnErasureStale(s *suite) {
	s.put(fact(api, "source"))
	erasure := store.Batch{Seen: s.seen(), Erase: s.get("source"), Forget: true}
	derived := fact(api, "derived")
	derived.Links = []memory.Link{{Type: memory.DerivedFrom, To: "source"}}
	s.put(derived)
	s.fails(s.commit(erasure), store.ErrStale)
}
