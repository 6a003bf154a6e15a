package inmem

import (
	"bytes"
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/loam-memory/loam/internal/mention"
	"github.com/loam-memory/loam/store"
)

var _ mention.Finder = (*tenant)(nil)

// Each tenant has an index of its own, so the hashes need not name one.
const anyTenant = ""

func (t *tenant) Mentioning(m mention.Query) iter.Seq2[*store.Record, error] {
	found := map[*row]bool{}
	for _, hash := range mention.Sought(anyTenant, m) {
		maps.Copy(found, t.byMention[hash])
	}
	return readRows(slices.SortedFunc(maps.Keys(found), func(a, b *row) int {
		return cmp.Or(a.record.Shard().Compare(b.record.Shard()), cmp.Compare(a.record.Seq, b.record.Seq))
	}))
}

func (t *tenant) StatesMentioning(users, ids []string) ([]store.State, error) {
	sought := mention.Sought(anyTenant, mention.Query{Users: users, IDs: ids})
	isSought := func(hash int64) bool {
		_, found := slices.BinarySearch(sought, hash)
		return found
	}
	var states []store.State
	for _, s := range t.states {
		if slices.Contains(users, s.Owner.User) || slices.ContainsFunc(mention.OfState(anyTenant, s), isSought) {
			s.Value = bytes.Clone(s.Value)
			states = append(states, s)
		}
	}
	return states, nil
}

// noteMentions brings the index up to date with a row that has been rewritten or erased, or has lost a use.
func (t *tenant) noteMentions(r *row) {
	for _, hash := range r.mentions {
		delete(t.byMention[hash], r)
		if len(t.byMention[hash]) == 0 {
			delete(t.byMention, hash)
		}
	}
	r.mentions = nil
	if r.record == nil {
		return
	}
	t.addMentions(r, mention.OfRecord(anyTenant, r.record))
	for _, u := range r.uses {
		t.addMentions(r, mention.OfUse(anyTenant, u))
	}
}

func (t *tenant) addMentions(r *row, hashes []int64) {
	r.mentions = append(r.mentions, hashes...)
	for _, hash := range hashes {
		if t.byMention[hash] == nil {
			t.byMention[hash] = map[*row]bool{}
		}
		t.byMention[hash][r] = true
	}
}
