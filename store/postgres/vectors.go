package postgres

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
		rows, _ := s.tx.Query(s.ctx, // rows carries the error
			"SELECT place & 4294967295, data FROM loam_vectors WHERE written > $1 AND written <= $2 AND model = $3 ORDER BY written",
			base+after, base+sqlrow.SeqMask, model)
		defer rows.Close()
		for rows.Next() && rows.Scan(&v.Seq, &v.Data) == nil {
			if !yield(v, nil) {
				return
			}
		}
		if err := rows.Err(); err != nil {
			yield(v, explain(s.ctx, err))
		}
	}
}

func (s *snapshot) Unembedded(shard store.Shard, model string, first, last int64) (seqs []int64, err error) {
	base, err := s.base(shard)
	if err != nil {
		return nil, err
	}
	var seq int64
	err = s.each([]any{&seq}, func() { seqs = append(seqs, seq) }, `
		SELECT place & 4294967295 FROM loam_memories m WHERE place BETWEEN $1 AND $2
		AND NOT EXISTS (SELECT FROM loam_vectors v WHERE v.place = m.place AND model = $3 OFFSET 0) ORDER BY place`,
		base+first, base+min(last, sqlrow.SeqMask), model)
	return seqs, err
}
