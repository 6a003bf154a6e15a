package web

import (
	"errors"
	"slices"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/describe/timeline"
	"github.com/loam-memory/loam/memory"
)

// A doubt is another fact that stands against the one on the page.
type doubt struct {
	Label, Reason string
	Other         memory.Memory
}

// doubts returns the facts that probably replace m or conflict with it, and the one to which it lost a conflict in a sync.
func (v *visit) doubts(m memory.Memory, audit []memory.AuditEntry) ([]doubt, error) {
	const maxDoubts = 5
	var all []doubt
	add := func(label, reason string, ids ...string) {
		for _, id := range ids {
			all = append(all, doubt{Label: label, Reason: reason, Other: memory.Memory{ID: id}})
		}
	}
	if winner, reason := core.LostToInHistory(m, audit); winner != "" {
		add("Lost a conflict in a sync", reason, winner)
	}
	add("Probably replaced", "", m.Newer...)
	add("May conflict with another fact", "", m.Conflicts...)

	var found []doubt
	for _, d := range all[:min(len(all), maxDoubts)] {
		other, err := v.Engine.Get(v.r.Context(), v.Caller, d.Other.ID)
		if errors.Is(err, memory.ErrNotFound) { // it has just been erased, or has expired
			continue
		}
		if err != nil {
			return nil, err
		}
		d.Other = other
		found = append(found, d)
	}
	return found, nil
}

// learnedFrom returns the episodes that a fact was learned or derived from.
func learnedFrom(m memory.Memory, versions []timeline.Version) (episodes []memory.Memory) {
	const maxEpisodes = 20
	if m.Kind != memory.Fact {
		return nil
	}
	for _, v := range versions {
		if v.Kind == memory.Episode && slices.Contains(m.Links, memory.Link{Type: memory.DerivedFrom, To: v.ID}) {
			episodes = append(episodes, v.Memory)
		}
	}
	return episodes[:min(len(episodes), maxEpisodes)]
}
