package core

import (
	"slices"
	"time"

	"github.com/loam-memory/loam/internal/validity"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// Parents returns the ids of the memories that r was made from.
func Parents(r *store.Record) []string {
	var ids []string
	for _, l := range r.Links {
		if l.Type == memory.Supersedes || l.Type == memory.DerivedFrom {
			ids = append(ids, l.To)
		}
	}
	return ids
}

// children returns the ids of the memories that were made from r by some actions. Links
// point only back in time, so the way forward is in the audit entries.
func children(r *store.Record, actions ...memory.Action) []string {
	var ids []string
	for _, e := range r.Audit {
		if e.Ref != "" && slices.Contains(actions, e.Action) {
			ids = append(ids, e.Ref)
		}
	}
	return ids
}

// Relatives returns the ids of r's parents and children.
func Relatives(r *store.Record) []string {
	return append(Parents(r), children(r, memory.ActionSupersede, memory.ActionMerge, memory.ActionFork)...)
}

// Successor returns the id of the memory that took r's place, or "".
func Successor(r *store.Record) string {
	ids := children(r, memory.ActionSupersede, memory.ActionMerge)
	if len(ids) == 0 {
		return ""
	}
	return ids[len(ids)-1]
}

// IsEnding reports whether an entry, which is not its memory's first, says that a successor took the memory's place.
// Its Ref is empty if the successor was concealed.
func IsEnding(e memory.AuditEntry) bool {
	replaces := e.Action == memory.ActionSupersede || e.Action == memory.ActionMerge
	return replaces && !e.Status.Current() && e.Change != replacedAnother
}

// OwnEnd returns the end that r was written with, which is zero for most facts.
func OwnEnd(r *store.Record) time.Time {
	if len(r.Audit) == 0 || r.Audit[0].Status == memory.Superseded {
		return time.Time{}
	}
	return r.Audit[0].Until
}

// Predecessors returns the ids of the memories whose place r took.
func Predecessors(r *store.Record) []string { return validity.Predecessors(r) }

// LinkTargets returns the ids that r's links point to.
func LinkTargets(r *store.Record) []string {
	ids := make([]string, len(r.Links))
	for i, l := range r.Links {
		ids[i] = l.To
	}
	return ids
}

// Contests returns what stands against r since it was last undisputed.
func Contests(r *store.Record, now time.Time) []memory.Contest {
	if validity.StatusAt(r, now) != memory.Contested {
		return nil
	}
	var open []memory.Contest
	var trail validity.Trail
	for _, e := range r.Audit {
		if trail.Follow(&r.Memory, e) != memory.Contested {
			open = nil
		} else if e.Action == memory.ActionContest {
			open = append(open, memory.Contest{By: e.Ref, Reason: e.Reason})
		}
	}
	return open
}

// CurrentVersion returns the version of a superseded record that is current and has begun, or nil if it
// has none that is readable.
func CurrentVersion(snap store.Snapshot, r *store.Record, now time.Time, readable func(*store.Record) bool) (*store.Record, error) {
	if r.Key != "" { // a key can have thousands of versions, so it is quicker to ask for the current one
		holders, err := snap.ByKey(r.Shard(), false, r.Key)
		if err != nil {
			return nil, err
		}
		if len(holders) > 0 && readable(holders[0]) && !validity.Waits(&holders[0].Memory, now) {
			return holders[0], nil
		}
	}
	next := func(r *store.Record) []string { return []string{Successor(r)} }
	versions, err := Walk(snap, []*store.Record{r}, next, func(*store.Record) bool { return true })
	if err != nil {
		return nil, err
	}
	for _, v := range versions {
		if validity.StatusAt(v, now).Current() && !validity.Waits(&v.Memory, now) && readable(v) {
			return v, nil
		}
	}
	return nil, nil
}

// Walk returns start, and then every record that next leads to by way of those that pass.
func Walk(
	snap store.Snapshot, start []*store.Record, next func(*store.Record) []string, pass func(*store.Record) bool,
) ([]*store.Record, error) {
	all := slices.Clone(start)
	seen := SetOf(IDs(start))
	for i := 0; i < len(all); i++ {
		ids := slices.DeleteFunc(next(all[i]), func(id string) bool { return id == "" || seen[id] })
		found, err := snap.ByID(ids...)
		if err != nil {
			return nil, err
		}
		for _, r := range found {
			if pass(r) {
				all = append(all, r)
				seen[r.ID] = true
			}
		}
	}
	return all, nil
}
