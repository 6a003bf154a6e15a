package core

import (
	"slices"
	"strings"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// RecordsPerRead is how many records to read in one step, when there may be many. One can be over a megabyte.
const RecordsPerRead = 32

// Find returns the records with the given ids, in that order and once each. One
// that is not readable gives the same error as one that does not exist.
func Find(snap store.Snapshot, ids []string, readable func(*store.Record) bool) ([]*store.Record, error) {
	if len(ids) == 0 {
		return nil, Invalid("no id given")
	}
	wanted := make([]string, len(ids))
	for i, id := range ids {
		wanted[i] = CleanID(id)
		if !memory.ValidID(wanted[i]) {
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
	added := make(map[string]bool, len(found))
	for _, id := range wanted {
		if byID[id] == nil {
			return nil, errMissing(snap, id, readable)
		}
		if !added[id] {
			records = append(records, byID[id])
			added[id] = true
		}
	}
	return records, nil
}

// CleanID returns an id as it is stored.
func CleanID(id string) string { return strings.ToLower(strings.TrimSpace(id)) }

// Scan visits every record of the shards that pass, in order.
func Scan(snap store.Snapshot, pass func(store.Shard) bool, visit func(*store.Record) error) error {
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
			if err != nil {
				return err
			}
			if err := visit(r); err != nil {
				return err
			}
		}
	}
	return nil
}

// EveryShard is the test that all shards pass.
func EveryShard(store.Shard) bool { return true }

// UsesOf returns a record's uses, without a read if it has none.
func UsesOf(snap store.Snapshot, r *store.Record) ([]memory.Use, error) {
	if r.Hits == 0 {
		return nil, nil
	}
	return snap.Uses(r.ID)
}

// FirstCurrent returns the first of the records that is current, or nil.
func FirstCurrent(records []*store.Record) *store.Record {
	for _, r := range records {
		if r.Status.Current() {
			return r
		}
	}
	return nil
}

// IDs returns the records' ids, in order.
func IDs(records []*store.Record) []string {
	ids := make([]string, len(records))
	for i, r := range records {
		ids[i] = r.ID
	}
	return ids
}

// ByID returns the records by their ids.
func ByID(records []*store.Record) map[string]*store.Record {
	byID := make(map[string]*store.Record, len(records))
	for _, r := range records {
		byID[r.ID] = r
	}
	return byID
}

// SetOf returns the items as a set.
func SetOf[T comparable](items []T) map[T]bool {
	set := make(map[T]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}

// ShardKey returns the key of a state record that is about a shard. It names no scope or user.
func ShardKey(s store.Shard) string { return hashOf(s.Scope, s.Owner.User, s.Owner.Session) }
