// Package timeline describes a memory's history, in the words that both 'loam history' and the web page show.
package timeline

import (
	"time"

	"github.com/loam-memory/loam/internal/search/text"
	"github.com/loam-memory/loam/internal/validity"
	"github.com/loam-memory/loam/memory"
)

// A Version is one memory of a lineage, with what has happened to it.
type Version struct {
	memory.Memory
	// Audit is its own entries, oldest first.
	Audit []memory.AuditEntry
	// Sources are the ids of the memories that it was made from.
	Sources []string

	firstSource *memory.Memory // nil if the lineage does not have it
}

// Versions gives each memory of a lineage its audit entries and its sources. It keeps their order.
func Versions(memories []memory.Memory, audit []memory.AuditEntry) []Version {
	members := make(map[string]*memory.Memory, len(memories))
	for i := range memories {
		members[memories[i].ID] = &memories[i]
	}
	entries := map[string][]memory.AuditEntry{}
	replacedBy := map[string][]string{}
	for _, e := range audit {
		entries[e.ID] = append(entries[e.ID], e)
		if next := members[e.Ref]; next != nil && LeadsOn(e) && !e.Time.After(next.RecordedAt) {
			replacedBy[e.Ref] = append(replacedBy[e.Ref], e.ID)
		}
	}
	versions := make([]Version, len(memories))
	for i, m := range memories {
		v := Version{Memory: m, Audit: entries[m.ID], Sources: linkedSources(m, members)}
		if len(v.Sources) == 0 { // a version that was put in before it has taken over the link to its source
			v.Sources = replacedBy[m.ID]
		}
		if len(v.Sources) > 0 {
			v.firstSource = members[v.Sources[0]]
		}
		versions[i] = v
	}
	return versions
}

// linkedSources returns the ids that m links to as its origins. It leaves out any memory that was stored after m
// with an earlier date: m follows that one, but its writer never saw it.
func linkedSources(m memory.Memory, members map[string]*memory.Memory) (ids []string) {
	for _, link := range m.Links {
		source := members[link.To]
		cameLater := source != nil && source.RecordedAt.After(m.RecordedAt)
		if link.Type != memory.ContestedBy && !cameLater {
			ids = append(ids, link.To)
		}
	}
	return ids
}

// Base returns the source that the version is best shown as a change to, or nil if it is best shown whole.
func (v Version) Base() *memory.Memory {
	source := v.firstSource
	if source == nil || source.Kind != v.Kind {
		return nil
	}
	prefix, suffix := text.SharedEnds(source.Text, v.Text)
	shared := 2 * (prefix + suffix)
	differing := len(source.Text) + len(v.Text) - shared
	if differing > text.MaxDiffBytes {
		return nil
	}
	if shared > text.MaxDiffBytes || text.Alike(source.Text, v.Text) {
		return source
	}
	return nil
}

// Validity says when the version was true.
func (v Version) Validity() Sentence {
	switch {
	case v.Status == memory.Retracted || !v.Until.IsZero() && v.Until.Before(v.At):
		return Sentence{{Text: "never true"}}
	case v.Until.IsZero() && validity.Waits(&v.Memory, time.Now()):
		return Sentence{{Text: "from "}, {Time: v.At}}
	case v.Until.IsZero():
		return Sentence{{Text: "since "}, {Time: v.At}}
	}
	return Sentence{{Text: "from "}, {Time: v.At}, {Text: " until "}, {Time: v.Until}}
}
