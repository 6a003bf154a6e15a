package inmem

import (
	"bytes"
	"context"
	"iter"
	"slices"
	"sort"

	"github.com/loam-memory/loam/store"
)

func (t *tenant) Vectors(key store.Shard, model string, after int64) iter.Seq2[store.Vector, error] {
	all := t.shard(key).vectors
	return func(yield func(store.Vector, error) bool) {
		first := sort.Search(len(all), func(i int) bool { return all[i].written > after })
		for _, v := range all[first:] {
			v.Data = bytes.Clone(v.Data)
			if v.Model == model && !yield(v.Vector, nil) {
				return
			}
		}
	}
}

func (t *tenant) Unembedded(key store.Shard, model string, first, last int64) (seqs []int64, _ error) {
	s := t.shard(key)
	for seq := first; seq <= min(last, s.head.Seq); seq++ {
		if r := s.rows[seq]; r != nil && !slices.Contains(r.models, model) {
			seqs = append(seqs, seq)
		}
	}
	return seqs, nil
}

var _ store.VectorPruner = (*db)(nil)

func (d *db) PruneVectors(ctx context.Context, name, model string) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	t, err := d.tenant(ctx, name)
	if err != nil {
		return err
	}
	for _, s := range t.shards {
		before := len(s.vectors)
		s.vectors = slices.DeleteFunc(s.vectors, func(v vector) bool { return v.Model == model })
		if len(s.vectors) == before {
			continue
		}
		for _, r := range s.rows {
			r.models = slices.DeleteFunc(r.models, func(m string) bool { return m == model })
		}
		s.head = store.Position{Seq: s.head.Seq + 1, Token: store.NewToken()}
		s.feed = append(s.feed, nil)
		s.forgetPositions()
		s.known[s.head] = true
	}
	return nil
}
