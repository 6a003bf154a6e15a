package core

import (
	"slices"
	"time"

	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/internal/search/meaning"
	"github.com/loam-memory/loam/internal/search/rank"
	"github.com/loam-memory/loam/internal/search/vector"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// Search calls use with a snapshot, and the indexes of the shards that a read at a scope sees.
// The scope must have come from [Call.ReadScope]. If the source is not zero, the indexes hold its vectors.
func (c *Call) Search(scope string, subtree bool, source vector.Source, use func(store.Snapshot, []index.View) error) error {
	pick := func(snap store.Snapshot) ([]store.Head, error) { return c.VisibleShards(snap, scope, subtree) }
	return c.Indexes.Read(c.Ctx, c.Tenant, source, pick, func(snap store.Snapshot, views []index.View) error {
		if len(views) > 0 {
			c.NoteHeld()
		}
		if err := use(snap, views); err != nil {
			return err
		}
		return c.noteDamage(snap)
	})
}

// ReadIndex calls use with one shard's index, if the shard exists. It does not check the caller.
func (c *Call) ReadIndex(s store.Shard, use func(store.Snapshot, index.View) error) error {
	source, err := c.VectorSource()
	if err != nil {
		return err
	}
	pick := func(snap store.Snapshot) ([]store.Head, error) {
		return snap.Heads([]memory.Owner{s.Owner}, []string{s.Scope})
	}
	return c.Indexes.Read(c.Ctx, c.Tenant, source, pick, func(snap store.Snapshot, views []index.View) error {
		if len(views) == 0 {
			return nil
		}
		return use(snap, views[0])
	})
}

// WarmIndexes indexes the shards that have grown by much, so that the operation which grew
// them bears that cost, and not the next recall.
func (c *Call) WarmIndexes(growth map[store.Shard]int) {
	const much = 1000
	for shard, added := range growth {
		if added < much || c.CacheDir == "" {
			continue
		}
		if err := c.ReadIndex(shard, func(store.Snapshot, index.View) error { return nil }); err != nil {
			c.Logger.Warn("cannot index what was added, so the next recall will", "error", err)
		}
	}
}

// VectorSource returns the source of the tenant's vectors, which is zero if it has none.
func (c *Call) VectorSource() (vector.Source, error) {
	if c.Meaning == nil {
		return vector.Source{}, nil
	}
	space, err := c.Meaning.Space(c.Ctx, c.Tenant)
	return space.Source, err
}

// EmbedQuery masks and embeds a text. It returns the zero Query if there is nothing to compare one with.
func (c *Call) EmbedQuery(text string, patience time.Duration) (meaning.Query, error) {
	if c.Meaning == nil {
		return meaning.Query{}, nil
	}
	return c.Meaning.Query(c.Ctx, c.Tenant, c.Masker().Text(text), patience)
}

// Fetch reads the records of hits, in their order.
func Fetch(snap store.Snapshot, views []index.View, hits []rank.Hit) ([]*store.Record, error) {
	seqOf := func(h rank.Hit) int64 { return int64(views[h.View].Details[h.Doc].Seq) }
	seqs := map[int][]int64{}
	for _, h := range hits {
		seqs[h.View] = append(seqs[h.View], seqOf(h))
	}
	found := map[int][]*store.Record{}
	for view, seqs := range seqs {
		var err error
		if found[view], err = snap.BySeq(views[view].Shard, seqs...); err != nil {
			return nil, err
		}
	}
	records := make([]*store.Record, len(hits))
	for i, h := range hits {
		at := slices.IndexFunc(found[h.View], func(r *store.Record) bool { return r.Seq == seqOf(h) })
		if at < 0 {
			return nil, memory.Errorf(memory.ErrUnavailable,
				"the index of scope %s names a memory that the store lacks; run 'loam doctor'", views[h.View].Shard.Scope)
		}
		records[i] = found[h.View][at]
	}
	return records, nil
}

// FetchLatest returns up to most of the records that pass a filter, the latest first.
func FetchLatest(snap store.Snapshot, views []index.View, f index.Filter, most int) ([]*store.Record, error) {
	return Fetch(snap, views, rank.By(views, f, most, func(int, int) float32 { return 0 }))
}
