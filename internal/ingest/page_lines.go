package ingest

import (
	"errors"
	"maps"
	"slices"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/importer/pagediff"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// addLines plans the lines that a page has in a shard, and notes which facts it has dropped.
func (plan *pagePlan) addLines(p *page, shard store.Shard) error {
	lines := slices.DeleteFunc(slices.Clone(p.lines), func(l *line) bool { return !l.isPageFact() || l.Shard() != shard })
	s := plan.stateOf(p, shard)
	if slices.ContainsFunc(plan.edits, func(e *pageEdit) bool { return e.state == s }) {
		return nil // the page was named twice
	}
	isFirst := s.Version == ""
	if !s.noteVersion(p, lines) {
		plan.behind = append(plan.behind, p.Name)
		return nil
	}
	pending := make([]*core.Pending, len(lines))
	for i, l := range lines {
		pending[i] = l.Pending
	}
	if err := plan.Load(pending...); err != nil {
		return err
	}
	before, err := plan.factsOf(s.Facts, shard)
	if isFirst {
		before, err = plan.adopt(p, shard, lines)
	}
	if err != nil {
		return err
	}

	own := core.SetOf(core.IDs(before))
	for _, id := range s.Borrowed {
		delete(own, id)
	}
	maps.Copy(own, core.SetOf(s.Removed))
	edit := &pageEdit{state: s, changedTo: map[*store.Record]*store.Record{}}
	plan.edits = append(plan.edits, edit)
	s.Facts, s.Borrowed = nil, nil
	for i, match := range plan.compare(before, lines) {
		var old *store.Record
		if match.Old != pagediff.None {
			old = before[match.Old]
		}
		fact, err := plan.addLine(lines[i], old, match.Edited)
		if err != nil {
			return err
		}
		if fact == nil {
			continue
		}
		if old != nil && fact != old {
			edit.changedTo[old] = fact
		}
		s.Facts = append(s.Facts, fact.ID)
		if !own[fact.ID] && !isFromPage(fact) {
			s.Borrowed = append(s.Borrowed, fact.ID)
		}
	}
	hasRejected := slices.ContainsFunc(p.lines, func(l *line) bool { return l.err != nil })
	kept := core.SetOf(s.Facts)
	for _, old := range before {
		switch {
		case kept[old.ID] || !own[old.ID]:
		case hasRejected && edit.changedTo[old] == nil: // the rejected line may be this one
			s.Facts = append(s.Facts, old.ID)
		default:
			edit.dropped = append(edit.dropped, old)
		}
	}
	return nil
}

// factsOf holds and returns those of the facts that the shard still has, in order and once each.
func (plan *pagePlan) factsOf(ids []string, shard store.Shard) ([]*store.Record, error) {
	found, err := plan.Hold(plan.Snap.ByID(ids...))
	byID := core.ByID(found)
	var facts []*store.Record
	for _, id := range ids {
		if r := byID[id]; r != nil && r.Shard() == shard {
			facts = append(facts, r)
		}
		delete(byID, id)
	}
	return facts, err
}

func lineTexts(lines []*line) []string {
	texts := make([]string, len(lines))
	for i, l := range lines {
		texts[i] = l.Text
	}
	return texts
}

// compare matches lines with the facts that their page had before.
func (plan *pagePlan) compare(before []*store.Record, lines []*line) []pagediff.Match {
	texts := make([]string, len(before))
	byDigest := map[int64][]int{}
	for i, r := range before {
		texts[i] = r.Text
		byDigest[r.Digest] = append(byDigest[r.Digest], i)
	}
	same := slices.Repeat([]int{pagediff.None}, len(lines))
	for i, l := range lines {
		for _, old := range byDigest[l.Digest] {
			if core.Repeats(&l.Memory, &before[old].Memory) {
				same[i] = old
			}
		}
	}
	return pagediff.Compare(texts, lineTexts(lines), same)
}

// addLine returns the fact that stands for a line, which it stores if need be, or nil if the line is rejected.
// old is the fact that the line had before, or nil.
func (plan *pagePlan) addLine(l *line, old *store.Record, edited bool) (*store.Record, error) {
	duplicates := plan.Duplicates(&l.Record)
	isSame := old != nil && !edited && (core.Repeats(&l.Memory, &old.Memory) || !old.Status.Current())
	if isSame && !wasEndedByPage(old) { // whatever a person has done to the fact stands
		plan.noteLineIsBack(old)
		return old, nil
	}
	if current := core.FirstCurrent(duplicates); current != nil {
		plan.noteLineIsBack(current)
		return current, nil
	}
	for _, ended := range duplicates {
		if !wasEndedByPage(ended) {
			return ended, nil
		}
	}
	l.ID = memory.NewID() // a page can go back to what it once said, and the id that is derived from that is taken
	fact, outcome, err := plan.Settle(l.Pending, memory.ActionImport)
	if errors.Is(err, memory.ErrConflict) {
		plan.outcomes[l] = lineOutcome{err: err}
		return nil, nil
	}
	if err == nil && outcome != core.Duplicate {
		fact.Audit[0].Reason = reasonFromPage
		plan.outcomes[l] = lineOutcome{created: true}
	}
	return fact, err
}
