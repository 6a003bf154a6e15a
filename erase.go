package loam

import (
	"cmp"
	"context"
	"slices"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// An Erasure says what to destroy: some memories, or a selection.
type Erasure struct {
	// IDs names memories, which go with their earlier versions.
	IDs []string
	// Selection takes a scope whole. Of a user, it takes the private memories and
	// state, and blanks the user's name on the rest.
	Selection
	// Shared also takes the shared memories that the user wrote.
	Shared bool
	// DryRun changes nothing, and reports what would go.
	DryRun bool
}

// Erased is what an erasure did, or would do.
type Erased struct {
	Erased int `json:"erased"`
	// Memories is what would be erased. Only a dry run fills it.
	Memories []memory.Memory `json:"memories,omitempty"`
	// Shared lists the shared memories that the user wrote, which stay.
	Shared []memory.Memory `json:"shared,omitempty"`
	// Blanked counts the memories that stay, and lose the user's name.
	Blanked int `json:"blanked,omitempty"`
}

// Erase destroys memories of any kind and status, with the summaries made from them.
// When it returns nil their text is in no file that Loam owns, and no engine returns
// it; other machines drop their index caches within a minute. For each, an audit entry
// without content remains.
//
// If the files cannot be scrubbed it returns [memory.ErrUnavailable], though the
// memories are gone, and the next erasure or repair finishes the job. An admin may
// erase anything, and a writer its own user's private memories.
func (e *Engine) Erase(ctx context.Context, caller memory.Caller, er Erasure) (Erased, error) {
	c, err := e.begin(ctx, caller, "erase", memory.Writer)
	if err != nil {
		return Erased{}, err
	}
	defer c.end()
	if er.Selection, err = er.clean(); err != nil {
		return Erased{}, err
	}
	if err := c.checkErasure(er); err != nil {
		return Erased{}, err
	}

	var result Erased
	var gone *doomed
	err = c.write(func(p *plan) (err error) {
		if gone, err = c.doom(p.snap, er, c.erases); err != nil {
			return err
		}
		result = Erased{Erased: len(gone.records)}
		if c.Role == memory.Admin {
			gone.user, gone.within = er.User, er.Selection
		}
		if result.Blanked, err = p.remove(gone); err != nil {
			return err
		}
		if er.User != "" {
			if err := p.removeStates(er.Selection); err != nil {
				return err
			}
		}
		result.Shared = presentAll(gone.spared, p.now)
		if er.DryRun {
			result.Memories, p.batch = presentAll(gone.records, p.now), store.Batch{}
		}
		p.owe()
		return nil
	})
	if err != nil {
		return Erased{}, err
	}
	if er.DryRun {
		return result, nil
	}
	if result.Erased > 0 {
		c.publish(memory.EventErased, "", idsOf(gone.records)...)
	}
	return result, c.scrub()
}

func (c *call) checkErasure(er Erasure) error {
	selects := er.User != "" || er.Scope != ""
	switch {
	case selects == (len(er.IDs) > 0):
		return invalid("say what to erase: either ids, or a user or scope")
	case er.Shared && er.User == "":
		return invalid("shared memories are selected by the user who wrote them, and none is given")
	case c.Role != memory.Admin && selects && (er.User != c.User || c.User == "" || er.Shared):
		return errNotYours
	case er.Scope != "":
		return c.mayWrite(er.Scope)
	}
	return nil
}

var errNotYours = memory.Errorf(memory.ErrForbidden, "a writer may erase only its own user's private memories; the rest takes an admin")

// erases reports whether a shard is the caller's to erase from.
func (c *call) erases(s store.Shard) bool {
	return c.mayWrite(s.Scope) == nil && (c.Role == memory.Admin || c.owns(s.Owner))
}

// doomed is the records that are to be erased, and the name that is to be blanked.
type doomed struct {
	records []*store.Record
	// reasons has each one's id, and the reason for its audit entry.
	reasons map[string]string
	spared  []*store.Record // shared, and written by the user

	user   string
	within Selection
}

func (d *doomed) has(id string) bool {
	_, ok := d.reasons[id]
	return ok
}

func (d *doomed) add(r *store.Record, reason string) {
	if d.reasons == nil {
		d.reasons = map[string]string{}
	}
	if !d.has(r.ID) {
		d.records, d.reasons[r.ID] = append(d.records, r), reason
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
		switch shared := r.Owner() == (memory.Owner{}); {
		case selected && er.User != "" && shared && !er.Shared && c.reaches(r.Scope):
			d.spared = append(d.spared, r)
		case selected && reach(r.Shard()):
			d.add(r, "")
		}
		if r.Kind == memory.Summary && (reach(r.Shard()) || c.Role == memory.Admin) {
			summaries = append(summaries, r)
		}
		return nil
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
		versions, err := walk(snap, named, parents, func(parent, child *store.Record) bool {
			return !d.has(parent.ID) && replacedBy(parent, child) && c.erases(parent.Shard())
		})
		if err != nil {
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
