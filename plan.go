package loam

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/loam-memory/loam/internal/meter"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A plan is one attempt at a write: it reads a snapshot and builds a batch. It
// holds one copy of each record, so later steps see what earlier ones did.
type plan struct {
	*call
	snap  store.Snapshot
	now   time.Time
	batch store.Batch

	records map[string]*store.Record
	written map[*store.Record]bool
	// What load found and add added, by shard.
	shards map[store.Shard]*planned
}

type planned struct {
	byDigest map[int64][]*store.Record
	byKey    map[string][]*store.Record
}

func (c *call) newPlan(snap store.Snapshot) *plan {
	return &plan{
		call: c, snap: snap, now: c.now(), batch: store.Batch{Seen: map[store.Shard]store.Position{}},
		records: map[string]*store.Record{}, written: map[*store.Record]bool{}, shards: map[store.Shard]*planned{},
	}
}

// write commits what build plans, in one transaction. If another writer gets in
// between, it plans again, so build must start afresh each time.
func (c *call) write(build func(*plan) error) error {
	for {
		var b *store.Batch
		err := c.view(func(snap store.Snapshot) error {
			p := c.newPlan(snap)
			b = &p.batch
			if err := build(p); err != nil {
				return err
			}
			return p.notePositions()
		})
		if err != nil || len(b.Put)+len(b.Erase)+len(b.Uses)+len(b.DropUses)+len(b.States) == 0 {
			return err
		}
		if err := c.commit(b); !errors.Is(err, store.ErrStale) {
			return err
		}
	}
}

// commit commits b, and has the memories that it adds embedded later.
func (c *call) commit(b *store.Batch) error {
	if err := new(meter.Tally).Add(c.ctx, b.Put...); err != nil {
		return err
	}
	added := slices.DeleteFunc(slices.Clone(b.Put), func(r *store.Record) bool { return r.Seq != 0 })
	err := c.store.Commit(c.ctx, c.Tenant, b)
	if errors.Is(err, store.ErrStale) {
		return cmp.Or(c.checkIDsAreFree(added), err)
	}
	if err == nil && len(added) > 0 {
		c.noteHeld()
	}
	if err == nil && c.meaning != nil {
		c.meaning.Wrote(c.Tenant, added)
	}
	return err
}

// notePositions makes the batch depend on the snapshot's view of the shards it writes.
func (p *plan) notePositions() error {
	scopes := map[memory.Owner][]string{}
	for _, w := range p.batch.ByShard() {
		scopes[w.Shard.Owner] = append(scopes[w.Shard.Owner], w.Shard.Scope)
	}
	for owner, scopes := range scopes {
		heads, err := p.snap.Heads([]memory.Owner{owner}, scopes)
		if err != nil {
			return err
		}
		for _, h := range heads {
			p.batch.Seen[h.Shard] = h.Position
		}
	}
	return nil
}

func (p *plan) shard(s store.Shard) *planned {
	if p.shards[s] == nil {
		p.shards[s] = &planned{byDigest: map[int64][]*store.Record{}, byKey: map[string][]*store.Record{}}
	}
	return p.shards[s]
}

// hold swaps the records of a read for the plan's own copies.
func (p *plan) hold(found []*store.Record, err error) ([]*store.Record, error) {
	for i, r := range found {
		if p.records[r.ID] == nil {
			p.track(r)
		}
		found[i] = p.records[r.ID]
	}
	return found, err
}

func (p *plan) track(r *store.Record) {
	p.records[r.ID] = r
	s := p.shard(r.Shard())
	if r.Digest != 0 {
		s.byDigest[r.Digest] = append(s.byDigest[r.Digest], r)
	}
	if r.Key != "" {
		s.byKey[r.Key] = append(s.byKey[r.Key], r)
	}
}

// load reads, in a few queries, every record that the memories might repeat or displace.
func (p *plan) load(memories ...*pending) error {
	digests, keys := map[store.Shard][]int64{}, map[store.Shard][]string{}
	for _, m := range memories {
		if m.Digest != 0 {
			digests[m.Shard()] = append(digests[m.Shard()], m.Digest)
		}
		if m.Key != "" {
			keys[m.Shard()] = append(keys[m.Shard()], m.Key)
		}
	}
	for s := range digests {
		if _, err := p.hold(p.snap.ByDigest(s, digests[s]...)); err != nil {
			return err
		}
		if _, err := p.hold(p.snap.ByKey(s, false, keys[s]...)); err != nil {
			return err
		}
	}
	return nil
}

// twins returns the loaded records that r repeats, leaving out expired ones.
func (p *plan) twins(r *store.Record) (twins []*store.Record) {
	for _, old := range p.shard(r.Shard()).byDigest[r.Digest] {
		if old != r && !old.Expired(p.now) && repeats(&r.Memory, &old.Memory) {
			twins = append(twins, old)
		}
	}
	return twins
}

// holder returns the loaded record, other than r, that is current under r's key.
func (p *plan) holder(r *store.Record) *store.Record {
	for _, old := range slices.Backward(p.shard(r.Shard()).byKey[r.Key]) {
		if old != r && old.Status.Current() {
			return old
		}
	}
	return nil
}

// put has the batch write r as it stands at the end of the plan.
func (p *plan) put(r *store.Record) {
	if p.records[r.ID] == nil {
		p.track(r)
	}
	if !p.written[r] {
		p.written[r] = true
		p.batch.Put = append(p.batch.Put, r)
	}
}

// audit writes r, with an entry for what has just been done to it.
// If the clock has gone back, the entry still comes after the last, or the store would
// seem to have held two versions at once.
func (p *plan) audit(r *store.Record, e memory.AuditEntry) {
	e.Actor, e.Time, e.Status, e.Until = p.Actor(), p.now, r.Status, r.Until
	if last := lastChanged(r); last.After(p.now) {
		if e.Time = last.Add(time.Microsecond); r.RetiredAt.Equal(p.now) {
			r.RetiredAt = e.Time
		}
	}
	r.Audit = append(r.Audit, e)
	p.put(r)
}

func lastChanged(r *store.Record) time.Time {
	if len(r.Audit) == 0 {
		return r.RecordedAt
	}
	return r.Audit[len(r.Audit)-1].Time
}

// edit returns the records with the given ids, for a caller that may change them.
func (p *plan) edit(ids []string, readable func(*store.Record) bool) ([]*store.Record, error) {
	records, err := p.hold(find(p.snap, ids, readable))
	if err != nil {
		return nil, err
	}
	for _, r := range records {
		if err := p.mayChange(r); err != nil {
			return nil, err
		}
	}
	return records, nil
}
