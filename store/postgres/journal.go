package postgres

import (
	"github.com/loam-memory/loam/store"
	"github.com/loam-memory/loam/store/internal/sqlrow"
)

var _ store.Journal = (*snapshot)(nil)

func (s *snapshot) UsePosition(shard store.Shard) (p store.Position, _ error) {
	base, err := s.base(shard)
	if err != nil {
		return p, err
	}
	err = s.each([]any{&p.Seq, &p.Token}, func() {},
		"SELECT place & 4294967295, token FROM loam_use_positions WHERE place BETWEEN $1 AND $2 ORDER BY place DESC LIMIT 1",
		base, base+sqlrow.SeqMask)
	return p, err
}

func (s *snapshot) HasBeenAt(shard store.Shard, writes, uses store.Position) (bool, error) {
	base, err := s.base(shard)
	if err != nil {
		return false, err
	}
	var hadWrites, hadUses bool
	err = s.each([]any{&hadWrites, &hadUses}, func() {}, `SELECT
		EXISTS (SELECT FROM loam_positions WHERE place = $1 AND token = $2),
		EXISTS (SELECT FROM loam_use_positions WHERE place = $3 AND token = $4)`,
		base+writes.Seq, writes.Token, base+uses.Seq, uses.Token)
	return (hadWrites || writes == store.Position{}) && (hadUses || uses == store.Position{}), err
}

func (s *snapshot) Written(shard store.Shard, first, last int64) ([]store.JournalEntry, error) {
	return s.entries(shard, first, last, `
		SELECT place, place & 4294967295, '' FROM loam_memories WHERE place BETWEEN $1 AND $2 AND changed IS NULL
		UNION ALL
		SELECT changed, place & 4294967295, '' FROM loam_memories WHERE changed BETWEEN $1 AND $2
		ORDER BY 1`)
}

func (s *snapshot) Erased(shard store.Shard, first, last int64) ([]store.JournalEntry, error) {
	return s.entries(shard, first, last, "SELECT place, seq, id FROM loam_erasures WHERE place BETWEEN $1 AND $2 ORDER BY place")
}

func (s *snapshot) Used(shard store.Shard, first, last int64) ([]store.JournalEntry, error) {
	return s.entries(shard, first, last, "SELECT place, seq, '' FROM loam_use_positions WHERE place BETWEEN $1 AND $2 ORDER BY place")
}

// entries runs a query that takes a range of places, and gives a place, a Seq and an id.
func (s *snapshot) entries(shard store.Shard, first, last int64, query string) ([]store.JournalEntry, error) {
	base, err := s.base(shard)
	if err != nil {
		return nil, err
	}
	firstPlace, lastPlace := sqlrow.Places(base, first, last)
	var entries []store.JournalEntry
	var entry store.JournalEntry
	err = s.each([]any{&entry.At, &entry.Seq, &entry.ID}, func() {
		entry.At -= base
		entries = append(entries, entry)
	}, query, firstPlace, lastPlace)
	return entries, err
}

// deleteShardIfEmpty takes a shard's id and the range of its places. The shard's journal goes with it.
const deleteShardIfEmpty = `WITH
	deleted AS (
		DELETE FROM loam_shards WHERE id = $1 AND NOT EXISTS (SELECT FROM loam_memories WHERE place BETWEEN $2 AND $3) RETURNING id),
	positions AS (DELETE FROM loam_positions WHERE place BETWEEN $2 AND $3 AND EXISTS (SELECT FROM deleted)),
	erasures AS (DELETE FROM loam_erasures WHERE place BETWEEN $2 AND $3 AND EXISTS (SELECT FROM deleted))
	DELETE FROM loam_use_positions WHERE place BETWEEN $2 AND $3 AND EXISTS (SELECT FROM deleted)`
