package loam

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/loam-memory/loam/internal/text"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// erasedKind is the kind of a tombstone: a state record, keyed by an erased
// memory's id, that holds the audit entry of the erasure.
const erasedKind = "memory.erased"

// remove plans the erasure of what is doomed, and of its traces on the records that
// stay. It returns how many of those lose the user's name, and a link or reason.
func (p *plan) remove(d *doomed) (blanked, unlinked int, err error) {
	if len(d.records) == 0 && d.user == "" {
		return 0, 0, nil
	}
	p.batch.Erase, p.batch.Forget = d.records, true
	quotes := p.quotable(d)
	if err := scan(p.snap, everyShard, func(r *store.Record) error {
		if d.has(r.ID) {
			return nil
		}
		// Out of the caller's reach, a link must still go, but no guess at a text is answered.
		reached := p.keeps(r.Shard())
		if unlink(r, d, func(user, said string) bool { return reached && quotes(user, said) }) {
			if p.put(r); reached {
				unlinked++
			}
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
		return 0, 0, err
	}
	if err := p.removeRemains(d); err != nil {
		return 0, 0, err
	}
	return blanked, unlinked, p.bury(d)
}

// quotable returns a test of whether what someone said quotes a doomed text. A word or
// two can be anyone's, so those count only from the text's own author. And anyone can
// store a text and erase it, so only an admin's erasure reaches what others said.
func (p *plan) quotable(d *doomed) func(user, said string) bool {
	const opening, distinctive = 6, 3 // bytes, below which a text is no quotation; words
	type quotation struct{ text, author string }
	byOpening := map[string][]quotation{}
	for _, r := range d.records {
		if s := gist(r.Text); len(s) >= opening && len(s) <= memory.MaxRefBytes {
			byOpening[s[:opening]] = append(byOpening[s[:opening]], quotation{s, r.User})
		}
	}
	return func(user, said string) bool {
		if said == "" || p.Role != memory.Admin && user != p.User {
			return false
		}
		said = gist(said)
		for i := 0; i+opening <= len(said); i++ {
			for _, q := range byOpening[said[i:i+opening]] {
				if strings.HasPrefix(said[i:], q.text) && (q.author == user || len(text.Terms(q.text)) >= distinctive) {
					return true
				}
			}
		}
		return false
	}
}

// unlink removes from r its links to what is doomed, and the reasons that were given
// about it or quote it. The versions on either side of a doomed one are joined, so
// that they are still one lineage. It reports whether r has changed.
func unlink(r *store.Record, d *doomed, quotes func(user, said string) bool) bool {
	links, audit := slices.Clone(r.Links), slices.Clone(r.Audit)
	orphaned := slices.ContainsFunc(parents(r), d.has)
	for _, id := range d.beyond(predecessors(r), predecessors) {
		if id != r.ID && !slices.Contains(parents(r), id) {
			r.Links = append(r.Links, memory.Link{Type: memory.Supersedes, To: id})
		}
	}
	r.Links = slices.DeleteFunc(r.Links, func(l memory.Link) bool { return d.has(l.To) })

	next := func(r *store.Record) []string { return []string{successor(r)} }
	for i := range r.Audit {
		e := &r.Audit[i]
		if d.has(e.Ref) || i == 0 && orphaned || quotes(e.Actor.User, e.Reason) {
			e.Reason = ""
		}
		switch e.Action {
		case memory.ActionContest:
			if quotes(e.Actor.User, e.Ref) {
				e.Ref = ""
			}
		case memory.ActionSupersede, memory.ActionMerge:
			if later := d.beyond([]string{e.Ref}, next); len(later) > 0 {
				e.Ref = later[0]
			}
		}
	}
	return !slices.Equal(links, r.Links) || !slices.Equal(audit, r.Audit)
}

// beyond returns the ids that stay, of those that next leads to from the doomed among ids.
func (d *doomed) beyond(ids []string, next func(*store.Record) []string) (staying []string) {
	queue := slices.DeleteFunc(ids, func(id string) bool { return !d.has(id) })
	for seen := map[string]bool{"": true}; len(queue) > 0; queue = queue[1:] {
		switch id := queue[0]; {
		case seen[id]:
		case d.has(id):
			seen[id], queue = true, append(queue, next(d.byID[id])...)
		default:
			seen[id], staying = true, append(staying, id)
		}
	}
	return staying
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
// audit entries that no memory holds.
func (p *plan) bury(d *doomed) error {
	old, err := p.graves(d)
	if err != nil {
		return err
	}
	write := func(kind, id string, version int64, e memory.AuditEntry) {
		e.Actor = without(d.user, e.Actor)
		value, _ := json.Marshal(e) // its time came from the clock or from JSON, so it cannot fail
		p.batch.States = append(p.batch.States, store.State{Kind: kind, Key: id, Value: value, Version: version})
	}
	versions := map[string]int64{} // a memory can be imported and erased again
	for _, s := range old {
		var e memory.AuditEntry
		if d.has(s.Key) {
			versions[s.Key] = s.Version
		} else if d.user != "" && p.governs() && d.within.Scope == "" && json.Unmarshal(s.Value, &e) == nil && e.Actor.User == d.user {
			write(s.Kind, s.Key, s.Version, e)
		}
	}
	if d.user != "" && len(p.batch.Put)+len(p.batch.States)+len(d.records) > 0 {
		write(deedKind, memory.NewID(), 0, memory.AuditEntry{Action: memory.ActionErase, Actor: p.Actor(), Time: p.now, Reason: "a user, whose name was blanked"})
	}
	for _, r := range d.records {
		write(erasedKind, r.ID, versions[r.ID], memory.AuditEntry{Action: memory.ActionErase, Actor: p.Actor(), Time: p.now, Reason: d.reasons[r.ID]})
	}
	return nil
}

// graves returns the audit entries that bury might rewrite. Tombstones are kept for good,
// so a small erasure looks up only its own.
func (p *plan) graves(d *doomed) (states []store.State, _ error) {
	const few = 500
	if d.user != "" || len(d.records) > few {
		return auditStates(p.snap)
	}
	for _, r := range d.records {
		found, err := p.snap.States(erasedKind, r.ID)
		if err != nil {
			return nil, err
		}
		states = append(states, found...)
	}
	return states, nil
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
	if c.governs() || c.User != "" && e.Actor.User == c.User {
		return e, nil
	}
	return nil, nil
}

func (p *plan) removeStates(sel Selection) error {
	states, err := p.states(p.snap, sel)
	if err != nil {
		return err
	}
	for _, s := range states {
		p.deleteState(s)
	}
	damage, err := skipped(p.snap)
	for _, d := range damage {
		if d.State != nil && sel.Scope == "" && p.Within == "" && p.selectsState(sel, *d.State) {
			p.deleteState(*d.State)
		}
	}
	return err
}
