package inmem

import (
	"bytes"
	"slices"

	"github.com/loam-memory/loam/internal/mention"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

func (t *tenant) commit(b *store.Batch) error {
	parts := b.ByShard()
	if err := t.check(b, parts); err != nil {
		return err
	}
	for _, w := range parts {
		t.write(w, b.Forget)
	}
	for _, u := range b.DropUses {
		if r := t.rows[u.ID]; r != nil {
			delete(r.uses, u.Occasion())
			t.noteMentions(r)
		}
	}
	for _, u := range b.Uses {
		if r := t.rows[u.ID]; r != nil && u.Time.After(r.uses[u.Occasion()].Time) {
			r.uses[u.Occasion()] = u.Use
			t.addMentions(r, mention.OfUse(anyTenant, u.Use))
			s := t.shards[r.record.Shard()]
			s.used = append(s.used, usePosition{token: store.NewToken(), seq: r.record.Seq})
		}
	}
	for _, s := range b.States {
		key := [2]string{s.Kind, s.Key}
		if s.Value == nil {
			delete(t.states, key)
			continue
		}
		s.Value, s.Version = bytes.Clone(s.Value), store.NewToken()
		t.states[key] = s
	}
	return nil
}

func (t *tenant) check(b *store.Batch, parts []*store.Writes) error {
	for _, w := range parts {
		if err := w.Check(t, t.shard(w.Shard).head); err != nil {
			return err
		}
	}
	for _, r := range b.Put {
		if r.Seq == 0 && t.rows[r.ID] != nil {
			return store.ErrStale
		}
	}
	for _, s := range b.States {
		if t.states[[2]string{s.Kind, s.Key}].Version != s.Version {
			return store.ErrStale
		}
	}
	return nil
}

func (t *tenant) write(w *store.Writes, forget bool) {
	s := t.shards[w.Shard]
	if s == nil {
		s = &shard{
			known: map[store.Position]bool{}, forgotten: map[store.Position]bool{}, rows: map[int64]*row{},
			byDigest: map[int64][]*row{}, byKey: map[string][]*row{},
		}
		t.shards[w.Shard] = s
	}
	for _, rec := range w.Put {
		s.head.Seq++
		if rec.Seq == 0 {
			rec.Seq = s.head.Seq
			r := &row{uses: map[string]memory.Use{}}
			t.rows[rec.ID], s.rows[rec.Seq] = r, r
			s.byDigest[rec.Digest] = append(s.byDigest[rec.Digest], r)
			s.byKey[rec.Key] = append(s.byKey[rec.Key], r)
		}
		r := s.rows[rec.Seq]
		r.record, r.changed = rec.Clone(), s.head.Seq
		t.noteMentions(r)
		s.feed = append(s.feed, r)
	}
	for _, v := range w.Vectors {
		s.head.Seq++
		if r := s.rows[v.Seq]; !slices.Contains(r.models, v.Model) {
			v.Data = bytes.Clone(v.Data)
			r.models = append(r.models, v.Model)
			s.vectors = append(s.vectors, vector{v, s.head.Seq})
		}
		s.feed = append(s.feed, nil)
	}
	for _, rec := range w.Erase {
		s.head.Seq++
		s.erased = append(s.erased, store.JournalEntry{At: s.head.Seq, Seq: rec.Seq, ID: rec.ID})
		s.rows[rec.Seq].record = nil
		t.noteMentions(s.rows[rec.Seq])
		delete(s.rows, rec.Seq)
		delete(t.rows, rec.ID)
		s.feed = append(s.feed, nil)
	}
	if forget {
		s.forgetPositions()
		sweep(s.byDigest)
		sweep(s.byKey)
		s.vectors = slices.DeleteFunc(s.vectors, func(v vector) bool { return s.rows[v.Seq] == nil })
	}
	s.head.Token = store.NewToken()
	s.known[s.head] = true
	if len(s.rows) == 0 {
		delete(t.shards, w.Shard)
	}
}

// sweep drops erased rows from an index.
func sweep[K comparable](index map[K][]*row) {
	for key, rows := range index {
		index[key] = slices.DeleteFunc(rows, func(r *row) bool { return r.record == nil })
		if len(index[key]) == 0 {
			delete(index, key)
		}
	}
}
