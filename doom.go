package loam

import (
	"cmp"
	"slices"

	"github.com/loam-memory/loam/internal/meter"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// doomed is the records that are to be erased, and the name that is to be blanked.
type doomed struct {
	records []*store.Record
	byID    map[string]*store.Record
	reasons map[string]string // for their audit entries, by id
	spared  []*store.Record   // shared, and written by the user
	held    meter.Tally

	user   string
	within Selection
}

func (d *doomed) has(id string) bool {
	return d.byID[id] != nil
}

func (d *doomed) checkApproved(ids []string) error {
	approved := slices.Sorted(slices.Values(ids))
	for _, r := range d.records {
		if _, ok := slices.BinarySearch(approved, r.ID); !ok && ids != nil {
			return conflict("nothing was erased: %s would go too, and was not in the preview; look again", r.ID)
		}
	}
	return nil
}

func (d *doomed) add(r *store.Record, reason string) {
	if d.reasons == nil {
		d.byID, d.reasons = map[string]*store.Record{}, map[string]string{}
	}
	if !d.has(r.ID) {
		d.records, d.byID[r.ID], d.reasons[r.ID] = append(d.records, r), r, reason
	}
}

// doom works out what an erasure takes, from the shards within reach.
func (c *call) doom(snap store.Snapshot, er Erasure, reach func(store.Shard) bool) (*doomed, error) {
	d := new(doomed)
	if len(er.IDs) > 0 {
		if err := c.doomVersions(snap, d, er.IDs); err != nil {
			return nil, err
		}
	}
	var summaries []*store.Record
	err := scan(snap, everyShard, func(r *store.Record) error {
		selected := len(er.IDs) == 0 && er.covers(r.Scope) && (er.User == "" || r.User == er.User)
		kept := true
		switch shared := r.Owner() == (memory.Owner{}); {
		case selected && er.User != "" && shared && !er.Shared && c.reaches(r.Scope):
			d.spared = append(d.spared, r)
		case selected && reach(r.Shard()):
			d.add(r, "")
		default:
			kept = false
		}
		if r.Kind == memory.Summary && (reach(r.Shard()) || c.Role == memory.Admin) {
			summaries = append(summaries, r)
			kept = true
		}
		if !kept {
			return nil
		}
		return d.held.Keep(c.ctx, r)
	})
	d.addSummaries(summaries)
	d.spared = slices.DeleteFunc(d.spared, func(r *store.Record) bool { return d.has(r.ID) })
	return d, err
}

// doomVersions adds the memories with the given ids, and their earlier versions. One
// that was erased before is passed over, so an erasure can be run again.
func (c *call) doomVersions(snap store.Snapshot, d *doomed, ids []string) error {
	for _, id := range ids {
		named, err := find(snap, []string{id}, func(r *store.Record) bool { return c.keeps(r.Shard()) })
		if err != nil {
			if entry, stateErr := c.tombstone(snap, id); entry == nil {
				return cmp.Or(stateErr, err)
			}
			continue
		}
		if !c.erases(named[0].Shard()) {
			return cmp.Or(c.mayWrite(named[0].Scope), errNotYours)
		}
		noRoom := d.held.Keep(c.ctx, named[0])
		versions, err := walk(snap, named, predecessors, func(parent *store.Record) bool {
			if noRoom != nil || d.has(parent.ID) || parent.Status.Current() || !c.erases(parent.Shard()) {
				return false
			}
			noRoom = d.held.Keep(c.ctx, parent)
			return true
		})
		if err := cmp.Or(err, noRoom); err != nil {
			return err
		}
		for _, r := range versions {
			d.add(r, "")
		}
	}
	return nil
}

// addSummaries adds the summaries made from anything doomed, and those made from them.
// One that names no sources is taken to cover the earlier episodes of its session.
func (d *doomed) addSummaries(summaries []*store.Record) {
	type conversation struct {
		shard   store.Shard
		session string
	}
	madeFrom, unsourced := map[string][]*store.Record{}, map[conversation][]*store.Record{}
	for _, s := range summaries {
		for _, id := range parents(s) {
			madeFrom[id] = append(madeFrom[id], s)
		}
		if len(parents(s)) == 0 && s.Session != "" {
			unsourced[conversation{s.Shard(), s.Session}] = append(unsourced[conversation{s.Shard(), s.Session}], s)
		}
	}
	for i := 0; i < len(d.records); i++ {
		r := d.records[i]
		for _, s := range madeFrom[r.ID] {
			d.add(s, "")
		}
		for _, s := range unsourced[conversation{r.Shard(), r.Session}] {
			if r.Kind == memory.Episode && s.Seq > r.Seq {
				d.add(s, "")
			}
		}
	}
}
