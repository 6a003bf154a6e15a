package storetest

import (
	"math"

	"github.com/loam-memory/loam/store"
)

func vector(r *store.Record, model, data string) store.Vector {
	return store.Vector{Shard: r.Shard(), Seq: r.Seq, Model: model, Data: []byte(data)}
}

func (s *suite) vectors(shard store.Shard, model string, after int64) []store.Vector {
	return read(s, func(snap store.Snapshot) (all []store.Vector, _ error) {
		for v, err := range snap.Vectors(shard, model, after) {
			s.ok(err)
			all = append(all, v)
		}
		return all, nil
	})
}

func (s *suite) unembedded(shard store.Shard, model string, first, last int64) []int64 {
	return read(s, func(snap store.Snapshot) ([]int64, error) { return snap.Unembedded(shard, model, first, last) })
}

func vectorsHaveAFeedForEachModel(s *suite) {
	a := fact(api, "a")
	b := fact(api, "b")
	c := fact(api, "c")
	other := fact(web, "w")
	s.put(a, b, c, other)
	planned := s.seen()
	s.put(a) // a rewrite does not hold up the vectors
	s.ok(s.commit(store.Batch{Seen: planned, Vectors: []store.Vector{
		vector(c, "small", "\x00\xff"), vector(b, "large", "B"), vector(other, "small", "w"),
	}}))
	s.ok(s.commit(store.Batch{Vectors: []store.Vector{vector(c, "small", "again"), vector(a, "small", "a")}}))

	s.equal(s.seen()[api].Seq, int64(8))
	s.equal(s.vectors(api, "small", 0), []store.Vector{vector(c, "small", "\x00\xff"), vector(a, "small", "a")})
	s.equal(s.vectors(api, "small", 5), []store.Vector{vector(a, "small", "a")})
	s.equal(s.vectors(anas, "small", 0), []store.Vector{})
	s.equal(s.feed(api, 4), []string{})
	s.equal(s.unembedded(api, "small", 0, math.MaxInt64), []int64{2})
	s.equal(s.unembedded(api, "large", 1, 3), []int64{1, 3})
	s.equal(s.unembedded(api, "none", 2, 2), []int64{2})
	s.equal(s.unembedded(anas, "none", 0, 9), []int64{})

	s.tenant = "other"
	s.equal(s.vectors(api, "small", 0), []store.Vector{})
	s.equal(s.unembedded(api, "none", 0, 9), []int64{})
}

func vectorsGoWithTheirRecord(s *suite) {
	a, b := fact(api, "a"), fact(api, "b")
	s.put(a, b)
	s.ok(s.commit(store.Batch{Vectors: []store.Vector{vector(a, "small", "a"), vector(b, "small", "b")}}))
	planned := s.seen()
	s.ok(s.commit(store.Batch{Erase: []*store.Record{a}, Forget: true}))
	s.fails(s.commit(store.Batch{Seen: planned, Vectors: []store.Vector{vector(a, "large", "late")}}), store.ErrStale)
	s.equal(s.vectors(api, "small", 0), []store.Vector{vector(b, "small", "b")})
	s.equal(s.vectors(api, "large", 0), []store.Vector{})

	// A shard made again starts its numbers again, and none may find an old vector.
	s.ok(s.commit(store.Batch{Erase: []*store.Record{b}, Forget: true}))
	s.put(fact(api, "c"), fact(api, "d"))
	s.equal(s.unembedded(api, "small", 0, 9), []int64{1, 2})
}

func pruningTakesOneModelOfOneTenant(s *suite) {
	pruner, ok := s.store.(store.VectorPruner)
	if !ok {
		s.Skip("the store is not a VectorPruner")
	}
	var a, w *store.Record
	for _, tenant := range []string{"other", "acme"} {
		s.tenant = tenant
		a, w = fact(api, "a"), fact(web, "w")
		s.put(a, w)
		s.ok(s.commit(store.Batch{Vectors: []store.Vector{vector(a, "old", "a"), vector(a, "new", "A"), vector(w, "new", "W")}}))
	}
	before := s.seen()
	s.ok(pruner.PruneVectors(s.Context(), s.tenant, "old"))
	after := s.seen()
	knows := func(p store.Position) bool {
		return read(s, func(snap store.Snapshot) (bool, error) { return snap.Knows(store.Head{Shard: api, Position: p}) })
	}

	s.equal(s.vectors(api, "old", 0), []store.Vector{})
	s.equal(s.unembedded(api, "old", 0, 9), []int64{1})
	s.equal(s.vectors(api, "new", 0), []store.Vector{vector(a, "new", "A")})
	s.equal([]bool{knows(before[api]), knows(after[api])}, []bool{false, true})
	s.equal(after[api].Seq, before[api].Seq+1)
	s.equal(after[web], before[web])

	s.ok(pruner.PruneVectors(s.Context(), s.tenant, "old"))
	s.equal(s.seen(), after)
	s.ok(s.commit(store.Batch{Vectors: []store.Vector{vector(a, "old", "again")}}))
	s.put(fact(api, "b"))
	s.equal(s.vectors(api, "old", 0), []store.Vector{vector(a, "old", "again")})
	s.equal(len(s.feed(api, after[api].Seq)), 1)

	s.tenant = "other"
	s.equal(s.vectors(api, "old", 0), []store.Vector{vector(a, "old", "a")})
}
