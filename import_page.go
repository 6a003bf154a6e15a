package loam

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/internal/importer/pagediff"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// The reasons in the audit entries of a page's facts. They are read back, so they are a stored format.
const (
	reasonFromPage = "a line of a page"
	reasonChanged  = "its line was changed"
	reasonPruned   = "its line was removed, and the import pruned it"
)

// A pageState is what a page said in one shard when it was last imported. It holds no text.
type pageState struct {
	// Facts is the fact of each line, in order.
	Facts []string `json:"facts"`
	// Borrowed is those of them that came from another source, and that the page only repeats.
	Borrowed []string `json:"borrowed,omitempty"`
	// Removed is the facts whose lines are gone, and that may still wait for review.
	Removed []string `json:"removed,omitempty"`
	// Version is a short hash of the lines. Copies has the version that each clone last imported.
	Version string            `json:"version"`
	Copies  map[string]string `json:"copies,omitempty"`

	record store.State
}

// maxCopies bounds the clones that a page remembers, since build machines come and go.
const maxCopies = 200

func shortHash(bytes int, parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:bytes])
}

// pageKeyPrefix starts the key of each page's state in a shard.
func pageKeyPrefix(s store.Shard) string { return shortHash(12, core.ShardKey(s)) + "." }

// pageStates returns the states of all pages, by their keys' prefix and then by key.
func pageStates(snap store.Snapshot) (map[string]map[string]*pageState, error) {
	records, err := state.Page.All(snap)
	states := map[string]map[string]*pageState{}
	for _, record := range records {
		s := &pageState{record: record}
		if json.Unmarshal(record.Value, s) != nil {
			s = &pageState{record: record} // the next import of the page writes it anew
		}
		prefix := record.Key[:strings.IndexByte(record.Key, '.')+1]
		if states[prefix] == nil {
			states[prefix] = map[string]*pageState{}
		}
		states[prefix][record.Key] = s
	}
	return states, err
}

// A pagePlan is one attempt to commit some pages.
type pagePlan struct {
	*core.Tx
	writer   *lineWriter
	states   map[string]map[string]*pageState
	earlier  map[store.Shard][][]*store.Record // see earlierImports
	edits    []*pageEdit
	outcomes map[*line]lineOutcome

	superseded, archived []*store.Record
	removed              []RemovedLine
	behind               []string
}

// A pageEdit is how one page has changed in one shard.
type pageEdit struct {
	state *pageState
	// dropped is the page's own facts that are no longer among its lines.
	dropped []*store.Record
	// changedTo gives, for those whose line was changed, the fact of the new line.
	changedTo map[*store.Record]*store.Record
}

func (w *lineWriter) commitPages(pages []*page) error {
	if len(pages) == 0 {
		return nil
	}
	var plan *pagePlan
	err := w.write(func(tx *core.Tx) (err error) {
		plan = &pagePlan{Tx: tx, writer: w, earlier: map[store.Shard][][]*store.Record{}, outcomes: map[*line]lineOutcome{}}
		if plan.states, err = pageStates(tx.Snap); err != nil {
			return err
		}
		for _, p := range pages {
			for _, shard := range p.shards {
				if err := plan.addLines(p, shard); err != nil {
					return err
				}
			}
		}
		return plan.settleDropped()
	})
	if err != nil {
		return err
	}
	var facts, others []*line
	var outcomes []lineOutcome
	for _, p := range pages {
		for _, l := range p.lines {
			if l.isPageFact() {
				facts = append(facts, l)
				outcomes = append(outcomes, plan.outcomes[l])
			} else {
				others = append(others, l)
			}
		}
	}
	w.count(facts, outcomes)
	w.result.Changed += len(plan.superseded)
	w.result.Removed = append(w.result.Removed, plan.removed...)
	w.result.Behind = append(w.result.Behind, plan.behind...)
	if !w.opts.DryRun {
		w.PublishRevised(memory.ActionSupersede, plan.superseded)
		w.PublishRevised(memory.ActionArchive, plan.archived)
	}
	return w.commit(others)
}

