package core

import (
	"slices"
	"time"

	"github.com/loam-memory/loam/internal/validity"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// This file has what the kernel knows of the clashes between changes that were made in different stores.
// Package replica settles them.

// The Change of each audit entry that settles a clash. They are a stored format.
const (
	LostKey            = "its key was given two values apart, and the other is later"
	LostCrossing       = "each of two facts was said to replace the other, and the other is later"
	WonCrossing        = "each of two facts was said to replace the other, and this one is later"
	WrittenTwice       = "the same fact was written in two places"
	EndedWithTwin      = "the same fact was ended in another place"
	EndedSooner        = "a version from another place follows it"
	SuccessorCameFirst = "its next version arrived ahead of this change"
)

// correctedTwice is the reason of the marks between two corrections of one fact.
const correctedTwice = "one fact was corrected in two ways, in two places"

// lossReasons are the reasons of the marks between a fact that lost a conflict and the winner. An entry's Change
// speaks of the loser alone, but these are shown with both facts.
var lossReasons = map[string]string{
	LostKey:      "one key was given two values, in two places, and the later value holds",
	LostCrossing: "each was said to replace the other, in two places, and the later fact holds",
}

// conflictDecided is the Change of the entry by which someone decides on a fact that lost a conflict. It is a stored format.
const conflictDecided = "its conflict was decided"

// SettlesClash reports whether a merge wrote an entry to settle a clash.
func SettlesClash(e memory.AuditEntry) bool {
	changes := []string{LostKey, LostCrossing, WonCrossing, WrittenTwice, EndedWithTwin, EndedSooner, SuccessorCameFirst}
	return slices.Contains(changes, e.Change)
}

// LostTo returns the id of the fact to which r lost a conflict that nobody has decided on, and the reason. The id is
// "" if there is none. A fact that turns out to have been ended by someone before it lost has no conflict.
func LostTo(r *store.Record) (winner, reason string) {
	for i, e := range r.Audit {
		switch {
		case e.Status.Current() || e.Change == conflictDecided:
			winner = ""
		case i == 0 || !IsEnding(e):
		case e.Change == LostCrossing, e.Change == LostKey && wasCurrentBefore(r, i):
			winner = e.Ref
			reason = e.Change
		case !SettlesClash(e):
			winner = ""
		}
	}
	return winner, reason
}

// LostToInHistory is [LostTo] for a memory as a caller sees it, given the audit entries of its lineage.
func LostToInHistory(m memory.Memory, audit []memory.AuditEntry) (winner, reason string) {
	own := slices.DeleteFunc(slices.Clone(audit), func(e memory.AuditEntry) bool { return e.ID != m.ID })
	return LostTo(&store.Record{Memory: m, Audit: own})
}

// wasCurrentBefore reports whether r was current just before one of its entries.
func wasCurrentBefore(r *store.Record, entry int) bool {
	then := store.Record{Memory: r.Memory, Audit: r.Audit[:entry]}
	then.Status = r.Audit[entry-1].Status
	then.Until = r.Audit[entry-1].Until
	return validity.StatusAt(&then, r.Audit[entry].Time).Current()
}

// lostPair returns the conflict that r has lost, with the current version of the winner, or nil if there is none to decide.
func lostPair(snap store.Snapshot, r *store.Record, now time.Time, readable func(*store.Record) bool) (*Pair, error) {
	id, change := LostTo(r)
	if id == "" {
		return nil, nil
	}
	found, err := snap.ByID(id)
	if len(found) == 0 {
		return nil, err
	}
	winner := found[0]
	if !IsCurrentFact(winner, now) {
		winner, err = CurrentVersion(snap, winner, now, readable)
	}
	if winner == nil || winner.ID == r.ID || !readable(winner) {
		return nil, err
	}
	mark := Mark{Other: winner.ID, Kind: MarkClash, Reason: lossReasons[change], Apart: true, Time: LastChanged(r)}
	return &Pair{Mark: mark, Fact: r, OtherFact: winner}, err
}

// HasLost reports whether a held fact has lost a conflict to another, and nobody has decided on that.
func (tx *Tx) HasLost(loser, winner *store.Record) (bool, error) {
	pair, err := lostPair(tx.Snap, loser, tx.Time, tx.Sees)
	return pair != nil && pair.OtherFact.ID == winner.ID, err
}

// AcceptLoss records that a fact was right to lose its conflict.
func (tx *Tx) AcceptLoss(loser *store.Record, reason string) error {
	if err := tx.CheckChange(loser); err != nil {
		return err
	}
	tx.Audit(loser, memory.AuditEntry{Action: memory.ActionDismiss, Reason: reason, Change: conflictDecided})
	return nil
}

// KeepBoth brings back the text of a fact that lost a conflict, with no key, and notes that it holds beside the winner.
func (tx *Tx) KeepBoth(loser, winner *store.Record, reason string) error {
	if err := tx.CheckChange(loser); err != nil {
		return err
	}
	kept := tx.forkLoser(loser, reason)
	kept.Key = ""
	tx.Audit(kept, memory.AuditEntry{Action: memory.ActionFork, Reason: reason})
	return tx.Dismiss(kept, winner, reason)
}

// Overturn has the text of a fact that lost a conflict take the place of the winner, which the caller may
// change. It returns the new version.
func (tx *Tx) Overturn(loser, winner *store.Record, reason string) (*store.Record, error) {
	if err := tx.CheckChange(loser); err != nil {
		return nil, err
	}
	following, err := tx.Following(winner)
	if err != nil {
		return nil, err
	}
	next := tx.forkLoser(loser, reason)
	next.Scope = winner.Scope
	next.Key = winner.Key
	next.At = winner.At
	if next.Shard() != winner.Shard() {
		return nil, Conflict("%s and %s are not read by the same people; supersede %[1]s with a text instead", winner.ID, loser.ID)
	}
	if !tx.Waits(winner) && next.At.After(next.RecordedAt) { // it must not seem to wait
		next.At = next.RecordedAt
	}
	tx.Replace(winner, next, reason)
	tx.Audit(next, memory.AuditEntry{Action: memory.ActionSupersede, Reason: reason})
	if following != nil {
		err = tx.InsertBefore(next, winner, following)
	}
	return next, err
}

// forkLoser decides the conflict that a fact lost, and returns a new record with its text, which is yet to be written.
func (tx *Tx) forkLoser(loser *store.Record, reason string) *store.Record {
	next := newVersionOf(loser).RecordAt(tx.Time)
	next.Links = []memory.Link{{Type: memory.DerivedFrom, To: loser.ID}}
	tx.Audit(loser, memory.AuditEntry{Action: memory.ActionDismiss, Change: conflictDecided})
	tx.Audit(loser, memory.AuditEntry{Action: memory.ActionFork, Ref: next.ID, Reason: reason})
	return next
}
