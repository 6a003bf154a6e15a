package sqlite

import (
	"context"
	"errors"
	"iter"

	"github.com/loam-memory/loam/memory"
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

// PruneVectors takes a transaction for each shard, so that other writers get their turns.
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
		err := d.with(ctx, d.writer, func(c *conn) error {
			s := newSnapshot(ctx, c, tenant)
			return s.transact(ctx, "BEGIN IMMEDIATE", func() error { return s.pruneVectors(head.Shard, model) })
		})
		if err != nil {
			return err
		}
	}
	return d.files.check()
}

func (s *snapshot) pruneVectors(shard store.Shard, model string) error {
	heads, err := s.Heads([]memory.Owner{shard.Owner}, []string{shard.Scope})
	if err != nil || len(heads) == 0 {
		return err
	}
	base := s.bases[shard]
	next := base + heads[0].Seq + 1
	if err := s.exec("DELETE FROM vectors WHERE written BETWEEN ? AND ? AND model = ?", base, base+sqlrow.SeqMask, model); err != nil {
		return err
	}
	var deleted int64
	if err := s.row([]any{&deleted}, "SELECT changes()"); err != nil || deleted == 0 {
		return err
	}
	return errors.Join(sqlrow.CheckRoom(heads[0], 1), s.addPosition(next, true))
}
