package loam

import (
	"slices"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// parents returns the ids of the memories that r was made from.
func parents(r *store.Record) (ids []string) {
	for _, l := range r.Links {
		if l.Type == memory.Supersedes || l.Type == memory.DerivedFrom {
			ids = append(ids, l.To)
		}
	}
	return ids
}

// children returns the ids of the memories made from r by some actions. Links point
// only back, so the way forward is in the audit entries.
func children(r *store.Record, actions ...memory.Action) (ids []string) {
	for _, e := range r.Audit {
		if e.Ref != "" && slices.Contains(actions, e.Action) {
			ids = append(ids, e.Ref)
		}
	}
	return ids
}

func kin(r *store.Record) []string {
	return append(parents(r), children(r, memory.ActionSupersede, memory.ActionMerge, memory.ActionFork)...)
}

// successor returns the id of the memory that took r's place, or "".
func successor(r *store.Record) string {
	ids := append([]string{""}, children(r, memory.ActionSupersede, memory.ActionMerge)...)
	return ids[len(ids)-1]
}

// predecessors returns the ids of the memories whose place r took, and not those that
// it was only forked from or made of.
func predecessors(r *store.Record) (ids []string) {
	merged := len(r.Audit) > 0 && r.Audit[0].Action == memory.ActionMerge
	for _, l := range r.Links {
		if l.Type == memory.Supersedes || l.Type == memory.DerivedFrom && merged {
			ids = append(ids, l.To)
		}
	}
	return ids
}

// follow returns the current version of a superseded record, or nil if it has none
// that is readable.
func follow(snap store.Snapshot, r *store.Record, readable func(*store.Record) bool) (*store.Record, error) {
	if r.Key != "" { // a key can have thousands of versions
		if held, err := snap.ByKey(r.Shard(), false, r.Key); err != nil {
			return nil, err
		} else if len(held) > 0 && readable(held[0]) {
			return held[0], nil
		}
	}
	next := func(r *store.Record) []string { return []string{successor(r)} }
	line, err := walk(snap, []*store.Record{r}, next, func(*store.Record) bool { return true })
	if err != nil || !line[len(line)-1].Status.Current() || !readable(line[len(line)-1]) {
		return nil, err
	}
	return line[len(line)-1], nil
}

// walk returns start, and then every record that next leads to by way of those that pass.
func walk(snap store.Snapshot, start []*store.Record, next func(*store.Record) []string, pass func(*store.Record) bool) ([]*store.Record, error) {
	all, seen := slices.Clone(start), map[string]bool{"": true}
	for _, r := range start {
		seen[r.ID] = true
	}
	for i := 0; i < len(all); i++ {
		ids := slices.DeleteFunc(next(all[i]), func(id string) bool { return seen[id] })
		found, err := snap.ByID(ids...)
		if err != nil {
			return nil, err
		}
		for _, r := range found {
			if pass(r) {
				all, seen[r.ID] = append(all, r), true
			}
		}
	}
	return all, nil
}
