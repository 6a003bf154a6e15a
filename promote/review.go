package promote

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/internal/promotion/ledger"
	"github.com/loam-memory/loam/memory"
)

// A branchRecord is the value of a [state.LintBranch] record.
type branchRecord struct {
	// Settled is the URL of the last closed pull request whose outcome is in the ledger.
	Settled string `json:"settled,omitempty"`
	// Own is the branch's tip, for as long as all its commits are Loam's.
	Own string `json:"own,omitempty"`
	// Open says that a proposal for Scope waits for review, at URL if there is a forge.
	Open  bool   `json:"open,omitempty"`
	Scope string `json:"scope,omitempty"`
	URL   string `json:"url,omitempty"`
}

func (p *pass) saveBranch() error {
	if p.DryRun {
		return nil
	}
	return p.do(func(tx *core.Editor) error {
		stored, err := state.LintBranch.Get(tx.Snap, p.branch)
		stored.Value, _ = json.Marshal(p.record) // strings cannot fail
		tx.PutState(stored)
		return err
	})
}

// onlyLoamCommits reports whether all the commits on the branch are Loam's.
func (p *pass) onlyLoamCommits() bool { return !p.branchOpen || p.tip.commit == p.record.Own }

// review records what people have decided, and deletes a branch that they have finished with.
// Each step can be repeated, so it is safe to stop between any two.
func (p *pass) review() error {
	finished := p.finished()
	for id, f := range p.facts {
		// A marker may have no entry, if a person wrote it, or a pass stopped just after its push.
		if _, known := p.entries[id]; !known && (p.added(id) || p.base.marked[id] != "") {
			p.markProposed(f, false)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(p.entries)) {
		p.reviewEntry(id, finished)
	}
	if err := p.save(); err != nil || !finished {
		return err
	}
	if err := p.deleteBranch(); err != nil {
		return err
	}
	p.forgetBranch()
	if p.pull == nil {
		return nil
	}
	p.record.Settled = p.pull.URL
	return p.saveBranch()
}

// deleteBranch deletes Loam's branch. If it has commits by a person that may not have been merged,
// it first copies the branch to another name.
func (p *pass) deleteBranch() error {
	if !p.branchOpen || p.DryRun {
		return nil
	}
	merged := p.pull != nil && p.pull.Merged && len(p.tip.changedFrom(p.fork.pages).changedFrom(p.base.pages)) == 0
	if !p.onlyLoamCommits() && p.tip.commit != p.fork.commit && !merged {
		name := p.branch + "-" + p.tip.commit[:7]
		kept, err := p.repo.Tip(p.ctx, name)
		if err == nil && kept == "" {
			err = p.repo.Move(p.ctx, name, "", p.tip.commit)
		}
		if err != nil {
			return err
		}
		p.warn("the last proposal had commits that are not Loam's, so its branch is kept as %s", name)
	}
	return p.repo.Move(p.ctx, p.branch, p.tip.commit, "")
}

// added reports whether the branch has added a fact's marker since it left the base.
func (p *pass) added(id string) bool { return p.tip.marked[id] != "" && p.fork.marked[id] == "" }

// removed reports whether the branch has removed a fact's marker since it left the base.
func (p *pass) removed(id string) bool { return p.tip.marked[id] == "" && p.fork.marked[id] != "" }

// finished reports whether the last proposal has been merged or closed, and its outcome is not yet
// in the ledger.
func (p *pass) finished() bool {
	if p.forge != nil {
		return p.pull != nil && !p.pull.Open && p.pull.URL != p.record.Settled
	}
	// Without a forge, the proposal counts as merged once any of its changes is on the base, whether by
	// a merge or a squash.
	for id := range p.tip.marked {
		if p.added(id) && p.base.marked[id] != "" {
			return true
		}
	}
	for id := range p.fork.marked {
		if p.removed(id) && p.base.marked[id] == "" {
			return true
		}
	}
	return p.branchOpen && p.tip.commit == p.fork.commit
}

// reviewEntry brings a fact's entry into line with git.
func (p *pass) reviewEntry(id string, finished bool) {
	e := p.entries[id]
	path := p.base.marked[id]
	m := memory.Memory{ID: id}
	if f := p.facts[id]; f != nil {
		m = f.Memory
	}
	why := "removed from the branch"
	if finished || !p.branchOpen {
		why = "not merged"
	}
	switch {
	case path != "" && e.Status != ledger.Promoted:
		e = ledger.Entry{Scope: e.Scope, Status: ledger.Promoted, RecordedAt: e.RecordedAt, Path: path, PromotedAt: p.kernel.Now()}
		if finished && p.pull != nil && p.pull.Merged && !p.pull.ClosedAt.IsZero() {
			e.PromotedAt = p.pull.ClosedAt.UTC()
		}
		p.report.Promoted = append(p.report.Promoted, item(m, path, ""))
	case e.Status == ledger.Proposed && e.Via != p.via: // it was for another checkout, or other docs
		p.outdated = true
		e.Via = p.via
		if !p.added(id) {
			delete(p.entries, id)
			return
		}
	case e.Status == ledger.Proposed && (finished || !p.added(id)):
		e.Status = ledger.Declined
		p.report.Declined = append(p.report.Declined, item(m, "", why))
	case e.Change == "": // nothing to review; the cases below are promoted facts with a proposed change
	case path == "": // it was merged
		e.Change, e.Path = "", ""
	case e.Via != p.via: // it was proposed in another checkout
		e.Change = ""
	case finished || !p.removed(id): // it was declined
		e.Refused = e.Change
		e.Change = ""
		p.report.Declined = append(p.report.Declined, item(m, e.Path, "its change was "+why))
	}
	p.entries[id] = e
	if e.Status == ledger.Promoted && e.Path == "" && p.current(m) { // the fact was removed from the docs, and has since been restored
		delete(p.entries, id)
	}
}

// markProposed records a fact as proposed.
func (p *pass) markProposed(f *fact, corrects bool) {
	p.entries[f.ID] = ledger.Entry{Scope: f.Scope, Status: ledger.Proposed, RecordedAt: f.RecordedAt, Via: p.via, Corrects: corrects}
}

// save writes the entries that have changed, and notes each promotion in its fact's history.
func (p *pass) save() error {
	if p.DryRun {
		return nil
	}
	err := p.do(func(tx *core.Editor) error {
		all := maps.Clone(p.saved)
		maps.Copy(all, p.entries)
		for id := range all {
			if p.entries[id] == p.saved[id] {
				continue
			}
			if err := p.saveEntry(tx, id); err != nil {
				return fmt.Errorf("cannot record what became of %s: %w", id, err)
			}
		}
		return nil
	})
	if err == nil {
		p.saved = maps.Clone(p.entries)
	}
	return err
}

// saveEntry writes a fact's entry, or deletes it if there no longer is one.
func (p *pass) saveEntry(tx *core.Editor, id string) error {
	stored, err := state.Promotion.Get(tx.Snap, id)
	if err != nil {
		return err
	}
	e, kept := p.entries[id]
	if e.Status == ledger.Promoted && p.saved[id].Status != ledger.Promoted {
		if _, err := tx.Get(id); err != nil {
			return err
		}
		if r := tx.Held(id); r != nil {
			tx.Audit(r, memory.AuditEntry{Action: memory.ActionPromote, Change: e.Path})
		}
	}
	stored.Value = nil
	if kept {
		stored.Value, err = json.Marshal(e)
	}
	tx.PutState(stored)
	return err
}
