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
	Timeline []event
	// Older is the address of the next page of the timeline.
	Older   pager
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

// An event is an audit entry in the timeline. If it made a memory, Edits says how that text differs from its source's.
type event struct {
	memory.AuditEntry
	Label string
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

// users returns the agents that have used a memory most.
func users(uses []memory.Use) (all []user) {
	const maxUsers = 30
	at := map[memory.Actor]int{}
	for _, u := range uses {
		u.Actor.Session = ""
		if _, seen := at[u.Actor]; !seen {
			at[u.Actor] = len(all)
			all = append(all, user{Actor: u.Actor})
		}
		agent := &all[at[u.Actor]]
		agent.Hits++
		if u.Time.After(agent.Last) {
			agent.Last = u.Time
		}
	}
	slices.SortStableFunc(all, func(a, b user) int { return b.Hits - a.Hits })
	return all[:min(len(all), maxUsers)]
}

var actionLabels = map[memory.Action]string{
	memory.ActionRemember: "Remembered", memory.ActionImport: "Imported", memory.ActionConfirm: "Confirmed", memory.ActionSet: "Changed",
	memory.ActionSupersede: "Corrected", memory.ActionFork: "Forked", memory.ActionMerge: "Merged", memory.ActionRetract: "Retracted",
	memory.ActionContest: "Contested", memory.ActionResolve: "Resolved", memory.ActionRestore: "Restored", memory.ActionArchive: "Archived",
	memory.ActionPromote: "Promoted to the docs", memory.ActionDismiss: "Kept as it is",
}

// timeline returns the events, newest first. A revision has an audit entry on the old memory and
// one on the new, and only the latter is shown.
func timeline(audit []memory.AuditEntry, members map[string]*memory.Memory) (all []event) {
	for _, e := range slices.Backward(audit) {
		if e.Action == memory.ActionContest || members[e.Ref] == nil {
			all = append(all, event{AuditEntry: e, Label: cmp.Or(actionLabels[e.Action], string(e.Action))})
		}
	}
	return all
}

// compare fills in the edits of an entry that made a memory.
func (e *event) compare(members map[string]*memory.Memory) {
	const maxComparedBytes = 4000
	m := members[e.ID]
	if m == nil || !e.madeMemory() {
		return
	}
	e.Edits = []text.Edit{{Same: clip(maxComparedBytes, m.Text)}}
	for _, link := range m.Links {
		source := members[link.To]
		if source == nil || link.Type == memory.ContestedBy || source.Kind != m.Kind {
			continue
		}
		e.Edits = text.Diff(clip(maxComparedBytes, source.Text), clip(maxComparedBytes, m.Text))
		if link.Type == memory.Supersedes {
			e.Label = actionLabels[memory.ActionSupersede]
		}
		return
	}
}

func (e *event) madeMemory() bool {
	switch e.Action {
	case memory.ActionRemember, memory.ActionImport:
		return true
	case memory.ActionSupersede, memory.ActionFork, memory.ActionMerge:
		return e.Ref == "" && e.Status == memory.Active
	}
	return false
}
