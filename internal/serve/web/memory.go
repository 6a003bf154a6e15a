package web

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/search/text"
	"github.com/loam-memory/loam/memory"
)

type detail struct {
	memory.Memory
	Users    []user
	Timeline []moment
	// Older is the address of the next page of the timeline.
	Older   string
	Lineage lineage
	// TooLong says that the history is more than one request may read, and is left out.
	TooLong bool
	Turns   []memory.Memory
	// Others are current facts that it could be merged with.
	Others []memory.Memory
	// Damaged counts the versions that are left out because they are damaged in the store.
	Damaged int
}

// A user is an agent that has used a memory.
type user struct {
	memory.Actor
	Hits int
	Last time.Time
}

// A moment is an audit entry, and for one that made a memory, how its text differs from its source's.
type moment struct {
	memory.AuditEntry
	Deed  string
	Edits []text.Edit
}

func (v *visit) memory() error {
	ctx := v.r.Context()
	m, err := v.Engine.Get(ctx, v.Caller, v.r.PathValue("id"))
	if err != nil {
		return err
	}
	h, err := v.Engine.History(ctx, v.Caller, m.ID)
	tooLong := errors.Is(err, memory.ErrTooLarge)
	if err != nil && !tooLong {
		return err
	}
	d := detail{Memory: m, Users: users(h.Uses[m.ID]), Lineage: draw(h.Memories, m.ID), Damaged: h.Damaged, TooLong: tooLong}
	members := make(map[string]*memory.Memory, len(h.Memories))
	for i := range h.Memories {
		members[h.Memories[i].ID] = &h.Memories[i]
	}
	d.Timeline, d.Older = page(v, "page", timeline(h.Audit, members))
	for i := range d.Timeline {
		d.Timeline[i].compare(members)
	}
	switch {
	case m.Kind == memory.Episode:
		d.Turns, err = core.Of(v.Engine).TurnsAround(ctx, v.Caller, m, 4)
	case m.Status.Current() && v.Writes():
		d.Others, err = v.Engine.Related(ctx, v.Caller, m)
	}
	if err != nil {
		return err
	}
	return v.render("memory", clip(60, m.Text), d)
}

func users(uses []memory.Use) (all []user) {
	const most = 30
	at := map[memory.Actor]int{}
	for _, u := range uses {
		u.Actor.Session = ""
		if _, seen := at[u.Actor]; !seen {
			at[u.Actor] = len(all)
			all = append(all, user{Actor: u.Actor})
		}
		one := &all[at[u.Actor]]
		one.Hits++
		if u.Time.After(one.Last) {
			one.Last = u.Time
		}
	}
	slices.SortStableFunc(all, func(a, b user) int { return b.Hits - a.Hits })
	return all[:min(len(all), most)]
}

var deeds = map[memory.Action]string{
	memory.ActionRemember: "Remembered", memory.ActionImport: "Imported", memory.ActionConfirm: "Confirmed", memory.ActionSet: "Changed",
	memory.ActionSupersede: "Corrected", memory.ActionFork: "Forked", memory.ActionMerge: "Merged", memory.ActionRetract: "Retracted",
	memory.ActionContest: "Contested", memory.ActionResolve: "Resolved", memory.ActionRestore: "Restored", memory.ActionArchive: "Archived",
	memory.ActionPromote: "Promoted to the docs",
}

// timeline is newest first. A revision has an entry on each side, and is shown once, by what it made.
func timeline(audit []memory.AuditEntry, members map[string]*memory.Memory) (all []moment) {
	for _, e := range slices.Backward(audit) {
		if e.Action == memory.ActionContest || members[e.Ref] == nil {
			all = append(all, moment{AuditEntry: e, Deed: cmp.Or(deeds[e.Action], string(e.Action))})
		}
	}
	return all
}

// compare fills in the edits of an entry that made a memory.
func (t *moment) compare(members map[string]*memory.Memory) {
	const longest = 4000
	m := members[t.ID]
	if m == nil || !t.madeMemory() {
		return
	}
	t.Edits = []text.Edit{{Same: clip(longest, m.Text)}}
	for _, link := range m.Links {
		source := members[link.To]
		if source == nil || link.Type == memory.ContestedBy || source.Kind != m.Kind {
			continue
		}
		t.Edits = text.Diff(clip(longest, source.Text), clip(longest, m.Text))
		if link.Type == memory.Supersedes {
			t.Deed = deeds[memory.ActionSupersede]
		}
		return
	}
}

func (t *moment) madeMemory() bool {
	switch t.Action {
	case memory.ActionRemember, memory.ActionImport:
		return true
	case memory.ActionSupersede, memory.ActionFork, memory.ActionMerge:
		return t.Ref == "" && t.Status == memory.Active
	}
	return false
}
