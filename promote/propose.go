package promote

import (
	"bytes"
	"cmp"
	"maps"
	"strings"

	"github.com/loam-memory/loam/internal/promotion/ledger"
	"github.com/loam-memory/loam/internal/validity"
	"github.com/loam-memory/loam/memory"
)

// propose brings the branch and its pull request up to date. It normally adds a commit to the
// branch's tip, so that a reviewer's commits stay. If the branch has only Loam's commits and has
// fallen behind, it is rebuilt from the base instead. That avoids conflicts, and leaves no
// withdrawn text in its history.
func (p *pass) propose() error {
	own := p.onlyLoamCommits()
	was := ""
	if p.branchOpen {
		was = p.tip.commit
	}
	rebuild := p.branchOpen && own && p.behind()
	if rebuild {
		p.resetBranch()
	}
	d := &draft{pass: p, pages: pages{}}
	maps.Copy(d.pages, p.tip.pages)
	// Save withdrawals to the ledger before they are pushed. Otherwise, after a crash, the missing line
	// would look as if a reviewer had declined it.
	d.withdraw()
	if err := p.save(); err != nil {
		return err
	}
	d.followDrift()
	if err := d.addCandidates(); err != nil {
		return err
	}

	changed := d.changedFrom(p.tip.pages)
	if !p.DryRun && (len(changed) > 0 || rebuild) {
		if err := d.push(was, changed, own); err != nil {
			return err
		}
	}
	p.report.Proposed = append(p.report.Proposed, d.proposed...)
	p.report.Drift = append(p.report.Drift, d.drift...)
	if err := p.save(); err != nil {
		return err
	}
	if !p.branchOpen && len(changed) == 0 {
		return p.recordOpen(false, "")
	}
	proposal := Proposal{Scope: p.target.Scope, Branch: p.branch, Diff: changed.diff(p.tip.pages)}
	p.tip.marked = d.markers()
	err := p.publish(&proposal)
	p.report.Proposals = append(p.report.Proposals, proposal)
	return cmp.Or(err, p.recordOpen(true, proposal.URL))
}

// recordOpen records whether a proposal waits for review, for the web page.
func (p *pass) recordOpen(open bool, url string) error {
	if p.record.Open == open && p.record.URL == url {
		return nil
	}
	p.record.Open = open
	p.record.Scope = p.target.Scope
	p.record.URL = url
	return p.saveBranch()
}

// behind reports whether the docs or the facts have changed since the branch was made.
func (p *pass) behind() bool {
	for id, e := range p.entries {
		if e.Status == ledger.Proposed && !p.active(id) || e.Change != "" && e.Change != p.change(id) {
			return true
		}
	}
	return p.outdated || !maps.EqualFunc(p.base.pages, p.fork.pages, bytes.Equal)
}

// resetBranch forgets what the branch proposes, so that it is made again from the base.
func (p *pass) resetBranch() {
	for id, e := range p.entries {
		e.Change = ""
		if e.Status == ledger.Proposed {
			delete(p.entries, id)
		} else {
			p.entries[id] = e
		}
	}
	p.forgetBranch()
}

func (p *pass) active(id string) bool {
	f := p.facts[id]
	if f == nil || len(f.Stale) > 0 {
		return false
	}
	return f.Status == memory.Active && p.current(f.Memory) && !validity.Waits(&f.Memory, p.kernel.Now())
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
	case f.successor.Status == memory.Contested: // wait until the dispute is resolved
		return ""
	default:
		return f.successor.ID
	}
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
