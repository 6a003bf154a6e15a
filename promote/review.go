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
	// Settled is the URL of the last closed pull request that has been accounted for.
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

// untouched reports whether the branch holds nobody's work but Loam's.
func (p *pass) untouched() bool { return !p.live || p.tip.commit == p.record.Own }

// review records what people have decided, and deletes a branch that they have finished with.
// Each step can be repeated, so it is safe to stop between any two.
func (p *pass) review() error {
	over := p.over()
	for id, f := range p.facts {
		// A marker may have no entry, if a person wrote it, or a pass stopped just after its push.
		if _, known := p.entries[id]; !known && (p.added(id) || p.base.marked[id] != "") {
			p.enter(f, false)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(p.entries)) {
		p.reviewEntry(id, over)
	}
	if err := p.save(); err != nil || !over {
		return err
	}
	if err := p.retire(); err != nil {
		return err
	}
	p.forgetBranch()
	if p.pull == nil {
		return nil
	}
	p.record.Settled = p.pull.URL
	return p.saveBranch()
}

// retire deletes the branch. If a person's commits on it may be nowhere else, it keeps them under another name.
func (p *pass) retire() error {
	if !p.live || p.DryRun {
		return nil
	}
	merged := p.pull != nil && p.pull.Merged && len(p.tip.changedFrom(p.fork.pages).changedFrom(p.base.pages)) == 0
	if !p.untouched() && p.tip.commit != p.fork.commit && !merged {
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

// added and removed say what the branch has done with a fact's marker since it left the base.
func (p *pass) added(id string) bool { return p.tip.marked[id] != "" && p.fork.marked[id] == "" }

func (p *pass) removed(id string) bool { return p.tip.marked[id] == "" && p.fork.marked[id] != "" }

// over reports whether the last proposal has been merged or closed, and is not yet accounted for.
func (p *pass) over() bool {
	if p.forge != nil {
		return p.pull != nil && !p.pull.Open && p.pull.URL != p.record.Settled
	}
	// A bare branch is over once the base has taken from it, by a merge or a squash.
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
	return p.live && p.tip.commit == p.fork.commit
}

// reviewEntry brings a fact's entry into line with git.
func (p *pass) reviewEntry(id string, over bool) {
	e, m, path := p.entries[id], memory.Memory{ID: id}, p.base.marked[id]
	if f := p.facts[id]; f != nil {
		m = f.Memory
	}
	why := "removed from the branch"
	if over || !p.live {
		why = "not merged"
	}
	switch {
	case path != "" && e.Status != ledger.Promoted:
		e = ledger.Entry{Scope: e.Scope, Status: ledger.Promoted, RecordedAt: e.RecordedAt, Path: path, PromotedAt: p.kernel.Now()}
		if over && p.pull != nil && p.pull.Merged && !p.pull.ClosedAt.IsZero() {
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
	case e.Status == ledger.Proposed && (over || !p.added(id)):
		e.Status = ledger.Declined
		p.report.Declined = append(p.report.Declined, item(m, "", why))
	case e.Change == "": // the rest are promoted facts with a change proposed
	case path == "": // it was merged
		e.Change, e.Path = "", ""
	case e.Via != p.via: // it was proposed in another checkout
		e.Change = ""
	case over || !p.removed(id): // it was declined
		e.Change, e.Refused = "", e.Change
		p.report.Declined = append(p.report.Declined, item(m, e.Path, "its change was "+why))
	}
	p.entries[id] = e
	if e.Status == ledger.Promoted && e.Path == "" && p.current(m) { // restored since it was taken out
		delete(p.entries, id)
	}
}

// enter records a fact as proposed.
func (p *pass) enter(f *fact, corrects bool) {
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
