package promote

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/loam-memory/loam/internal/coverage"
	"github.com/loam-memory/loam/internal/ledger"
	"github.com/loam-memory/loam/internal/markdown"
	"github.com/loam-memory/loam/memory"
)

// mostProposed is as many facts as one person will review at once.
const mostProposed = 30

// propose brings the branch and its pull request up to date. It builds on the branch's tip, so
// whatever a reviewer has committed stays. A branch that is Loam's alone is made afresh when it
// has fallen behind, which leaves no conflict, and no withdrawn text in its history.
func (p *pass) propose() error {
	was, own := "", p.untouched()
	if p.live {
		was = p.tip.commit
	}
	afresh := p.live && own && p.behind()
	if afresh {
		p.startAgain()
	}
	d := &draft{pass: p, pages: pages{}}
	maps.Copy(d.pages, p.tip.pages)
	// What is withdrawn leaves the ledger before the branch, or it could pass for a reviewer's doing.
	d.withdraw()
	if err := p.save(); err != nil {
		return err
	}
	d.followDrift()
	if err := d.addCandidates(); err != nil {
		return err
	}

	changed := d.changedFrom(p.tip.pages)
	if !p.DryRun && (len(changed) > 0 || afresh) {
		if err := d.push(was, changed, own); err != nil {
			return err
		}
	}
	p.report.Proposed, p.report.Drift = append(p.report.Proposed, d.proposed...), append(p.report.Drift, d.drift...)
	if err := p.save(); err != nil || !p.live && len(changed) == 0 {
		return cmp.Or(err, p.noteOpen(false, ""))
	}
	proposal := Proposal{Scope: p.target.Scope, Branch: p.branch, Diff: changed.diff(p.tip.pages)}
	p.tip.marked = d.markers()
	err := p.publish(&proposal)
	p.report.Proposals = append(p.report.Proposals, proposal)
	return cmp.Or(err, p.noteOpen(true, proposal.URL))
}

func (p *pass) noteOpen(open bool, url string) error {
	if p.record.Open == open && p.record.URL == url {
		return nil
	}
	p.record.Open, p.record.Scope, p.record.URL = open, p.target.Scope, url
	return p.saveBranch()
}

// behind reports whether the docs or the facts have changed under the branch.
func (p *pass) behind() bool {
	for id, e := range p.entries {
		if e.Status == ledger.Proposed && !p.active(id) || e.Change != "" && e.Change != p.change(id) {
			return true
		}
	}
	return p.outdated || !maps.EqualFunc(p.base.pages, p.fork.pages, bytes.Equal)
}

func (p *pass) startAgain() {
	for id, e := range p.entries {
		if e.Change = ""; e.Status == ledger.Proposed {
			delete(p.entries, id)
		} else {
			p.entries[id] = e
		}
	}
	p.live, p.tip, p.fork = false, p.base, p.base
}

func (p *pass) active(id string) bool {
	f := p.facts[id]
	return f != nil && f.Status == memory.Active && p.current(f.Memory)
}

// change returns what should take a promoted fact's place: a successor's id, a removal, or nothing.
func (p *pass) change(id string) string {
	switch f := p.facts[id]; {
	case f == nil:
		return ledger.Removal
	case p.current(f.Memory) || f.Status == memory.Archived:
		return ""
	case f.successor == nil:
		return ledger.Removal
	case f.successor.Status == memory.Contested: // until that is settled
		return ""
	default:
		return f.successor.ID
	}
}

// push moves the branch from was to a commit of the changed pages, or with none, deletes it.
func (d *draft) push(was string, changed pages, own bool) (err error) {
	var commit string
	if len(changed) > 0 {
		if commit, err = d.repo.Commit(d.ctx, d.tip.commit, changed, title+"\n\n"+strings.Join(d.log, "\n")+"\n"); err != nil {
			return err
		}
	}
	if err := d.repo.Move(d.ctx, d.branch, was, commit); err != nil || !own {
		return err
	}
	d.record.Own = commit
	return d.saveBranch()
}

