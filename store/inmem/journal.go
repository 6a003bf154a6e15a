package inmem

import "github.com/loam-memory/loam/store"

var _ store.Journal = (*tenant)(nil)

// A usePosition is one step in a shard's uses.
type usePosition struct {
	token int64
	seq   int64 // the used record's
}

func (t *tenant) UsePosition(key store.Shard) (store.Position, error) {
	s := t.shard(key)
	return s.usePositionAt(int64(len(s.used))), nil
}

// usePositionAt returns the position of the uses that has a number, or the zero one if there is none.
func (s *shard) usePositionAt(number int64) store.Position {
	if number < 1 || number > int64(len(s.used)) {
		return store.Position{}
	}
	return store.Position{Seq: number, Token: s.used[number-1].token}
}

func (t *tenant) HasBeenAt(key store.Shard, writes, uses store.Position) (bool, error) {
	s := t.shard(key)
	hadWrites := s.known[writes] || s.forgotten[writes] || writes == store.Position{}
	return hadWrites && s.usePositionAt(uses.Seq) == uses, nil
}

func (t *tenant) Written(key store.Shard, first, last int64) (entries []store.JournalEntry, _ error) {
	feed := t.shard(key).feed
	for at := max(first, 1); at <= min(last, int64(len(feed))); at++ {
		if r := feed[at-1]; r != nil && r.record != nil && r.changed == at {
			entries = append(entries, store.JournalEntry{At: at, Seq: r.record.Seq})
		}
	}
	return entries, nil
}

func (t *tenant) Erased(key store.Shard, first, last int64) (entries []store.JournalEntry, _ error) {
	for _, entry := range t.shard(key).erased {
		if entry.At >= first && entry.At <= last {
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

func (t *tenant) Used(key store.Shard, first, last int64) (entries []store.JournalEntry, _ error) {
	used := t.shard(key).used
	for at := max(first, 1); at <= min(last, int64(len(used))); at++ {
		entries = append(entries, store.JournalEntry{At: at, Seq: used[at-1].seq})
	}
	return entries, nil
}

// forgetPositions makes all the shard's positions unknown, except to the journal.
func (s *shard) forgetPositions() {
	for position := range s.known {
		s.forgotten[position] = true
	}
	clear(s.known)
}
