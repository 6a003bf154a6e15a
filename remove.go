package loam

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// erasedKind is the kind of a tombstone: a state record, keyed by an erased
// memory's id, that holds the audit entry of the erasure.
const erasedKind = "memory.erased"

// remove plans the erasure of what is doomed, and of its traces on the records that
// stay. It returns how many of those lose the user's name.
func (p *plan) remove(d *doomed) (blanked int, err error) {
	if len(d.records) == 0 && d.user == "" {
		return 0, nil
	}
	p.batch.Erase, p.batch.Forget = d.records, true
	quotes := p.quotable(d)
	if err := scan(p.snap, everyShard, func(r *store.Record) error {
		if d.has(r.ID) {
			return nil
		}
		if unlink(r, d, quotes) {
			p.put(r)
		}
		if d.user == "" || !d.within.covers(r.Scope) || p.mayWrite(r.Scope) != nil {
			return nil
		}
		uses, err := usesOf(p.snap, r)
		if names(d.user, r, uses) {
			p.blank(d.user, r, uses)
			blanked++
		}
		return err
	}); err != nil {
		return 0, err
	}
	return blanked, p.bury(d)
}

// quotable returns a test of whether an audit entry quotes a doomed text. Anyone can
// store a text and erase it, so only an admin's erasure reaches others' entries.
func (p *plan) quotable(d *doomed) func(memory.AuditEntry) bool {
	const opening = 6 // bytes; a shorter text is no quotation
	byOpening := map[string][]string{}
	for _, r := range d.records {
		if text := gist(r.Text); len(text) >= opening && len(text) <= memory.MaxRefBytes {
			byOpening[text[:opening]] = append(byOpening[text[:opening]], text)
		}
	}
	return func(e memory.AuditEntry) bool {
		if e.Reason == "" && e.Action != memory.ActionContest || p.Role != memory.Admin && e.Actor.User != p.User {
			return false
		}
		said := gist(e.Reason + " " + e.Ref)
		for i := 0; i+opening <= len(said); i++ {
			if slices.ContainsFunc(byOpening[said[i:i+opening]], func(text string) bool { return strings.HasPrefix(said[i:], text) }) {
				return true
			}
		}
		return false
	}
}

// unlink removes from r its links to what is doomed, and the reasons that were given
// about it or quote it. It reports whether there were any.
func unlink(r *store.Record, d *doomed, quotes func(memory.AuditEntry) bool) (changed bool) {
	orphaned := slices.ContainsFunc(parents(r), d.has)
	links := len(r.Links)
	r.Links = slices.DeleteFunc(r.Links, func(l memory.Link) bool { return d.has(l.To) })
	for i := range r.Audit {
		e := &r.Audit[i]
		if quoted := quotes(*e); quoted || e.Reason != "" && (d.has(e.Ref) || i == 0 && orphaned) {
			if e.Reason, changed = "", true; quoted && !memory.ValidID(e.Ref) {
				e.Ref = ""
			}
		}
	}
	return changed || len(r.Links) < links
}

// blank takes a user's name off a record and its uses. The uses still count.
func (p *plan) blank(user string, r *store.Record, uses []memory.Use) {
	if r.User == user {
		r.User = ""
	}
	if strings.EqualFold(r.Speaker, user) {
		r.Speaker = ""
	}
	for i := range r.Audit {
		r.Audit[i].Actor = without(user, r.Audit[i].Actor)
	}
	p.put(r)
	for _, u := range uses {
		if u.Actor.User == user {
			p.batch.DropUses = append(p.batch.DropUses, store.Use{ID: r.ID, Use: u})
			p.batch.Uses = append(p.batch.Uses, store.Use{ID: r.ID, Use: memory.Use{Actor: without(user, u.Actor), Time: u.Time}})
		}
	}
}

func without(user string, a memory.Actor) memory.Actor {
	if a.User == user {
		a.User = ""
	}
	return a
}

// bury leaves a tombstone for each doomed record, and takes the user's name off the
// tombstones there are.
func (p *plan) bury(d *doomed) error {
	old, err := p.snap.States(erasedKind, "")
	if err != nil {
		return err
	}
	write := func(id string, version int64, e memory.AuditEntry) {
		e.Actor = without(d.user, e.Actor)
		value, _ := json.Marshal(e) // its time came from the clock or from JSON, so it cannot fail
		p.batch.States = append(p.batch.States, store.State{Kind: erasedKind, Key: id, Value: value, Version: version})
	}
	versions := map[string]int64{} // a memory can be imported and erased again
	for _, s := range old {
		var e memory.AuditEntry
		if d.has(s.Key) {
			versions[s.Key] = s.Version
		} else if d.user != "" && json.Unmarshal(s.Value, &e) == nil && e.Actor.User == d.user {
			write(s.Key, s.Version, e)
		}
	}
	for _, r := range d.records {
		write(r.ID, versions[r.ID], memory.AuditEntry{Action: memory.ActionErase, Actor: p.Actor(), Time: p.now, Reason: d.reasons[r.ID]})
	}
	return nil
}

// tombstone returns the audit entry of an id's erasure, or nil. It is for an admin
// of the whole tenant, or whoever erased it: nothing says any more whose it was.
func (c *call) tombstone(snap store.Snapshot, id string) (*memory.AuditEntry, error) {
	if id = cleanID(id); !memory.ValidID(id) {
		return nil, nil
	}
	states, err := snap.States(erasedKind, id)
	e := &memory.AuditEntry{ID: id}
	if err != nil || len(states) == 0 || json.Unmarshal(states[0].Value, e) != nil {
		return nil, err
	}
	if c.Role == memory.Admin && c.Within == "" || c.User != "" && e.Actor.User == c.User {
		return e, nil
	}
	return nil, nil
}

func (p *plan) removeStates(sel Selection) error {
	states, err := p.states(p.snap, sel)
	for _, s := range states {
		s.Value = nil
		p.batch.States = append(p.batch.States, s)
	}
	return err
}
