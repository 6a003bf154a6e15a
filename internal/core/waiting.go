package core

import (
	"slices"
	"time"

	"github.com/loam-memory/loam/internal/search/dates"
	"github.com/loam-memory/loam/internal/validity"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// This file keeps a fact's versions end to end while one of them waits for its date.
// Package validity says what "waiting" and "outgoing" mean.

// IsCurrent reports whether r is current as callers see it, which an outgoing version is.
func (tx *Tx) IsCurrent(r *store.Record) bool { return validity.StatusAt(r, tx.Time).Current() }

// Waits reports whether r's date is still to come.
func (tx *Tx) Waits(r *store.Record) bool { return validity.Waits(&r.Memory, tx.Time) }

// Day returns the date of t in the caller's time zone, for a message.
func (c *Call) Day(t time.Time) string { return dates.FormatDay(t, c.Zone) }

// InForceByKey returns the versions of some keys that are in force in a shard.
func InForceByKey(snap store.Snapshot, shard store.Shard, now time.Time, keys ...string) ([]*store.Record, error) {
	isNotInForce := func(r *store.Record) bool { return !validity.InForce(r, now) }
	found, err := snap.ByKey(shard, false, keys...)
	if err != nil {
		return nil, err
	}
	// A key can have thousands of versions, so they are read only if its last one has not begun, or is gone.
	begun := map[string]bool{}
	for _, r := range found {
		begun[r.Key] = !validity.Waits(&r.Memory, now)
	}
	others := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return begun[key] })
	versions, err := snap.ByKey(shard, true, others...)
	return slices.DeleteFunc(append(found, versions...), isNotInForce), err
}

// Following returns the waiting version that is to take r's place, or nil.
func (tx *Tx) Following(r *store.Record) (*store.Record, error) {
	return tx.following(r, func(*store.Record) bool { return true })
}

// following is Following among the records that stay.
func (tx *Tx) following(r *store.Record, stays func(*store.Record) bool) (*store.Record, error) {
	seen := map[string]bool{"": true}
	for r != nil && !r.Until.IsZero() && !seen[Successor(r)] {
		id := Successor(r)
		seen[id] = true
		if _, err := tx.Hold(tx.Snap.ByID(id)); err != nil {
			return nil, err
		}
		r = tx.Held(id)
		if r != nil && stays(r) && tx.IsCurrent(r) && tx.Waits(r) {
			return r, nil
		}
	}
	return nil, nil
}

// InsertBefore has next, which has just replaced an outgoing version, hold only until the following one begins.
func (tx *Tx) InsertBefore(next, outgoing, following *store.Record) error {
	if next.Shard() != outgoing.Shard() || next.Key != outgoing.Key || !next.At.Before(following.At) {
		return Conflict("%s is already replaced from %s, so a revision of it must be dated before that, "+
			"and keep its key, scope and privacy; or revise the version that waits, which 'loam history %[1]s' shows",
			outgoing.ID, tx.Day(following.At))
	}
	tx.handOver(next, []*store.Record{outgoing}, following)
	return nil
}

// Withdraw lets the versions that a waiting fact was to replace hold on, because that fact is about to be
// retracted or erased. It changes only records that stay.
func (tx *Tx) Withdraw(waiting *store.Record, stays func(*store.Record) bool) error {
	if !tx.Waits(waiting) || !tx.IsCurrent(waiting) {
		return nil
	}
	following, err := tx.following(waiting, stays)
	if err != nil {
		return err
	}
	earlier, err := tx.versionsEndedBy(waiting)
	if err != nil {
		return err
	}
	for _, r := range earlier {
		if !stays(r) || !validity.IsOutgoing(r, tx.Time) || tx.CheckChange(r) != nil {
			continue
		}
		if err := tx.Load(&Pending{Record: *r}); err != nil {
			return err
		}
		holder := tx.KeyHolder(r)
		if following == nil && holder != nil && holder.ID != waiting.ID && stays(holder) {
			continue // its key has gone to another fact meanwhile
		}
		tx.reinstate(r)
		if following != nil {
			tx.Replace(r, following, "")
			tx.Put(following)
		}
	}
	return nil
}

