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
	var followers []*store.Record
	err := core.Scan(snap, core.EveryShard, func(r *store.Record) error {
		selected := len(req.IDs) == 0 && req.Covers(r.Scope) && (req.User == "" || core.IsUser(r.User, req.User))
		spared := req.User != "" && core.IsShared(r.Shard()) && !req.Shared
		// Its sources may come later in the scan.
		mayFollow := followsItsSources(r) && (inReach(r.Shard()) || c.Role == memory.Admin)
		switch {
		case selected && spared && c.Reaches(r.Scope):
			set.Spared = append(set.Spared, r)
		case selected && inReach(r.Shard()):
			set.Add(r, "")
		case !mayFollow:
			return nil
		}
		if mayFollow {
			followers = append(followers, r)
		}
		return set.held.Keep(c.Ctx, r)
	})
	set.addFollowers(followers)
	set.Spared = slices.DeleteFunc(set.Spared, func(r *store.Record) bool { return set.Has(r.ID) })
	return set, err
}

// SelectRecords returns some records, with what was made from them but without their earlier versions.
func SelectRecords(c *core.Call, snap store.Snapshot, records []*store.Record) (*Set, error) {
	set := new(Set)
	for _, r := range records {
		set.Add(r, "")
	}
	var followers []*store.Record
	err := core.Scan(snap, c.MayErase, func(r *store.Record) error {
		if !followsItsSources(r) {
			return nil
		}
		followers = append(followers, r)
		return set.held.Keep(c.Ctx, r)
	})
	set.addFollowers(followers)
	return set, err
}

// SelectPrivate returns those of the caller's private memories in a scope that pass, with what was made from them.
func SelectPrivate(tx *core.Tx, scope string, pass func(*memory.Memory) bool) (*Set, error) {
	snap, err := core.WithRemains(tx.Snap)
	if err != nil {
		return nil, err
	}
	set := new(Set)
	var followers []*store.Record
	for r, err := range snap.Changes(store.Shard{Scope: scope, Owner: memory.Owner{User: tx.User}}, 0) {
		if err != nil {
			return nil, err
		}
		switch {
		case pass(&r.Memory):
			set.Add(r, "")
		case followsItsSources(r):
			followers = append(followers, r)
		default:
			continue
		}
		if err := set.held.Keep(tx.Ctx, r); err != nil {
			return nil, err
		}
	}
	set.addFollowers(followers)
	return set, nil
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

// followsItsSources reports whether a record is erased with the memories that it was made from.
func followsItsSources(r *store.Record) bool {
	return r.Kind == memory.Summary || core.Evidence(r) != nil
}

// addFollowers adds the summaries of anything in the set, and the learned facts whose evidence is all in it.
func (s *Set) addFollowers(followers []*store.Record) {
	var summaries []*store.Record
	for _, r := range followers {
		if r.Kind == memory.Summary {
			summaries = append(summaries, r)
		} else if !slices.ContainsFunc(core.Evidence(r), func(id string) bool { return !s.Has(id) }) {
			s.Add(r, "")
		}
	}
	s.addSummaries(summaries)
}

// addSummaries adds the summaries made from anything in the set, and those made from them.
// One that names no sources is taken to cover the earlier episodes of its session.
func (s *Set) addSummaries(summaries []*store.Record) {
	type conversation struct {
		shard   store.Shard
		session string
	}
	bySource := map[string][]*store.Record{}
	unsourced := map[conversation][]*store.Record{}
	for _, summary := range summaries {
		sources := core.Parents(summary)
		for _, id := range sources {
			bySource[id] = append(bySource[id], summary)
		}
		if len(sources) == 0 && summary.Session != "" {
			of := conversation{summary.Shard(), summary.Session}
			unsourced[of] = append(unsourced[of], summary)
		}
	}
	for i := 0; i < len(s.Records); i++ { // the set grows meanwhile
		r := s.Records[i]
		for _, summary := range bySource[r.ID] {
			s.Add(summary, "")
		}
		for _, summary := range unsourced[conversation{r.Shard(), r.Session}] {
			if r.Kind == memory.Episode && summary.Seq > r.Seq {
				s.Add(summary, "")
			}
		}
	}
}
