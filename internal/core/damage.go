package core

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/loam-memory/loam/internal/storeext"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A skippingStore is a store whose snapshots read past damaged rows, if its driver can.
// It remembers where it met them.
type skippingStore struct {
	store.Store

	mu  sync.Mutex
	met map[damageSite]bool
}

// A damageSite is where a damaged row is: a memory's shard and Seq, or a kind of state record.
type damageSite struct {
	tenant    string
	shard     store.Shard
	seq       int64
	stateKind string
}

func (s *skippingStore) View(ctx context.Context, tenant string, read func(store.Snapshot) error) error {
	return s.Store.View(ctx, tenant, func(snap store.Snapshot) error {
		if skipper, ok := snap.(storeext.DamageSkipper); ok {
			skipper.SkipDamage()
		}
		err := read(snap)
		damage, _ := Skipped(snap) // this is only for the store's health, which the next read will tell
		for _, d := range damage {
			s.remember(siteOf(tenant, d))
		}
		return err
	})
}

func siteOf(tenant string, d storeext.Damage) damageSite {
	if d.Record == nil {
		return damageSite{tenant: tenant, stateKind: d.State.Kind}
	}
	return damageSite{tenant: tenant, shard: d.Record.Shard(), seq: d.Record.Seq}
}

func (s *skippingStore) remember(site damageSite) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.met[site] = true
}

// stillDamaged reports whether any row that was met is damaged yet. It reads them again,
// since another process may have repaired them.
func (s *skippingStore) stillDamaged(ctx context.Context) (bool, error) {
	s.mu.Lock()
	sites := slices.Collect(maps.Keys(s.met))
	s.mu.Unlock()
	for _, site := range sites {
		var damage []storeext.Damage
		err := s.View(ctx, site.tenant, func(snap store.Snapshot) (err error) {
			if site.seq != 0 {
				_, err = snap.BySeq(site.shard, site.seq)
			} else {
				_, err = snap.States(site.stateKind, "")
			}
			if err == nil {
				damage, err = Skipped(snap)
			}
			return err
		})
		if err != nil || len(damage) > 0 {
			return len(damage) > 0, err
		}
		s.mu.Lock()
		delete(s.met, site)
		s.mu.Unlock()
	}
	return false, nil
}

// HasDamage reports whether a row that this kernel has found damaged, in any tenant, still is.
// A store whose file has lost its contents counts as damaged too.
func (k *Kernel) HasDamage(ctx context.Context) (bool, error) {
	damaged, err := k.reads.stillDamaged(ctx)
	return damaged || k.CheckNotEmptied() != nil, err
}

// Skipped returns the damaged rows that a snapshot's reads have left out so far.
func Skipped(snap store.Snapshot) ([]storeext.Damage, error) {
	if skipper, ok := snap.(storeext.DamageSkipper); ok {
		return skipper.Skipped()
	}
	return nil, nil
}

// SkippedRecords returns the remains of the memories among the [Skipped] rows.
func SkippedRecords(snap store.Snapshot) (records []*store.Record, err error) {
	damage, err := Skipped(snap)
	for _, d := range damage {
		if d.Record != nil {
			records = append(records, d.Record)
		}
	}
	return records, err
}

// A damageLog is the damaged rows that one call has read past.
type damageLog struct {
	mu   sync.Mutex
	rows map[damageSite]storeext.Damage
}

// noteDamage adds what a snapshot has skipped to the call's log.
func (c *Call) noteDamage(snap store.Snapshot) error {
	damage, err := Skipped(snap)
	c.damage.mu.Lock()
	defer c.damage.mu.Unlock()
	for _, d := range damage {
		if c.damage.rows == nil {
			c.damage.rows = map[damageSite]storeext.Damage{}
		}
		c.damage.rows[siteOf(c.Tenant, d)] = d
	}
	return err
}

// DamageMet returns the damaged rows that the call has read past.
func (c *Call) DamageMet() []storeext.Damage {
	c.damage.mu.Lock()
	defer c.damage.mu.Unlock()
	return slices.Collect(maps.Values(c.damage.rows))
}

// CountDamaged returns how many damaged memories the call has read past that its caller may read.
func (c *Call) CountDamaged() (n int) {
	for _, d := range c.DamageMet() {
		if d.Record != nil && c.MayRead(d.Record.Shard()) {
			n++
		}
	}
	return n
}

// checkIDsAreFree explains a commit that can never succeed: one of its new records has the
// id of a damaged one, which its plan could not see.
func (c *Call) checkIDsAreFree(added []*store.Record) error {
	for _, d := range c.DamageMet() {
		if d.Record != nil && slices.ContainsFunc(added, func(r *store.Record) bool { return r.ID == d.Record.ID }) {
			return DamagedMemory(d.Record.ID)
		}
	}
	return nil
}

// Damaged returns the error for a problem with damaged rows, with advice on what to do.
func Damaged(problem string) error {
	return memory.Errorf(memory.ErrUnavailable, "%s; restore a backup, or set the damage aside by repairing the store", problem)
}

// DamagedMemory returns the error for a read that needs a damaged memory.
func DamagedMemory(id string) error { return Damaged("the memory " + id + " is damaged in the store") }

// errMissing returns the error for an id that a snapshot did not find. Only a caller who
// could read a damaged memory learns that it is there.
func errMissing(snap store.Snapshot, id string, readable func(*store.Record) bool) error {
	damaged, err := SkippedRecords(snap)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(damaged, func(r *store.Record) bool { return r.ID == id && readable(r) }) {
		return DamagedMemory(id)
	}
	return memory.Errorf(memory.ErrNotFound, "no memory has the id %s", id)
}
