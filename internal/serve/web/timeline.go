package web

import (
	"slices"

	"github.com/loam-memory/loam/internal/describe/timeline"
	"github.com/loam-memory/loam/memory"
)

// A version is one memory of the timeline.
type version struct {
	timeline.Version
	Here bool
	// First is its first entry, and Latest the others that there is room for. Skipped counts those in between.
	First   []event
	Skipped int
	Latest  []event
}

// An event is a line under a version.
type event struct {
	timeline.Entry
	// LeadsOn says that it is about the making of another version, which has a line of its own for that.
	LeadsOn bool
}

func eventOf(e memory.AuditEntry, sources []string) event {
	return event{timeline.Describe(e, sources), timeline.LeadsOn(e)}
}

// timelinePage returns the part of the timeline that is asked for, with the latest version first.
func (v *visit) timelinePage(all []timeline.Version, here string) ([]version, pager) {
	const maxLatest = 50
	all = slices.Clone(all)
	slices.Reverse(all)
	part, pages := page(v, "page", all)
	versions := make([]version, len(part))
	for i, described := range part {
		shown := version{Version: described, Here: described.ID == here, Skipped: max(0, len(described.Audit)-1-maxLatest)}
		for n, e := range described.Audit {
			if n == 0 {
				shown.First = append(shown.First, eventOf(e, described.Sources))
			} else if n > shown.Skipped {
				shown.Latest = append(shown.Latest, eventOf(e, described.Sources))
			}
		}
		versions[i] = shown
	}
	return versions, pages
}
