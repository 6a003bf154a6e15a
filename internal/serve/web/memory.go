package web

import (
	"errors"
	"slices"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/describe/timeline"
	"github.com/loam-memory/loam/memory"
)

type detail struct {
	memory.Memory
	Users  []user
	Doubts []doubt
	// Evidence is the episodes that a fact came from.
	Evidence []memory.Memory
	Timeline []version
	// Older leads to the other pages of the timeline.
	Older   pager
	Lineage lineage
	// TooLong says that the history is more than one request may read, and is left out.
	TooLong bool
	Turns   core.Turns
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
	versions := timeline.Versions(h.Memories, h.Audit)
	d.Timeline, d.Older = v.timelinePage(versions, m.ID)
	d.Evidence = learnedFrom(m, versions)
	if d.Doubts, err = v.doubts(m, h.Audit); err != nil {
		return err
	}
	switch {
	case m.Kind == memory.Episode:
		d.Turns, err = core.Of(v.Engine).TurnsAround(ctx, v.Caller, m, 6)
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
