package core

import (
	"slices"
	"time"

	"github.com/loam-memory/loam/internal/validity"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A memory that the caller may read can name one that it may not: a shared fact may have been
// forked into a private one, or contested by one in another scope. This file keeps such
// memories out of what is returned.

// UnreadableEvidence stands in for the id of a contesting memory that the caller may not read.
const UnreadableEvidence = "a memory that you cannot read"

// Concealed is the ids of the memories that an answer must not reveal.
type Concealed map[string]bool

// ConcealLinks finds the memories that records link to, and that the caller may not read.
func (c *Call) ConcealLinks(snap store.Snapshot, records []*store.Record) (Concealed, error) {
	var ids []string
	for _, r := range records {
		if c.mayHaveUnreadableLinks(r) {
			ids = append(ids, LinkTargets(r)...)
		}
	}
	hidden := Concealed{}
	_, err := hidden.addUnreadable(snap, ids, c.MayRead)
	return hidden, err
}

// mayHaveUnreadableLinks spares most reads the look-up of their links.
func (c *Call) mayHaveUnreadableLinks(r *store.Record) bool {
	if len(r.Links) == 0 {
		return false
	}
	if r.Private && r.Kind == memory.Summary { // its sources are its own conversation's turns
		return false
	}
	// Writing a key again supersedes a version in the same shard. A later change may have linked it further.
	rewroteKey := r.Key != "" && len(r.Audit) == 1 && r.Audit[0].Action == memory.ActionRemember &&
		!slices.ContainsFunc(r.Links, func(l memory.Link) bool { return l.Type != memory.Supersedes })
	return !rewroteKey
}

// ConcealTrail finds the memories that are not readable, among those that the links and audit
// entries of records name. A fork that has been erased may have been private, so it is
// concealed too.
func ConcealTrail(snap store.Snapshot, records []*store.Record, readable func(store.Shard) bool) (Concealed, error) {
	hidden := Concealed{}
	known := make(map[string]bool, len(records))
	for _, r := range records {
		known[r.ID] = true
	}
	var ids []string
	for _, r := range records {
		ids = append(ids, LinkTargets(r)...)
		ids = append(ids, children(r, memory.ActionSupersede, memory.ActionMerge, memory.ActionFork, memory.ActionDismiss)...)
	}
	ids = slices.DeleteFunc(ids, func(id string) bool { return known[id] })
	found, err := hidden.addUnreadable(snap, ids, readable)
	if err != nil {
		return nil, err
	}
	for _, r := range records {
		for _, id := range children(r, memory.ActionFork) {
			if !known[id] && !found[id] {
				hidden[id] = true
			}
		}
	}
	return hidden, nil
}

// addUnreadable adds those of ids that are not readable. It returns the ones that exist.
func (hidden Concealed) addUnreadable(snap store.Snapshot, ids []string, readable func(store.Shard) bool) (map[string]bool, error) {
	found := map[string]bool{}
	slices.Sort(ids)
	for batch := range slices.Chunk(slices.Compact(ids), RecordsPerRead) {
		records, err := snap.ByID(batch...)
		if err != nil {
			return nil, err
		}
		if len(records) < len(batch) { // a damaged memory is as private as it was
			if records, err = findWithRemains(snap, batch); err != nil {
				return nil, err
			}
		}
		for _, r := range records {
			found[r.ID] = true
			if !readable(r.Shard()) {
				hidden[r.ID] = true
			}
		}
	}
	return found, nil
}

// From returns r with no trace of the concealed memories. It does not change r.
func (hidden Concealed) From(r *store.Record) *store.Record {
	if len(hidden) == 0 {
		return r
	}
	shown := r.Clone()
	shown.Links = slices.DeleteFunc(shown.Links, func(l memory.Link) bool { return hidden[l.To] })
	shown.Audit = shown.Audit[:0]
	for _, entry := range r.Audit {
		switch {
		case !hidden[entry.Ref]:
		case entry.Action == memory.ActionFork, entry.Action == memory.ActionDismiss: // it changed nothing about r
			continue
		case entry.Action == memory.ActionContest:
			// Without the link, the id is only text that someone typed, and hiding it would confirm a guess.
			if slices.Contains(r.Links, memory.Link{Type: memory.ContestedBy, To: entry.Ref}) {
				entry.Ref = UnreadableEvidence
			}
		default: // everyone sees that r ended, but not what took its place, or why
			entry.Ref = ""
			entry.Reason = ""
			entry.Actor.Session = ""
		}
		shown.Audit = append(shown.Audit, entry)
	}
	return shown
}

// Present returns records as callers see them.
func (hidden Concealed) Present(records []*store.Record, now time.Time) []memory.Memory {
	memories := make([]memory.Memory, len(records))
	for i, r := range records {
		r = hidden.From(r)
		memories[i] = validity.Seen(r, now)
		memories[i].Salience = memories[i].SalienceAt(now)
		memories[i].Contests = Contests(r, now)
	}
	return memories
}

// Present returns records that were read from snap as this caller sees them.
func (c *Call) Present(snap store.Snapshot, records ...*store.Record) ([]memory.Memory, error) {
	hidden, err := c.ConcealLinks(snap, records)
	if err != nil {
		return nil, err
	}
	return hidden.Present(records, c.Now()), nil
}
