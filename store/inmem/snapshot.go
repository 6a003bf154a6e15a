package inmem

import (
	"bytes"
	"cmp"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// shard returns the shard, or an empty one for reading.
func (t *tenant) shard(key store.Shard) *shard { return cmp.Or(t.shards[key], &shard{}) }

func (t *tenant) Heads(owners []memory.Owner, scopes []string) ([]store.Head, error) {
	var heads []store.Head
	for key, s := range t.shards {
		if (owners == nil || slices.Contains(owners, key.Owner)) && (scopes == nil || slices.Contains(scopes, key.Scope)) {
			heads = append(heads, store.Head{Shard: key, Position: s.head})
		}
	}
	return heads, nil
}

func (t *tenant) Knows(h store.Head) (bool, error) { return t.shard(h.Shard).known[h.Position], nil }

func (t *tenant) Changes(key store.Shard, after int64) iter.Seq2[*store.Record, error] {
	feed := t.shard(key).feed
	var rows []*row
	for i := after; i < int64(len(feed)); i++ {
		if r := feed[i]; r != nil && r.record != nil && r.changed == i+1 {
			rows = append(rows, r)
		}
	}
	slices.SortFunc(rows, func(a, b *row) int { return cmp.Compare(a.record.Seq, b.record.Seq) })
	return readRows(rows)
}

func readRows(rows []*row) iter.Seq2[*store.Record, error] {
	return func(yield func(*store.Record, error) bool) {
		for _, r := range rows {
			if !yield(r.read(), nil) {
				return
			}
		}
	}
}

func (t *tenant) ByID(ids ...string) ([]*store.Record, error) {
	return collect(ids, func(id string) []*row { return []*row{t.rows[id]} }), nil
}

func (t *tenant) BySeq(key store.Shard, seqs ...int64) ([]*store.Record, error) {
	return collect(seqs, func(seq int64) []*row { return []*row{t.shard(key).rows[seq]} }), nil
}

func (t *tenant) ByDigest(key store.Shard, digests ...int64) ([]*store.Record, error) {
	return collect(digests, func(digest int64) []*row { return t.shard(key).byDigest[digest] }), nil
}

func (t *tenant) ByKey(key store.Shard, all bool, keys ...string) ([]*store.Record, error) {
	return collect(keys, func(k string) []*row {
		return slices.DeleteFunc(slices.Clone(t.shard(key).byKey[k]), func(r *row) bool {
			return !all && !r.record.Status.Current()
		})
	}), nil
}

// collect reads the rows that find gives for each distinct value but the zero one.
func collect[V comparable](values []V, find func(V) []*row) []*store.Record {
	var zero V
	var records []*store.Record
	seen := map[V]bool{zero: true}
	for _, v := range values {
		if seen[v] {
			continue
		}
		seen[v] = true
		for _, r := range find(v) {
			if r != nil {
				records = append(records, r.read())
			}
		}
	}
	return records
}

func (r *row) read() *store.Record {
	rec := r.record.Clone()
	rec.Salience = 0
	rec.Hits = len(r.uses)
	rec.LastUsed = time.Time{}
	for _, u := range r.uses {
		if u.Time.After(rec.LastUsed) {
			rec.LastUsed = u.Time
		}
	}
	return rec
}

func (t *tenant) Uses(id string) ([]memory.Use, error) {
	r := cmp.Or(t.rows[id], &row{})
	return slices.SortedFunc(maps.Values(r.uses), func(a, b memory.Use) int {
		return cmp.Compare(a.Occasion(), b.Occasion())
	}), nil
}

func (t *tenant) Hits(key store.Shard) (map[int64]int, error) {
	hits := map[int64]int{}
	for seq, r := range t.shard(key).rows {
		if len(r.uses) > 0 {
			hits[seq] = len(r.uses)
		}
	}
	return hits, nil
}

func (t *tenant) States(kind, key string) ([]store.State, error) {
	var states []store.State
	for _, s := range t.states {
		if (kind == "" || s.Kind == kind) && (key == "" || s.Key == key) {
			s.Value = bytes.Clone(s.Value)
			states = append(states, s)
		}
	}
	slices.SortFunc(states, func(a, b store.State) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Key, b.Key))
	})
	return states, nil
}

func (t *tenant) StatesByKey(kind string, keys ...string) ([]store.State, error) {
	var states []store.State
	for _, key := range slices.Compact(slices.Sorted(slices.Values(keys))) {
		if s, found := t.states[[2]string{kind, key}]; found {
			s.Value = bytes.Clone(s.Value)
			states = append(states, s)
		}
	}
	return states, nil
}
