package postgres

import (
	"context"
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

var _ store.VectorPruner = (*db)(nil)

// PruneVectors takes a transaction for each shard, so that it holds one lock at a time.
func (d *db) PruneVectors(ctx context.Context, tenant, model string) error {
	var heads []store.Head
	err := d.View(ctx, tenant, func(snap store.Snapshot) (err error) {
		heads, err = snap.Heads(nil, nil)
		return err
	})
	if err != nil {
		return err
	}
	for _, head := range heads {
		err := d.retry(ctx, func() error {
			tx, err := d.beginWrite(ctx, 0)
			if err != nil {
				return err
			}
			defer rollback(ctx, tx)
			if err := newSnapshot(ctx, tx, tenant).pruneVectors(head.Shard, model); err != nil {
				return err
			}
			return commitPromptly(ctx, tx)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *snapshot) pruneVectors(shard store.Shard, model string) error {
	heads, err := s.heads(lockShard, s.tenant, shard.Owner.User, shard.Owner.Session, shard.Scope)
	if err != nil || len(heads) == 0 {
		return err
	}
	base := s.bases[shard]
	deleted, err := s.tx.Exec(s.ctx,
		"DELETE FROM loam_vectors WHERE written BETWEEN $1 AND $2 AND model = $3", base, base+sqlrow.SeqMask, model)
	if err != nil || deleted.RowsAffected() == 0 {
		return err
	}
	if err := sqlrow.CheckRoom(heads[0], 1); err != nil {
		return err
	}
	seq := heads[0].Seq + 1
	_, err = s.tx.Exec(s.ctx, moveShard, base>>sqlrow.SeqBits, seq, store.NewToken(), base+seq, true)
	return err
}
