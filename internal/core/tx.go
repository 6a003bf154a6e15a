package core

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/internal/meter"
	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A Tx is one attempt at a write: it reads a snapshot and builds a batch. It holds one
// copy of each record, so later steps see what earlier ones did.
type Tx struct {
	*Call
	Snap store.Snapshot
	// Time is the time of every change in the batch.
	Time  time.Time
	Batch store.Batch

	records     map[string]*store.Record
	written     map[*store.Record]bool
	shards      map[store.Shard]*heldShard
	afterCommit []func() error
}

// A heldShard finds the records that a transaction holds of one shard.
type heldShard struct {
	byDigest map[int64][]*store.Record
	byKey    map[string][]*store.Record
}

// NewTx returns a transaction on a snapshot. Only [Call.Write] commits one, so this is for a trial.
func (c *Call) NewTx(snap store.Snapshot) *Tx {
	return &Tx{
		Call:    c,
		Snap:    snap,
		Time:    c.Now(),
		Batch:   store.Batch{Seen: map[store.Shard]store.Position{}},
		records: map[string]*store.Record{},
		written: map[*store.Record]bool{},
		shards:  map[store.Shard]*heldShard{},
	}
}

// Write commits what plan puts in the transaction, all or nothing. If another writer gets in
// between, it calls plan again, so plan must start afresh each time.
func (c *Call) Write(plan func(*Tx) error) error {
	for {
		var tx *Tx
		err := c.View(func(snap store.Snapshot) error {
			tx = c.NewTx(snap)
			if err := plan(tx); err != nil {
				return err
			}
			return tx.notePositions()
		})
		if err != nil {
			return err
		}
		err = c.commit(&tx.Batch)
		if errors.Is(err, store.ErrStale) {
			continue
		}
		if err != nil {
			return err
		}
		for _, step := range tx.afterCommit {
			err = errors.Join(err, step())
		}
		return err
	}
}

// AfterCommit has a step run once the transaction has committed. Its error is the write's.
func (tx *Tx) AfterCommit(step func() error) { tx.afterCommit = append(tx.afterCommit, step) }

// commit commits b, and tells the jobs of the memories that it adds.
func (c *Call) commit(b *store.Batch) error {
	if len(b.Put)+len(b.Erase)+len(b.Uses)+len(b.DropUses)+len(b.States) == 0 {
		return nil
	}
	if err := new(meter.Tally).Add(c.Ctx, b.Put...); err != nil {
		return err
	}
	added := slices.DeleteFunc(slices.Clone(b.Put), func(r *store.Record) bool { return r.Seq != 0 })
	err := c.Store.Commit(c.Ctx, c.Tenant, b)
	if errors.Is(err, store.ErrStale) {
		return cmp.Or(c.checkIDsAreFree(added), err)
	}
	if err != nil || len(added) == 0 {
		return err
	}
	c.NoteHeld()
	c.tellJobs(c.Tenant, added)
	return nil
}

// notePositions makes the batch depend on the snapshot's view of the shards that it writes.
func (tx *Tx) notePositions() error {
	scopes := map[memory.Owner][]string{}
	for _, w := range tx.Batch.ByShard() {
		scopes[w.Shard.Owner] = append(scopes[w.Shard.Owner], w.Shard.Scope)
	}
	for owner, scopes := range scopes {
		heads, err := tx.Snap.Heads([]memory.Owner{owner}, scopes)
		if err != nil {
			return err
		}
		for _, h := range heads {
			tx.Batch.Seen[h.Shard] = h.Position
		}
	}
	return nil
}

func (tx *Tx) shard(s store.Shard) *heldShard {
	if tx.shards[s] == nil {
		tx.shards[s] = &heldShard{byDigest: map[int64][]*store.Record{}, byKey: map[string][]*store.Record{}}
	}
	return tx.shards[s]
}

// Hold takes the results of a read, and swaps each record for the transaction's own copy.
func (tx *Tx) Hold(found []*store.Record, err error) ([]*store.Record, error) {
	for i, r := range found {
		if tx.records[r.ID] == nil {
			if err := tx.checkSeenContests(r); err != nil {
				return nil, err
			}
			tx.track(r)
		}
		found[i] = tx.records[r.ID]
	}
	return found, err
}

// Held returns the record with an id that the transaction has read or added, or nil.
func (tx *Tx) Held(id string) *store.Record { return tx.records[id] }

