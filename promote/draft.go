package promote

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam/internal/markdown"
	"github.com/loam-memory/loam/internal/promotion/coverage"
	"github.com/loam-memory/loam/internal/promotion/ledger"
	"github.com/loam-memory/loam/memory"
)

// maxProposed is the most facts that may wait for review at once. More would be too many for one
// person.
const maxProposed = 30

// A draft is the branch's next commit.
type draft struct {
	*pass
	pages
	corrections     []*fact // the successors that replace withdrawn corrections
	proposed, drift []Item
	log             []string // the lines of the commit message, which name facts by id and never quote them
}

// withdraw removes from the branch the facts that have stopped being active since they were proposed.
func (d *draft) withdraw() {
	for _, id := range slices.Sorted(maps.Keys(d.entries)) {
		e, f := d.entries[id], d.facts[id]
		if e.Status != ledger.Proposed || d.active(id) {
			continue
		}
		delete(d.entries, id)
		if e.Corrects && f != nil && d.hasUsableSuccessor(f) {
			d.replace(id, f.Text, d.line(f.successor))
			d.corrections = append(d.corrections, f.successor)
		} else {
			d.replace(id, cmp.Or(f, &fact{}).Text, "")
		}
		d.log = append(d.log, "Withdraw "+id)
		if f == nil {
			d.warn("%s has been erased, but is in the history of %s, which has a reviewer's commits; squash it when you merge",
				id, d.branch)
		}
	}
}

// hasUsableSuccessor reports whether f has a successor that is not stale, is short enough for the docs,
// and is not already in them.
func (d *draft) hasUsableSuccessor(f *fact) bool {
	next := f.successor
	return next != nil && len(next.Stale) == 0 && len(next.Text) <= maxFactBytes && d.markers()[next.ID] == ""
}

// followDrift proposes a correction or removal for each promoted fact that is no longer current.
func (d *draft) followDrift() {
	for _, f := range d.corrections {
		d.markProposed(f, true)
	}
	for _, id := range slices.Sorted(maps.Keys(d.entries)) {
		e, f := d.entries[id], cmp.Or(d.facts[id], &fact{Memory: memory.Memory{ID: id, Status: "erased"}})
		change := d.change(id)
		if e.Change != "" && e.Change != change && (f.successor == nil || d.entries[f.successor.ID].Status != ledger.Proposed) {
			d.warn("the change to %s on %s is out of date; undo it there", id, d.branch)
		}
		inDocs := e.Status == ledger.Promoted && d.base.marked[id] != "" && d.fork.marked[id] != ""
		fresh := change != "" && e.Change == "" && change != e.Refused // neither proposed nor declined before
		if !inDocs || !fresh {
			continue
		}
		e.Change, e.Via = change, d.via
		d.entries[id] = e
		if d.removed(id) { // an earlier pass made the change, and stopped before it updated the ledger
			continue
		}
		line := ""
		if d.hasUsableSuccessor(f) {
			line = d.line(f.successor)
			d.markProposed(f.successor, true)
		}
		d.replace(id, f.Text, line)
		d.drift = append(d.drift, item(f.Memory, d.tip.marked[id], f.endReason()))
		d.log = append(d.log, "Revise "+id)
	}
}

// endReason says what has become of a fact that is no longer current.
func (f *fact) endReason() string {
	switch {
	case f.successor != nil:
		return "superseded by " + f.successor.ID
	case f.Status.Current() && !f.Until.IsZero() && (f.ExpiresAt.IsZero() || f.Until.Before(f.ExpiresAt)):
		return "over since " + f.Until.Format(time.DateOnly)
	case f.Status.Current():
		return "expired"
	}
	return string(f.Status)
}

// addCandidates adds the facts that qualify, and reports why each near miss does not.
func (d *draft) addCandidates() error {
	var waiting []*fact
	for _, id := range slices.Sorted(maps.Keys(d.entries)) {
		if d.entries[id].Status == ledger.Proposed {
			waiting = append(waiting, d.facts[id])
		}
	}
	for _, f := range d.candidates {
		reason, near := d.shortfall(f)
		switch status := d.entries[f.ID].Status; {
		case !near || status == ledger.Promoted || d.correctsDrift(f.ID):
			continue
		case status == ledger.Proposed:
			reason = "proposed already, on " + d.branch
		case status == ledger.Declined:
			reason = "declined by a reviewer"
		case reason != "":
		case len(waiting) >= maxProposed:
			reason = fmt.Sprintf("%d facts wait for review already", len(waiting))
		default:
			var err error
			if reason, err = d.add(f, waiting); err != nil {
				return err
			}
		}
		if reason == "" {
			waiting = append(waiting, f)
		} else {
			d.report.Skipped = append(d.report.Skipped, item(f.Memory, "", reason))
		}
	}
	return nil
}

// correctsDrift reports whether this draft already adds the fact, as the correction of a promoted one.
func (d *draft) correctsDrift(id string) bool {
	return slices.ContainsFunc(d.drift, func(i Item) bool {
		old := d.facts[i.ID]
		return old != nil && old.successor != nil && old.successor.ID == id
	})
}

// add puts a fact in the docs, or returns why not.
func (d *draft) add(f *fact, waiting []*fact) (reason string, _ error) {
	found, err := d.check(f.Text)
	at := fmt.Sprintf("%s:%d", found.Nearest.Path, found.Nearest.Line)
	if err != nil || found.Verdict == coverage.Covered {
		return "covered by " + at, err
	}
	for _, other := range waiting {
		if same, err := d.docs.Same(d.ctx, f.Text, other.Text); err != nil || same {
			return "says the same as " + other.ID + ", which is proposed", err
		}
	}
	page, line := found.Nearest.Path, d.line(f)
	if found.Verdict == coverage.Conflict {
		reason = "conflicts with " + at
	} else if !found.Fits {
		page = ""
	}
	if page == "" || !d.insert(page, found.Nearest, line) {
		page = d.addLearning(line)
	}
	d.markProposed(f, false)
	d.proposed = append(d.proposed, item(f.Memory, page, reason))
	d.log = append(d.log, "Add "+f.ID)
	return "", nil
}

// addLearning adds a line that belongs under no heading of the docs, and returns the page that has it.
func (d *draft) addLearning(line string) string {
	if d.isOneFile() {
		d.appendToLearningsSection(d.dir, line)
		return d.dir
	}
	page := path.Join(d.dir, learningsPage)
	d.appendLearning(page, line)
	return page
}

// line returns the Markdown for a fact: its text, polished if that is configured, and its marker.
func (d *draft) line(f *fact) string {
	text, err := d.polisher.polish(d.ctx, f.Text)
	if err != nil {
		d.warn("some facts went in as written: %v", err)
	}
	return markdown.Plain(text) + " " + marker(f.ID)
}

// push commits the changed pages, and moves the branch from the commit was to the new one. If no
// page has changed, it deletes the branch. own says that all the branch's commits are Loam's, in
// which case the new tip is recorded as Loam's too.
func (d *draft) push(was string, changed pages, own bool) (err error) {
	var commit string
	if len(changed) > 0 {
		message := title + "\n\n" + strings.Join(d.log, "\n") + "\n"
		commit, err = d.repo.Commit(d.ctx, d.tip.commit, changed, message)
		if err != nil {
			return err
		}
	}
	if err := d.repo.Move(d.ctx, d.branch, was, commit); err != nil || !own {
		return err
	}
	d.record.Own = commit
	return d.saveBranch()
}
