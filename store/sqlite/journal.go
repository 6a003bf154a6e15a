package sqlite

import (
	"github.com/loam-memory/loam/store"
	"github.com/loam-memory/loam/store/internal/sqlrow"
)

var _ store.Journal = (*snapshot)(nil)

func (s *snapshot) UsePosition(shard store.Shard) (store.Position, error) {
	base, err := s.base(shard)
	if err != nil {
		return store.Position{}, err
	}
	return s.usePosition(base)
}

func (s *snapshot) usePosition(base int64) (p store.Position, err error) {
	err = s.row([]any{&p.Seq, &p.Token},
		"SELECT place & 0xffffffff, token FROM use_positions WHERE place BETWEEN ? AND ? ORDER BY place DESC LIMIT 1",
		base, base+sqlrow.SeqMask)
	return p, err
}

func (s *snapshot) HasBeenAt(shard store.Shard, writes, uses store.Position) (bool, error) {
	base, err := s.base(shard)
	if err != nil {
		return false, err
	}
	var hadWrites, hadUses bool
	err = s.row([]any{&hadWrites, &hadUses}, `SELECT
		EXISTS (SELECT 1 FROM commits WHERE place = ?1 AND token = ?2),
		EXISTS (SELECT 1 FROM use_positions WHERE place = ?3 AND token = ?4)`,
		base+writes.Seq, writes.Token, base+uses.Seq, uses.Token)
	return (hadWrites || writes == store.Position{}) && (hadUses || uses == store.Position{}), err
}

func (s *snapshot) Written(shard store.Shard, first, last int64) ([]store.JournalEntry, error) {
	return s.entries(shard, first, last, `
		SELECT place, place & 0xffffffff, '' FROM memories NOT INDEXED WHERE place BETWEEN ?1 AND ?2 AND changed IS NULL
		UNION ALL
		SELECT changed, place & 0xffffffff, '' FROM memories INDEXED BY memories_changed WHERE changed BETWEEN ?1 AND ?2
		ORDER BY 1`)
}

func (s *snapshot) Erased(shard store.Shard, first, last int64) ([]store.JournalEntry, error) {
	return s.entries(shard, first, last, "SELECT place, seq, id FROM erasures WHERE place BETWEEN ? AND ? ORDER BY place")
}

func (s *snapshot) Used(shard store.Shard, first, last int64) ([]store.JournalEntry, error) {
	return s.entries(shard, first, last, "SELECT place, seq, '' FROM use_positions WHERE place BETWEEN ? AND ? ORDER BY place")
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
	for err := range s.rows([]any{&entry.At, &entry.Seq, &entry.ID}, query, firstPlace, lastPlace) {
		if err != nil {
			return nil, err
		}
		entry.At -= base
		entries = append(entries, entry)
	}
	return entries, nil
}

// journalUse moves on the uses of a shard, for a use of the record at place.
func (s *snapshot) journalUse(place int64) error {
	base := place &^ sqlrow.SeqMask
	latest, err := s.usePosition(base)
	if err != nil {
		return err
	}
	return s.exec("INSERT INTO use_positions VALUES (?, ?, ?, ?)", s.Seal(base+latest.Seq+1, store.NewToken(), place-base)...)
}

// addPosition moves a shard on to a place. If forget is set, its earlier positions become unknown, except to the journal.
func (s *snapshot) addPosition(place int64, forget bool) error {
	return s.exec("INSERT INTO commits VALUES (?, ?, ?, ?)", append(s.Seal(place, store.NewToken()), forget)...)
}

// deleteShard deletes an empty shard and its journal. A later shard may be given the same base.
func (s *snapshot) deleteShard(base int64) error {
	for _, table := range []string{"commits", "erasures", "use_positions"} {
		if err := s.exec("DELETE FROM "+table+" WHERE place BETWEEN ? AND ?", base, base+sqlrow.SeqMask); err != nil {
			return err
		}
	}
	return s.exec("DELETE FROM shards WHERE id = ?", base>>sqlrow.SeqBits)
}