// versionsEndedBy holds and returns r's predecessors. In place of one that was corrected before
// it began, it returns that one's predecessors.
func (tx *Tx) versionsEndedBy(r *store.Record) ([]*store.Record, error) {
	var ended []*store.Record
	seen := map[string]bool{r.ID: true}
	for todo := []*store.Record{r}; len(todo) > 0; todo = todo[1:] {
		found, err := tx.Hold(tx.Snap.ByID(Predecessors(todo[0])...))
		if err != nil {
			return nil, err
		}
		for _, parent := range found {
			if seen[parent.ID] || Successor(parent) != todo[0].ID { // another version may have come in between
				continue
			}
			seen[parent.ID] = true
			if validity.IsEmpty(&parent.Memory) {
				todo = append(todo, parent)
			} else {
				ended = append(ended, parent)
			}
		}
	}
	return ended, nil
}

// The reasons of the restorations that Loam makes by itself. They are a stored format: a merge goes by them.
const (
	SuccessorWithdrawn = "the version that was to replace it was withdrawn"
	RestoredByUse      = "used"
)

// reinstate gives an outgoing version the status and the end that it would have had if nothing had replaced it.
func (tx *Tx) reinstate(r *store.Record) {
	r.Status = validity.StatusAt(r, tx.Time)
	r.RetiredAt = time.Time{}
	r.Until = OwnEnd(r)
	tx.Audit(r, memory.AuditEntry{Action: memory.ActionRestore, Reason: SuccessorWithdrawn})
}

// A Gap is a place among a fact's versions, where one of the versions waits.
type Gap struct {
	ended     []*store.Record
	following *store.Record
}

// GapFor returns the place of a retracted or archived record that is about to be restored, if the record waits or
// is followed by a version that does. It returns nil if neither is so, or if another value has taken that place.
func (tx *Tx) GapFor(r *store.Record) (*Gap, error) {
	if r.Key == "" {
		return tx.gapByLinks(r)
	}
	holder := tx.KeyHolder(r)
	if holder == nil || !tx.Waits(r) && !tx.Waits(holder) {
		return nil, nil
	}
	if _, err := tx.Hold(tx.Snap.ByKey(r.Shard(), true, r.Key)); err != nil {
		return nil, err
	}
	versions := slices.DeleteFunc(slices.Clone(tx.shard(r.Shard()).byKey[r.Key]), func(v *store.Record) bool { return v == r })
	start := tx.Time
	if tx.Waits(r) {
		start = r.At
	}
	ended, following := tx.neighbours(start, tx.Waits(r), versions)
	if slices.ContainsFunc(ended, func(v *store.Record) bool { return !tx.Waits(r) || v.At.Equal(r.At) }) {
		return nil, nil
	}
	return &Gap{ended: ended, following: following}, nil
}

// gapByLinks is GapFor for a record with no key, whose versions are known only by their links.
func (tx *Tx) gapByLinks(r *store.Record) (*Gap, error) {
	following, err := tx.Following(r)
	if err != nil {
		return nil, err
	}
	gap := &Gap{following: following}
	if tx.Waits(r) {
		gap.ended, err = tx.versionsEndedBy(r)
		gap.ended = slices.DeleteFunc(gap.ended, func(v *store.Record) bool { return !v.Status.Current() || tx.CheckChange(v) != nil })
	}
	return gap, err
}

// Fill puts a record that has just been restored in its gap.
func (tx *Tx) Fill(gap *Gap, r *store.Record) {
	for _, old := range gap.ended {
		tx.Replace(old, r, "")
	}
	if gap.following != nil {
		tx.handOver(r, gap.ended, gap.following)
	}
}
