package storetest

import (
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// readJournal is read for a driver's journal. It skips the test of a driver that has none.
func readJournal[T any](s *suite, f func(store.Journal) (T, error)) T {
	s.Helper()
	hasJournal := read(s, func(snap store.Snapshot) (bool, error) {
		_, ok := snap.(store.Journal)
		return ok, nil
	})
	if !hasJournal {
		s.Skip("the driver has no journal")
	}
	return read(s, func(snap store.Snapshot) (T, error) { return f(snap.(store.Journal)) })
}

type (
	entries = []store.JournalEntry
	// A journalList is one of a journal's methods that list entries.
	journalList func(j store.Journal, shard store.Shard, first, last int64) (entries, error)
)

func (s *suite) list(list journalList, shard store.Shard, first, last int64) entries {
	return readJournal(s, func(j store.Journal) (entries, error) { return list(j, shard, first, last) })
}

func (s *suite) listAll(list journalList, shard store.Shard) entries {
	return s.list(list, shard, 0, math.MaxInt64)
}

func (s *suite) usePosition(shard store.Shard) store.Position {
	return readJournal(s, func(j store.Journal) (store.Position, error) { return j.UsePosition(shard) })
}

func (s *suite) hasBeenAt(shard store.Shard, writes, uses store.Position) bool {
	return readJournal(s, func(j store.Journal) (bool, error) { return j.HasBeenAt(shard, writes, uses) })
}

func useIn(session, id string, at time.Time) store.Use {
	return store.Use{ID: id, Use: memory.Use{Actor: memory.Actor{User: "ana", Session: session}, Time: at}}
}

func journalHasWritesInTheirOrder(s *suite) {
	a := fact(api, "a")
	s.put(a, fact(api, "b"), fact(web, "other"))
	s.ok(s.commit(store.Batch{Vectors: []store.Vector{{Shard: api, Seq: a.Seq, Model: "m", Data: []byte{1}}}}))
	s.put(a, fact(api, "c"))

	s.equal(s.listAll(store.Journal.Written, api), entries{{At: 2, Seq: 2}, {At: 4, Seq: 1}, {At: 5, Seq: 5}})
	s.equal(s.list(store.Journal.Written, api, 3, 4), entries{{At: 4, Seq: 1}})
	s.equal(s.list(store.Journal.Written, api, 6, 5), entries{})
	s.equal(s.listAll(store.Journal.Written, anas), entries{})
}

func journalOutlastsAnErasure(s *suite) {
	var start store.Position
	a, b, c := fact(api, "a"), fact(api, "b"), fact(api, "c")
	s.put(a, b, c, fact(web, "other"))
	first := s.seen()[api]
	s.ok(s.commit(store.Batch{Erase: []*store.Record{b}, Forget: true}))
	second := s.seen()[api]
	s.ok(s.commit(store.Batch{Put: []*store.Record{c}, Erase: []*store.Record{a}, Forget: true}))

	for _, position := range []store.Position{start, first, second, s.seen()[api]} {
		s.equal(s.hasBeenAt(api, position, start), true)
	}
	s.equal(s.knows(api, second), false)
	s.equal(s.hasBeenAt(api, store.Position{Seq: first.Seq, Token: first.Token + 2}, start), false)
	s.equal(s.hasBeenAt(web, first, start), false)

	s.equal(s.listAll(store.Journal.Erased, api), entries{{At: 4, Seq: 2, ID: "b"}, {At: 6, Seq: 1, ID: "a"}})
	s.equal(s.list(store.Journal.Erased, api, 5, 6), entries{{At: 6, Seq: 1, ID: "a"}})
	s.equal(s.listAll(store.Journal.Erased, web), entries{})
	s.equal(s.listAll(store.Journal.Written, api), entries{{At: 5, Seq: 3}})
}

func journalOutlastsPruning(s *suite) {
	pruner, ok := s.store.(store.VectorPruner)
	if !ok {
		s.Skip("the driver does not prune vectors")
	}
	s.put(fact(api, "a"))
	s.ok(s.commit(store.Batch{Vectors: []store.Vector{{Shard: api, Seq: 1, Model: "m", Data: []byte{1}}}}))
	before := s.seen()[api]
	s.ok(pruner.PruneVectors(s.Context(), s.tenant, "m"))
	s.equal(s.hasBeenAt(api, before, store.Position{}), true)
}

func usesHavePositionsOfTheirOwn(s *suite) {
	s.put(fact(api, "a"), fact(api, "b"), fact(web, "other"))
	heads := s.seen()
	s.equal(s.usePosition(api), store.Position{})

	s.ok(s.commit(store.Batch{Uses: []store.Use{useIn("s1", "b", noon), useIn("s1", "other", noon), useIn("s1", "a", noon)}}))
	first := s.usePosition(api)
	s.equal(first.Seq, int64(2))

	nothingNew := []store.Use{useIn("s1", "a", noon), useIn("s1", "b", noon.Add(-time.Hour)), useIn("s1", "unknown", noon)}
	s.ok(s.commit(store.Batch{Uses: nothingNew}))
	s.equal(s.usePosition(api), first)

	s.ok(s.commit(store.Batch{Uses: []store.Use{useIn("s1", "b", noon.Add(time.Hour))}}))
	s.equal(s.seen(), heads)
	s.ok(s.commit(store.Batch{Put: []*store.Record{fact(api, "c")}, Uses: []store.Use{useIn("s1", "c", noon)}}))

	s.equal(s.listAll(store.Journal.Used, api), entries{{At: 1, Seq: 2}, {At: 2, Seq: 1}, {At: 3, Seq: 2}, {At: 4, Seq: 3}})
	s.equal(s.list(store.Journal.Used, api, 2, 3), entries{{At: 2, Seq: 1}, {At: 3, Seq: 2}})
	s.equal(s.listAll(store.Journal.Used, web), entries{{At: 1, Seq: 1}})
	s.equal(s.hasBeenAt(api, heads[api], first), true)
	s.equal(s.hasBeenAt(api, heads[api], store.Position{Seq: first.Seq, Token: first.Token + 2}), false)
	s.equal(s.hasBeenAt(api, heads[api], store.Position{Seq: 9, Token: first.Token}), false)
}

func journalGoesWithItsShard(s *suite) {
	var start store.Position
	a, b := fact(anas, "a"), fact(anas, "b")
	s.put(a, b)
	s.ok(s.commit(store.Batch{Uses: []store.Use{useIn("s1", "a", noon)}}))
	writes, uses := s.seen()[anas], s.usePosition(anas)
	s.ok(s.commit(store.Batch{Erase: []*store.Record{a}, Forget: true}))
	s.equal(s.hasBeenAt(anas, writes, uses), true)
	s.ok(s.commit(store.Batch{Erase: []*store.Record{b}, Forget: true}))

	s.put(fact(anas, "c"))
	s.equal(s.hasBeenAt(anas, writes, start), false)
	s.equal(s.hasBeenAt(anas, start, uses), false)
	s.equal(s.usePosition(anas), start)
	s.equal(s.listAll(store.Journal.Erased, anas), entries{})
}

func racingUsesLeaveNoGap(s *suite) {
	const writers, rounds = 4, 10
	s.put(fact(api, "a"), fact(web, "b"))
	seen := s.seen()
	var group sync.WaitGroup
	for writer := range writers {
		group.Go(func() {
			for round := range rounds {
				session := fmt.Sprint(writer, "-", round)
				batch := store.Batch{
					Seen: seen,
					Put:  []*store.Record{fact([]store.Shard{api, web}[writer%2], session)},
					Uses: []store.Use{useIn(session, "b", noon), useIn(session, "a", noon)},
				}
				if err := s.commit(batch); err != nil {
					s.Error(err)
				}
			}
		})
	}
	group.Wait()
	for _, shard := range []store.Shard{api, web} {
		s.equal(len(s.listAll(store.Journal.Used, shard)), writers*rounds)
		s.equal(s.usePosition(shard).Seq, int64(writers*rounds))
	}
}
