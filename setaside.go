package loam

import (
	"encoding/json"
	"iter"
	"slices"
	"strings"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A repair moves a damaged row into a state record of one of these kinds. The first is the only
// kind of state record that holds a memory's text, so every erasure looks there too.
const (
	damagedMemoryKind = "memory.damaged"
	damagedStateKind  = "memory.damaged-state"
)

// A setAside is a damaged memory as its state record keeps it.
type setAside struct {
	// Memory is what an erasure selects it by, and has no text.
	Memory memory.Memory              `json:"memory"`
	Row    map[string]json.RawMessage `json:"row"`
	Uses   []memory.Use               `json:"uses,omitempty"`

	state store.State
}

// newSetAside describes a damaged memory that is still in its shard.
func newSetAside(snap store.Snapshot, d store.Damage) (aside *setAside, err error) {
	r := d.Record
	aside = &setAside{
		Memory: memory.Memory{
			ID: r.ID, Scope: r.Scope, Kind: r.Kind, Status: r.Status, Private: r.Private, User: r.User, Session: r.Session, Links: r.Links,
		},
		state: store.State{Kind: damagedMemoryKind, Key: memory.NewID()},
	}
	if aside.Uses, err = usesOf(snap, r); err != nil {
		return nil, err
	}
	return aside, json.Unmarshal(d.Row, &aside.Row)
}

// readSetAside returns the memories that have been set aside, even if damage has struck again.
func readSetAside(snap store.Snapshot) (all []*setAside, err error) {
	states, err := snap.States(damagedMemoryKind, "")
	if err != nil {
		return nil, err
	}
	damage, err := skipped(snap)
	for _, d := range damage {
		if d.State != nil && d.State.Kind == damagedMemoryKind {
			states = append(states, *d.State)
		}
	}
	for _, state := range states {
		aside := &setAside{state: state}
		if json.Unmarshal(state.Value, aside) != nil { // nothing says whose it is, so it is the root scope's
			raw, _ := json.Marshal(map[string][]byte{"base64": state.Value}) // bytes cannot fail
			aside.Memory = memory.Memory{ID: state.Key, Scope: "/"}
			aside.Row = map[string]json.RawMessage{"unreadable": raw}
		}
		all = append(all, aside)
	}
	return all, err
}

func (p *plan) putSetAside(aside *setAside) (err error) {
	state := aside.state
	state.Value, err = json.Marshal(aside)
	p.batch.States = append(p.batch.States, state)
	return err
}

// setDamageAside plans the move of every damaged row of the tenant.
func (p *plan) setDamageAside() error {
	if err := scan(p.snap, everyShard, func(*store.Record) error { return nil }); err != nil {
		return err
	}
	if _, err := p.snap.States("", ""); err != nil {
		return err
	}
	damage, err := skipped(p.snap)
	if err != nil {
		return err
	}
	for _, d := range damage {
		if d.Record == nil {
			err = p.setStateAside(d)
		} else {
			err = p.setMemoryAside(d)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *plan) setMemoryAside(d store.Damage) error {
	aside, err := newSetAside(p.snap, d)
	if err != nil {
		return err
	}
	p.batch.Erase = append(p.batch.Erase, d.Record)
	p.batch.Forget = true
	return p.putSetAside(aside)
}

func (p *plan) setStateAside(d store.Damage) error {
	if d.State.Kind == damagedMemoryKind { // it must stay where erasures look
		all, err := readSetAside(p.snap)
		if err != nil {
			return err
		}
		return p.putSetAside(all[slices.IndexFunc(all, func(a *setAside) bool { return a.state.Key == d.State.Key })])
	}
	p.deleteState(*d.State)
	p.batch.States = append(p.batch.States, store.State{Kind: damagedStateKind, Key: memory.NewID(), Owner: d.State.Owner, Value: d.Row})
	if d.State.Kind == scrubKind {
		p.owe()
	}
	return nil
}

func (p *plan) deleteState(s store.State) {
	s.Value = nil
	p.batch.States = append(p.batch.States, s)
}

// A remainsSnapshot also returns the remains of damaged memories, set aside or not. It is for
// choosing what to erase and for following links; no remains may be written back as a record.
type remainsSnapshot struct {
	store.Snapshot
	aside []*store.Record // with no Seq
}

func withRemains(snap store.Snapshot) (store.Snapshot, error) {
	all, err := readSetAside(snap)
	if err != nil {
		return nil, err
	}
	s := remainsSnapshot{Snapshot: snap}
	for _, aside := range all {
		s.aside = append(s.aside, &store.Record{Memory: aside.Memory})
	}
	// One that has been imported again is erased by way of its new record, which has the same id.
	restored, err := snap.ByID(idsOf(s.aside)...)
	isRestored := setOf(idsOf(restored))
	s.aside = slices.DeleteFunc(s.aside, func(r *store.Record) bool { return isRestored[r.ID] })
	return s, err
}

func findWithRemains(snap store.Snapshot, ids []string) ([]*store.Record, error) {
	snap, err := withRemains(snap)
	if err != nil {
		return nil, err
	}
	return snap.ByID(ids...)
}

// remains returns those that pass, of the set aside and of what the snapshot has met.
func (s remainsSnapshot) remains(pass func(*store.Record) bool) ([]*store.Record, error) {
	records, err := skippedRecords(s.Snapshot)
	return slices.DeleteFunc(append(records, s.aside...), func(r *store.Record) bool { return !pass(r) }), err
}

// Heads adds the shards that hold nothing but what is set aside. It serves only a read of them all.
func (s remainsSnapshot) Heads(owners []memory.Owner, scopes []string) ([]store.Head, error) {
	heads, err := s.Snapshot.Heads(owners, scopes)
	if owners != nil || scopes != nil {
		return heads, err
	}
	for _, r := range s.aside {
		if !slices.ContainsFunc(heads, func(h store.Head) bool { return h.Shard == r.Shard() }) {
			heads = append(heads, store.Head{Shard: r.Shard()})
		}
	}
	return heads, err
}

func (s remainsSnapshot) Changes(shard store.Shard, after int64) iter.Seq2[*store.Record, error] {
	return func(yield func(*store.Record, error) bool) {
		for r, err := range s.Snapshot.Changes(shard, after) {
			if !yield(r, err) || err != nil {
				return
			}
		}
		remains, err := s.remains(func(r *store.Record) bool { return r.Shard() == shard })
		if err != nil {
			yield(nil, err)
			return
		}
		for _, r := range remains {
			if !yield(r, nil) {
				return
			}
		}
	}
}

func (s remainsSnapshot) ByID(ids ...string) ([]*store.Record, error) {
	found, err := s.Snapshot.ByID(ids...)
	if err != nil {
		return nil, err
	}
	missing := setOf(ids)
	for _, r := range found {
		delete(missing, r.ID)
	}
	remains, err := s.remains(func(r *store.Record) bool { return missing[r.ID] })
	return append(found, remains...), err
}

// removeRemains completes the plan of an erasure that has scanned the tenant. It destroys what
// was set aside of the doomed, and takes the user's name off damaged memories that stay.
func (p *plan) removeRemains(d *doomed) error {
	p.batch.Erase = slices.DeleteFunc(slices.Clone(p.batch.Erase), func(r *store.Record) bool { return r.Seq == 0 })
	blanks := func(scope string) bool { return d.user != "" && d.within.covers(scope) && p.mayWrite(scope) == nil }
	all, err := readSetAside(p.snap)
	if err != nil {
		return err
	}
	for _, aside := range all {
		if d.has(aside.Memory.ID) {
			p.deleteState(aside.state)
		} else if blanks(aside.Memory.Scope) && aside.blank(d.user) {
			if err := p.putSetAside(aside); err != nil {
				return err
			}
		}
	}

	damage, err := skipped(p.snap)
	if err != nil {
		return err
	}
	for _, row := range damage {
		if row.Record == nil || d.has(row.Record.ID) || !blanks(row.Record.Scope) {
			continue
		}
		aside, err := newSetAside(p.snap, row)
		if err == nil && aside.blank(d.user) { // rewritten in its shard, it would pass for sound
			p.batch.Erase = append(p.batch.Erase, row.Record)
			err = p.putSetAside(aside)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// blank takes a user's name off it, and reports whether the name was there.
func (a *setAside) blank(user string) (found bool) {
	if a.Memory.User == user {
		a.Memory.User = ""
		found = true
	}
	for _, column := range []string{"user", "speaker"} {
		var name string
		if json.Unmarshal(a.Row[column], &name) == nil && (name == user || column == "speaker" && strings.EqualFold(name, user)) {
			a.Row[column] = json.RawMessage("null")
			found = true
		}
	}
	// The audit entries may no longer parse, so they are edited as text.
	quoted, _ := json.Marshal(user) // text cannot fail
	actor := `"user":` + string(quoted)
	var audit string
	if json.Unmarshal(a.Row["audit"], &audit) == nil && strings.Contains(audit, actor) {
		a.Row["audit"], _ = json.Marshal(strings.ReplaceAll(audit, actor, `"user":""`))
		found = true
	}
	for i, use := range a.Uses {
		if use.Actor.User == user {
			a.Uses[i].Actor.User = ""
			found = true
		}
	}
	return found
}