func (plan *pagePlan) stateOf(p *page, shard store.Shard) *pageState {
	prefix := pageKeyPrefix(shard)
	key := prefix + shortHash(16, p.ID)
	if plan.states[prefix] == nil {
		plan.states[prefix] = map[string]*pageState{}
	}
	if plan.states[prefix][key] == nil {
		s := &pageState{record: state.Page.New(key)}
		s.record.Owner = shard.Owner
		plan.states[prefix][key] = s
	}
	return plan.states[prefix][key]
}

// noteVersion records what a copy of the page says. It reports false if the copy is behind: it says
// what it did when it was last imported, and another copy has brought changes since.
func (s *pageState) noteVersion(p *page, lines []*line) bool {
	clone, version := shortHash(8, p.Copy), shortHash(4, lineTexts(lines)...)
	if s.Copies[clone] == version && s.Version != version {
		return false
	}
	if s.Copies == nil || len(s.Copies) > maxCopies {
		s.Copies = map[string]string{}
	}
	s.Version = version
	s.Copies[clone] = version
	return true
}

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

func isFromPage(r *store.Record) bool { return len(r.Audit) > 0 && r.Audit[0].Reason == reasonFromPage }

// wasEndedByPage reports whether it was an import that ended a fact, and not a person.
func wasEndedByPage(r *store.Record) bool {
	why := core.WhyRetired(r)
	return !r.Status.Current() && (why == " ("+reasonChanged+")" || why == " ("+reasonPruned+")")
}

// settleDropped supersedes, flags or archives the facts that no page says any more, and writes the pages' states.
func (plan *pagePlan) settleDropped() error {
	stillSaid := map[string]bool{}
	for _, states := range plan.states {
		for _, s := range states {
			maps.Copy(stillSaid, core.SetOf(s.Facts))
		}
	}
	for _, edit := range plan.edits {
		for _, old := range edit.dropped {
			if stillSaid[old.ID] || !core.IsCurrentFact(old, plan.Time) || plan.CheckChange(old) != nil {
				continue
			}
			if err := plan.drop(edit, old); err != nil {
				return err
			}
		}
	}
	for _, edit := range plan.edits {
		if err := plan.reportRemoved(edit.state); err != nil {
			return err
		}
		record := edit.state.record
		value, err := json.Marshal(edit.state)
		if err != nil {
			return err
		}
		isEmpty := record.Value == nil && len(edit.state.Facts)+len(edit.state.Removed) == 0
		if !isEmpty && !slices.Equal(value, record.Value) {
			record.Value = value
			plan.PutState(record)
		}
	}
	return nil
}

func (plan *pagePlan) drop(edit *pageEdit, old *store.Record) error {
	if next := edit.changedTo[old]; next != nil && plan.IsCurrent(next) {
		plan.superseded = append(plan.superseded, old)
		_, err := plan.SupersedeBy(old, next, reasonChanged)
		return err
	}
	if !wasKept(old) && !isRemoved(old) {
		plan.Audit(old, memory.AuditEntry{Action: memory.ActionImport, Change: lineRemoved})
	}
	if !slices.Contains(edit.state.Removed, old.ID) {
		edit.state.Removed = append(edit.state.Removed, old.ID)
	}
	return nil
}

// reportRemoved reports a page's removed lines that have not been decided on, and archives them if the import prunes.
func (plan *pagePlan) reportRemoved(s *pageState) error {
	if _, err := plan.Hold(plan.Snap.ByID(s.Removed...)); err != nil {
		return err
	}
	var waiting []string
	for _, id := range s.Removed {
		r := plan.Held(id)
		if r == nil || !isRemoved(r) || !plan.Sees(r) {
			continue
		}
		prunes := plan.writer.opts.Prune && !r.Pinned && r.Status == memory.Active && plan.CheckChange(r) == nil
		plan.removed = append(plan.removed, RemovedLine{ID: id, Ref: r.Ref, Text: r.Text, Archived: prunes})
		if prunes {
			plan.Retire(r, memory.Archived, memory.AuditEntry{Action: memory.ActionArchive, Reason: reasonPruned})
			plan.archived = append(plan.archived, r)
		} else {
			waiting = append(waiting, id)
		}
	}
	s.Removed = waiting
	return nil
}

// noteLineIsBack takes a fact out of review, if it is there because its line was removed.
func (plan *pagePlan) noteLineIsBack(r *store.Record) {
	if isRemoved(r) {
		plan.Audit(r, memory.AuditEntry{Action: memory.ActionImport, Change: lineIsBack})
	}
}
