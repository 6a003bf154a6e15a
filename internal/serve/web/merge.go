package web

import (
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/meter"
	"github.com/loam-memory/loam/memory"
)

// maxMerged is how many memories the page merges at once.
const maxMerged = 20

// A mergeSource is a memory that is to be merged. Only the first keeps all of a long text.
type mergeSource struct {
	memory.Memory
	// Dispute stands for its contests, and is empty if it has none. LastContest is the latest of them.
	Dispute     string
	LastContest memory.Contest
}

type mergeSources []mergeSource

// Expiry returns the time at which the last of the sources expires, or zero if one never does.
func (sources mergeSources) Expiry() (last time.Time) {
	for _, s := range sources {
		if s.ExpiresAt.IsZero() {
			return time.Time{}
		}
		if s.ExpiresAt.After(last) {
			last = s.ExpiresAt
		}
	}
	return last
}

// NeedKey reports whether the sources can be merged only if the merged memory is given a key.
func (sources mergeSources) NeedKey() bool {
	return core.PreviewMerge(sources.memories(), false) != nil
}

func (sources mergeSources) memories() (memories []memory.Memory) {
	for _, s := range sources {
		memories = append(memories, s.Memory)
	}
	return memories
}

// mergeSources returns the memories that the request names, each once.
func (v *visit) mergeSources() (sources mergeSources, _ error) {
	ids := strings.Fields(strings.ReplaceAll(strings.Join(v.r.Form["id"], " "), ",", " "))
	if len(ids) > maxMerged {
		return nil, core.TooLarge("that is %d memories, and the page merges at most %d at once", len(ids), maxMerged)
	}
	for _, id := range ids {
		m, err := v.Engine.Get(v.r.Context(), v.Caller, id)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(sources, func(s mergeSource) bool { return s.ID == m.ID }) {
			continue
		}
		source := mergeSource{Memory: m}
		if n := len(m.Contests); n > 0 {
			source.Dispute, source.LastContest = v.Dispute(m), m.Contests[n-1]
		}
		if len(sources) > 0 {
			meter.Trim(&source.Memory)
		}
		sources = append(sources, source)
	}
	if len(sources) < 2 {
		return nil, core.Invalid("a merge takes two or more memories; go back and choose another")
	}
	return sources, nil
}

// checkMerge says why a form to merge the sources could not succeed, whatever was typed in it.
func (v *visit) checkMerge(sources mergeSources) error {
	for _, s := range sources {
		if err := v.checkChange(s.Memory); err != nil {
			return err
		}
		if !v.Offers(s.Memory, memory.ActionMerge) {
			return core.Conflict("%s cannot be merged, since it is not a current fact", s.ID)
		}
	}
	return core.PreviewMerge(sources.memories(), true)
}

// MayMerge reports whether the caller could merge two memories.
func (v *visit) MayMerge(a, b memory.Memory) bool {
	return v.checkMerge(mergeSources{{Memory: a}, {Memory: b}}) == nil
}

func (v *visit) mergeForm() error {
	sources, err := v.mergeSources()
	if err != nil {
		return err
	}
	if err := v.checkMerge(sources); err != nil {
		return err
	}
	return v.render("merge", "Merge", sources)
}

func (v *visit) merge() error {
	return v.change(v.mergeForm, func(reason string) (result, error) {
		sources, err := v.mergeSources()
		if err != nil {
			return result{}, err
		}
		var ids []string
		for _, s := range sources {
			if s.Dispute != "" && !slices.Contains(v.r.PostForm["dispute"], s.Dispute) {
				return result{}, core.Conflict("%s is contested, and a merge would end the dispute; read the evidence, and tick its box", s.ID)
			}
			ids = append(ids, s.ID)
		}
		next := loam.Revision{Text: v.Form("text"), Reason: reason}
		if key := v.Form("key"); key != "" {
			next.Key = &key
		}
		if next.ExpiresAt, err = v.expiry(sources.Expiry()); err != nil {
			return result{}, err
		}
		merged, err := v.Engine.Merge(core.WithSeenContests(v.r.Context(), sources.memories()...), v.once("merge"), ids, next)
		return resultOf(merged.Memory, err)
	})
}
