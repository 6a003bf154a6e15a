package inmem

import (
	"bytes"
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