// HeldVersions returns the held records that have r's shard and key.
func (tx *Tx) HeldVersions(r *store.Record) []*store.Record {
	return slices.Clone(tx.shard(r.Shard()).byKey[r.Key])
}

// HeldWithDigest returns the held records that have r's shard and digest.
func (tx *Tx) HeldWithDigest(r *store.Record) []*store.Record {
	return slices.Clone(tx.shard(r.Shard()).byDigest[r.Digest])
}

func (tx *Tx) track(r *store.Record) {
	tx.records[r.ID] = r
	s := tx.shard(r.Shard())
	if r.Digest != 0 {
		s.byDigest[r.Digest] = append(s.byDigest[r.Digest], r)
	}
	if r.Key != "" {
		s.byKey[r.Key] = append(s.byKey[r.Key], r)
	}
}

// Edit holds and returns the records with the given ids, if the caller may change them all.
func (tx *Tx) Edit(ids []string, readable func(*store.Record) bool) ([]*store.Record, error) {
	records, err := tx.Hold(Find(tx.Snap, ids, readable))
	if err != nil {
		return nil, err
	}
	for _, r := range records {
		if err := tx.CheckChange(r); err != nil {
			return nil, err
		}
	}
	return records, nil
}

// Put has the batch write r as it stands at the end of the transaction.
func (tx *Tx) Put(r *store.Record) {
	if tx.records[r.ID] == nil {
		tx.track(r)
	}
	if !tx.written[r] {
		tx.written[r] = true
		tx.Batch.Put = append(tx.Batch.Put, r)
	}
}

// Audit writes r, with an entry for what has just been done to it.
func (tx *Tx) Audit(r *store.Record, e memory.AuditEntry) {
	e.Actor = tx.Actor()
	e.Time = tx.Time
	e.Status = r.Status
	e.Until = r.Until
	// If the clock has gone back, the entry still comes after the last one. Otherwise the
	// store would seem to have held two versions at once.
	if last := LastChanged(r); last.After(tx.Time) {
		e.Time = last.Add(time.Microsecond)
		if r.RetiredAt.Equal(tx.Time) {
			r.RetiredAt = e.Time
		}
	}
	r.Audit = append(r.Audit, e)
	tx.Put(r)
}

// LastChanged returns the time of r's latest audit entry.
func LastChanged(r *store.Record) time.Time {
	if len(r.Audit) == 0 {
		return r.RecordedAt
	}
	return r.Audit[len(r.Audit)-1].Time
}

// HasEnded reports whether this transaction has made r no longer current.
func (tx *Tx) HasEnded(r *store.Record) bool { return tx.written[r] && !tx.IsCurrent(r) }

// PutState writes a state record at the version that was read. One with no Value is deleted.
func (tx *Tx) PutState(s store.State) { tx.Batch.States = append(tx.Batch.States, s) }

// A Sweep says which marks, cursors and indexes a scrub must look at. The zero value means all. Its JSON is a stored format.
type Sweep struct {
	// Listed limits it to the marks that name one of the IDs, and to the cursors of the emptied Shards, by [ShardKey].
	Listed bool     `json:"listed,omitempty"`
	IDs    []string `json:"ids,omitempty"`
	Shards []string `json:"shards,omitempty"`
	// Indexes holds the [index.Name] of each shard that was written, if it is Listed. [Tx.MarkScrubPending] fills it.
	Indexes []string `json:"indexes,omitempty"`
}

// MarkScrubPending records that the batch, if it writes anything so far, leaves text in files that must
// be scrubbed. The record is deleted once they are clean, so a crash in between is not forgotten.
func (tx *Tx) MarkScrubPending(sweep Sweep) {
	if len(tx.Batch.Erase)+len(tx.Batch.Put)+len(tx.Batch.States) == 0 {
		return
	}
	if sweep.Listed {
		for _, w := range tx.Batch.ByShard() {
			sweep.Indexes = append(sweep.Indexes, index.Name(tx.Tenant, w.Shard))
		}
	}
	pending := state.PendingScrub.New(memory.NewID())
	pending.Value, _ = json.Marshal(sweep) // it holds only strings
	tx.PutState(pending)
}

// DeleteState deletes a state record that was read.
func (tx *Tx) DeleteState(s store.State) {
	s.Value = nil
	tx.PutState(s)
}
