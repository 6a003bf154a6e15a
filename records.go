package loam

import (
	"slices"
	"strings"

	"github.com/loam-memory/loam/internal/index"
	"github.com/loam-memory/loam/internal/rank"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// find returns the records with the given ids, in that order and once each. One
// that the caller may not read looks exactly like one that does not exist.
func find(snap store.Snapshot, ids []string, readable func(*store.Record) bool) ([]*store.Record, error) {
	if len(ids) == 0 {
		return nil, invalid("no id given")
	}
	wanted := make([]string, len(ids))
	for i, id := range ids {
		if wanted[i] = cleanID(id); !memory.ValidID(wanted[i]) {
			return nil, memory.Errorf(memory.ErrNotFound, "no memory has the id %.40q; an id is 12 letters and digits", id)
		}
	}
	found, err := snap.ByID(wanted...)
	if err != nil {
		return nil, err
	}
	byID := make(map[string]*store.Record, len(found))
	for _, r := range found {
		if readable(r) {
			byID[r.ID] = r
		}
	}
	var records []*store.Record
	for _, id := range wanted {
		r, ok := byID[id]
		if !ok {
			return nil, errMissing(snap, id, readable)
		}
		if r != nil {
			records, byID[id] = append(records, r), nil
		}
	}
	return records, nil
}

func cleanID(id string) string { return strings.ToLower(strings.TrimSpace(id)) }

// scan visits every record of the shards that pass, in order.
func scan(snap store.Snapshot, pass func(store.Shard) bool, visit func(*store.Record) error) error {
	heads, err := snap.Heads(nil, nil)
	if err != nil {
		return err
	}
	slices.SortFunc(heads, func(a, b store.Head) int { return a.Compare(b.Shard) })
	for _, h := range heads {
		if !pass(h.Shard) {
			continue
		}
		for r, err := range snap.Changes(h.Shard, 0) {
			if err == nil {
				err = visit(r)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func everyShard(store.Shard) bool { return true }

func usesOf(snap store.Snapshot, r *store.Record) ([]memory.Use, error) {
	if r.Hits == 0 {
		return nil, nil
	}
	return snap.Uses(r.ID)
}

func setOf[T comparable](items []T) map[T]bool {
	set := make(map[T]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}

// fetch reads the records of hits, in their order.
func fetch(snap store.Snapshot, views []index.View, hits []rank.Hit) ([]*store.Record, error) {
	seqOf := func(h rank.Hit) int64 { return int64(views[h.View].Details[h.Doc].Seq) }
	seqs := map[int][]int64{}
	for _, h := range hits {
		seqs[h.View] = append(seqs[h.View], seqOf(h))
	}
	found := map[int][]*store.Record{}
	for view, seqs := range seqs {
		var err error
		if found[view], err = snap.BySeq(views[view].Shard, seqs...); err != nil {
			return nil, err
		}
	}
	records := make([]*store.Record, len(hits))
	for i, h := range hits {
		at := slices.IndexFunc(found[h.View], func(r *store.Record) bool { return r.Seq == seqOf(h) })
		if at < 0 {
			return nil, memory.Errorf(memory.ErrUnavailable, "the index of scope %s names a memory that the store lacks; run 'loam doctor'", views[h.View].Shard.Scope)
		}
		records[i] = found[h.View][at]
	}
	return records, nil
}

func idsOf(records []*store.Record) []string {
	ids := make([]string, len(records))
	for i, r := range records {
		ids[i] = r.ID
	}
	return ids
}
