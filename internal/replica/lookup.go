package replica

import (
	"slices"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// Lookup returns the copies of those ids that the caller may read, or that have been erased, in order of id.
// Any id with a tombstone is answered as erased, unless it has been imported again since.
//
// It is how a transport learns of the erasures that [Changes] cannot tell: see there.
func Lookup(c *core.Call, ids []string) ([]Copy, error) {
	var copies []Copy
	// A snapshot may look up only so much.
	for batch := range slices.Chunk(distinctIDs(ids), core.RecordsPerRead) {
		err := c.View(func(snap store.Snapshot) error {
			found, err := lookUp(c, snap, batch)
			copies = append(copies, found...)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return copies, nil
}

// VisitNamed visits each stored record that is one of the copies, or that one of them refers to,
// whether or not the caller may read it.
func VisitNamed(c *core.Call, copies []Copy, visit func(*store.Record)) error {
	var ids []string
	for _, one := range copies {
		ids = append(ids, one.ID)
		for _, link := range one.Links {
			ids = append(ids, link.To)
		}
		for _, entry := range one.Audit {
			ids = append(ids, entry.Ref)
		}
	}
	for batch := range slices.Chunk(distinctIDs(ids), core.RecordsPerRead) {
		err := c.View(func(snap store.Snapshot) error {
			records, err := snap.ByID(batch...)
			for _, r := range records {
				visit(r)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// distinctIDs returns the valid ids, in order and once each.
func distinctIDs(ids []string) []string {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	return slices.DeleteFunc(ids, func(id string) bool { return !memory.ValidID(id) })
}

// lookUp is [Lookup] in one snapshot. It keeps the order of ids.
func lookUp(c *core.Call, snap store.Snapshot, ids []string) ([]Copy, error) {
	records, err := snap.ByID(ids...)
	if err != nil {
		return nil, err
	}
	records = slices.DeleteFunc(records, func(r *store.Record) bool { return !c.MayRead(r.Shard()) })
	live, err := outgoingCopies(c, snap, records)
	if err != nil {
		return nil, err
	}
	found := map[string]Copy{}
	for _, one := range live {
		found[one.ID] = one
	}
	missing := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return found[id].ID != "" })
	tombstones, err := state.Tombstone.GetAll(snap, missing)
	if err != nil {
		return nil, err
	}
	for _, tombstone := range tombstones {
		found[tombstone.Key] = Copy{Memory: memory.Memory{ID: tombstone.Key}, Erased: true}
	}
	var copies []Copy
	for _, id := range ids {
		if one, ok := found[id]; ok {
			copies = append(copies, one)
		}
	}
	return copies, nil
}

// outgoingCopies returns the copies of readable records, without what the caller may not know of.
// It leaves out working memories, which never travel.
func outgoingCopies(c *core.Call, snap store.Snapshot, records []*store.Record) ([]Copy, error) {
	hidden, err := core.ConcealTrail(snap, records, c.MayRead)
	if err != nil {
		return nil, err
	}
	var copies []Copy
	for _, r := range records {
		if r.Kind == memory.Working {
			continue
		}
		uses, err := core.UsesOf(snap, r)
		if err != nil {
			return nil, err
		}
		shown := hidden.From(r)
		one := Copy{Memory: shown.Memory, Audit: shown.Audit, Uses: c.VisibleUses(uses)}
		one.Seq = 0
		one.Hits = 0
		copies = append(copies, one)
	}
	return copies, nil
}
