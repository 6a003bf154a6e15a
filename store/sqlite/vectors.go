package sqlite

import (
	"iter"

	"github.com/loam-memory/loam/store"
	"github.com/loam-memory/loam/store/internal/sqlrow"
)

func (s *snapshot) Vectors(shard store.Shard, model string, after int64) iter.Seq2[store.Vector, error] {
	return func(yield func(store.Vector, error) bool) {
		v := store.Vector{Shard: shard, Model: model}
		base, err := s.base(shard)
		if err != nil {
			yield(v, err)
			return
		}
		for err := range s.rows([]any{&v.Seq, &v.Data},
			"SELECT place & 0xffffffff, data FROM vectors NOT INDEXED WHERE written > ? AND written <= ? AND model = ? ORDER BY written",
			base+after, base+sqlrow.SeqMask, model) {
			if err == nil {
				err = s.ctx.Err()
			}
			if !yield(v, err) || err != nil {
				return
			}
		}
	}
}

func (s *snapshot) Unembedded(shard store.Shard, model string, first, last int64) (seqs []int64, err error) {
	base, err := s.base(shard)
	if err != nil {
		return nil, err
	}
	var seq int64
	for err := range s.rows([]any{&seq}, `
		SELECT place & 0xffffffff FROM memories m WHERE place BETWEEN ? AND ?
		AND NOT EXISTS (SELECT 1 FROM vectors v WHERE v.place = m.place AND model = ?) ORDER BY place`,
		base+first, base+min(last, sqlrow.SeqMask), model) {
		if err != nil {
			return nil, err
		}
		seqs = append(seqs, seq)
	}
	return seqs, nil
}
