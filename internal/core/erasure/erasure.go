// Package erasure destroys memories for good. It goes in three steps:
//
//  1. A [Set] selects the records, with their earlier versions, and the summaries and learned facts made from them.
//  2. [Remove] plans one transaction that deletes them, takes their traces off the records
//     that stay, leaves tombstones, and notes that a scrub is pending.
//  3. After the commit, [Scrub] clears the text out of the index caches and the store's files.
package erasure

import (
	"cmp"
	"slices"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/mention"
	"github.com/loam-memory/loam/internal/meter"
	"github.com/loam-memory/loam/internal/validity"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// ErrNotYours refuses a writer who would erase more than its own user's private memories.
var ErrNotYours = memory.Errorf(memory.ErrForbidden, "a writer may erase only its own user's private memories; the rest takes an admin")

// A Set is the records that are to be erased. The zero value is empty.
type Set struct {
	Records []*store.Record
	// Spared is the shared memories that a selected user wrote, which stay.
	Spared []*store.Record
	// Blank, if it has a User, takes that name off the records that stay in its scopes.
	Blank core.Selection

	byID    map[string]*store.Record
	reasons map[string]string // for the tombstones, by id
	held    meter.Tally
}

// Has reports whether a memory is in the set.
func (s *Set) Has(id string) bool { return s.byID[id] != nil }

// Add adds a record, unless it is in the set already. The reason goes on its tombstone.
func (s *Set) Add(r *store.Record, reason string) {
	if s.Has(r.ID) {
		return
	}
	if s.byID == nil {
		s.byID = map[string]*store.Record{}
		s.reasons = map[string]string{}
	}
	s.Records = append(s.Records, r)
	s.byID[r.ID] = r
	s.reasons[r.ID] = reason
}

// A Request says what to erase: the memories with some ids, or else a selection.
type Request struct {
	IDs []string
	core.Selection
	// Shared also takes the shared memories that the selected user wrote.
	Shared bool
}

// Select works out what an erasure takes, from the shards that are within reach.
func Select(c *core.Call, snap store.Snapshot, req Request, inReach func(store.Shard) bool) (*Set, error) {
	set := new(Set)
	if err := set.addVersions(c, snap, req.IDs); err != nil {
		return nil, err
	}
	if len(req.IDs) == 0 {
		if err := set.addSelection(c, snap, req, inReach); err != nil {
			return nil, err
		}
	}
	err := set.addFollowers(c, snap, func(s store.Shard) bool { return inReach(s) || c.Role == memory.Admin })
	set.Spared = slices.DeleteFunc(set.Spared, func(r *store.Record) bool { return set.Has(r.ID) })
	return set, err
}

// addSelection adds the memories of a user or a scope to an empty set, and notes those that are spared.
func (s *Set) addSelection(c *core.Call, snap store.Snapshot, req Request, inReach func(store.Shard) bool) error {
	visit := func(r *store.Record) error {
		selected := req.Covers(r.Scope) && (req.User == "" || core.IsUser(r.User, req.User))
		spared := req.User != "" && core.IsShared(r.Shard()) && !req.Shared
		switch {
		case selected && spared && c.Reaches(r.Scope):
			s.Spared = append(s.Spared, r)
		case selected && inReach(r.Shard()):
			s.Add(r, "")
		default:
			return nil
		}
		return s.held.Keep(c.Ctx, r)
	}
	var err error
	if req.User == "" {
		err = core.Scan(snap, func(shard store.Shard) bool { return req.Covers(shard.Scope) }, visit)
	} else {
		err = core.ScanMentioning(snap, mention.Query{Users: core.NamesOf(req.User)}, visit)
	}
	sortRecords(s.Records)
	sortRecords(s.Spared)
	return err
}

// SelectRecords returns some records, with what was made from them but without their earlier versions.
func SelectRecords(c *core.Call, snap store.Snapshot, records []*store.Record) (*Set, error) {
	set := new(Set)
	for _, r := range records {
		set.Add(r, "")
	}
	return set, set.addFollowers(c, snap, c.MayErase)
}

// SelectSession returns those of the caller's private memories in a scope that are of its session
// and pass, with what was made from them there.
func SelectSession(tx *core.Tx, scope string, pass func(*memory.Memory) bool) (*Set, error) {
	snap, err := core.WithRemains(tx.Snap)
	if err != nil {
		return nil, err
	}
	set := new(Set)
	session := mention.Session{Shard: store.Shard{Scope: scope, Owner: memory.Owner{User: tx.User}}, Name: tx.Session}
	err = core.ScanMentioning(snap, mention.Query{Sessions: []mention.Session{session}}, func(r *store.Record) error {
		if sessionOf(r) != session || !pass(&r.Memory) {
			return nil
		}
		set.Add(r, "")
		return set.held.Keep(tx.Ctx, r)
	})
	if err != nil {
		return nil, err
	}
	return set, set.addFollowers(tx.Call, snap, func(s store.Shard) bool { return s == session.Shard })
}

// addVersions adds the memories with the given ids, and their earlier versions. One
// that was erased before is passed over, so an erasure can be run again.
func (s *Set) addVersions(c *core.Call, snap store.Snapshot, ids []string) error {
	for _, id := range ids {
		named, notFound := core.Find(snap, []string{id}, func(r *store.Record) bool { return c.MayExport(r.Shard()) })
		if notFound != nil {
			tombstone, err := Tombstone(c, snap, id)
			if tombstone == nil {
				return cmp.Or(err, notFound)
			}
			continue
		}
		if !c.MayErase(named[0].Shard()) {
			return cmp.Or(c.CheckWrite(named[0].Scope), ErrNotYours)
		}
		noRoom := s.held.Keep(c.Ctx, named[0])
		versions, err := core.Walk(snap, named, core.Predecessors, func(parent *store.Record) bool {
			isCurrent := validity.StatusAt(parent, c.Now()).Current()
			if noRoom != nil || s.Has(parent.ID) || isCurrent || !c.MayErase(parent.Shard()) {
				return false
			}
			noRoom = s.held.Keep(c.Ctx, parent)
			return true
		})
		if err := cmp.Or(err, noRoom); err != nil {
			return err
		}
		for _, r := range versions {
			s.Add(r, "")
		}
	}
	return nil
}