// publish opens or updates the pull request, if there is a forge.
func (p *pass) publish(proposal *Proposal) error {
	open := p.pull != nil && p.pull.Open
	if open {
		proposal.URL = p.pull.URL
	}
	if p.forge == nil || p.DryRun {
		return nil
	}
	body, err := p.body()
	switch {
	case err != nil:
	case !open:
		if p.pull, err = p.forge.Create(p.ctx, p.branch, p.baseName, title, body); err == nil {
			proposal.URL = p.pull.URL
		}
	case strings.TrimSpace(p.pull.Body) != strings.TrimSpace(body):
		err = p.forge.Update(p.ctx, p.pull.Number, title, body)
	}
	return err
}

// A draft is the branch's next commit.
type draft struct {
	*pass
	pages
	corrections     []*fact // that take the place of withdrawn ones
	proposed, drift []Item
	log             []string // for the commit's message, so it has ids and no text
}

// withdraw takes off the branch the facts that have stopped being active since they were proposed.
func (d *draft) withdraw() {
	for _, id := range slices.Sorted(maps.Keys(d.entries)) {
		e, f := d.entries[id], d.facts[id]
		if e.Status != ledger.Proposed || d.active(id) {
			continue
		}
		delete(d.entries, id)
		if e.Corrects && f != nil && d.mayFollow(f) {
			d.replace(id, f.Text, d.line(f.successor))
			d.corrections = append(d.corrections, f.successor)
		} else {
			d.replace(id, cmp.Or(f, &fact{}).Text, "")
		}
		if d.log = append(d.log, "Withdraw "+id); f == nil {
			d.warn("%s has been erased, but is in the history of %s, which has a reviewer's commits; squash it when you merge", id, d.branch)
		}
	}
}

// mayFollow reports whether f has a successor to put in its place.
func (d *draft) mayFollow(f *fact) bool {
	next := f.successor
	return next != nil && len(next.Text) <= longestFact && d.markers()[next.ID] == ""
}

// followDrift proposes the change that matches each promoted fact's revision.
func (d *draft) followDrift() {
	for _, f := range d.corrections {
		d.enter(f, true)
	}
	for _, id := range slices.Sorted(maps.Keys(d.entries)) {
		e, f := d.entries[id], cmp.Or(d.facts[id], &fact{Memory: memory.Memory{ID: id, Status: "erased"}})
		change := d.change(id)
		if e.Change != "" && e.Change != change && (f.successor == nil || d.entries[f.successor.ID].Status != ledger.Proposed) {
			d.warn("the change to %s on %s is out of date; undo it there", id, d.branch)
		}
		if e.Status != ledger.Promoted || e.Change != "" || change == "" || change == e.Refused || d.base.marked[id] == "" || d.fork.marked[id] == "" {
			continue
		}
		e.Change, e.Via = change, d.via
		if d.entries[id] = e; d.removed(id) { // by a pass that stopped before it could say so
			continue
		}
		line := ""
		if d.mayFollow(f) {
			line = d.line(f.successor)
			d.enter(f.successor, true)
		}
		d.replace(id, f.Text, line)
		d.drift, d.log = append(d.drift, item(f.Memory, d.tip.marked[id], f.ending())), append(d.log, "Revise "+id)
	}
}

// ending says what has become of a fact that is no longer current.
func (f *fact) ending() string {
	switch {
	case f.successor != nil:
		return "superseded by " + f.successor.ID
	case f.Status.Current():
		return "expired"
	}
	return string(f.Status)
}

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
		case !near || status == ledger.Promoted || slices.ContainsFunc(d.drift, func(i Item) bool { return strings.HasSuffix(i.Reason, f.ID) }):
			continue
		case status == ledger.Proposed:
			reason = "proposed already, on " + d.branch
		case status == ledger.Declined:
			reason = "declined by a reviewer"
		case reason != "":
		case len(waiting) >= mostProposed:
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
		page = path.Join(d.dir, learningsPage)
		d.appendLearning(page, line)
	}
	d.enter(f, false)
	d.proposed, d.log = append(d.proposed, item(f.Memory, page, reason)), append(d.log, "Add "+f.ID)
	return "", nil
}

// line returns a fact as the docs are to have it.
func (d *draft) line(f *fact) string {
	text, err := d.polisher.polish(d.ctx, f.Text)
	if err != nil {
		d.warn("some facts went in as written: %v", err)
	}
	return markdown.Plain(text) + " " + marker(f.ID)
}
