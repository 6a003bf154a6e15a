package promote

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/loam-memory/loam/internal/inside"
	"github.com/loam-memory/loam/internal/ledger"
	"github.com/loam-memory/loam/memory"
)

// settledKind is the kind of the state record that holds the URL of a target's last closed
// pull request that has been accounted for.
const settledKind = "memory.lint"

// review records what people have decided, and deletes a branch that they have finished with.
// Each step can be repeated, so it is safe to stop between any two.
func (p *pass) review() error {
	over, err := p.over()
	if err != nil {
		return err
	}
	for _, id := range slices.Sorted(maps.Keys(p.facts)) {
		// A marker may be on the branch with no entry, if a pass stopped just after its push.
		if _, known := p.entries[id]; !known && p.added(id) {
			p.enter(p.facts[id], false)
		}
		if path := p.base.marked[id]; path != "" && p.entries[id].Status != ledger.Promoted {
			f, at := p.facts[id], p.inside.Now()
			if over && p.pull != nil && p.pull.Merged && !p.pull.ClosedAt.IsZero() {
				at = p.pull.ClosedAt.UTC()
			}
			p.entries[id] = ledger.Entry{Scope: f.Scope, Status: ledger.Promoted, RecordedAt: f.RecordedAt, Path: path, PromotedAt: at}
			p.report.Promoted = append(p.report.Promoted, item(f.Memory, path, ""))
		}
	}
	for _, id := range slices.Sorted(maps.Keys(p.entries)) {
		p.reviewEntry(id, over)
	}
	if err := p.save(); err != nil || !over {
		return err
	}
	if p.live && !p.DryRun {
		if err := p.repo.Move(p.ctx, p.branch, p.tip.commit, ""); err != nil {
			return err
		}
	}
	p.live, p.tip, p.fork = false, p.base, p.base
	if p.pull == nil || p.DryRun {
		return nil
	}
	return p.do(func(tx inside.Tx) error {
		state, err := tx.State(settledKind, p.branch)
		state.Value = json.RawMessage(strconv.Quote(p.pull.URL))
		tx.PutState(state)
		return err
	})
}

func (p *pass) added(id string) bool { return p.tip.marked[id] != "" && p.fork.marked[id] == "" }

func (p *pass) removed(id string) bool { return p.tip.marked[id] == "" && p.fork.marked[id] != "" }

// over reports whether the last proposal has been merged or closed, and is not yet accounted for.
func (p *pass) over() (over bool, _ error) {
	if p.forge != nil {
		if p.pull == nil || p.pull.Open {
			return false, nil
		}
		err := p.do(func(tx inside.Tx) error {
			state, err := tx.State(settledKind, p.branch)
			over = string(state.Value) != strconv.Quote(p.pull.URL)
			return err
		})
		return over, err
	}
	// A bare branch is over when the base has all that it does, by a merge or a squash.
	changes, taken := 0, 0
	for id := range p.tip.marked {
		if p.added(id) {
			if changes++; p.base.marked[id] != "" {
				taken++
			}
		}
	}
	for id := range p.fork.marked {
		if p.removed(id) {
			if changes++; p.base.marked[id] == "" {
				taken++
			}
		}
	}
	return p.live && (p.tip.commit == p.fork.commit || changes > 0 && taken == changes), nil
}

func (p *pass) reviewEntry(id string, over bool) {
	e, m := p.entries[id], memory.Memory{ID: id}
	if f := p.facts[id]; f != nil {
		m = f.Memory
	}
	why := "removed from the branch"
	if over || !p.live {
		why = "not merged"
	}
	switch {
	case e.Status == ledger.Proposed && e.Via != p.via: // it is on a branch in another checkout
		delete(p.entries, id)
		return
	case e.Status == ledger.Proposed && (over || !p.added(id)):
		e.Status = ledger.Declined
		p.report.Declined = append(p.report.Declined, item(m, "", why))
	case e.Change == "":
	case p.base.marked[id] == "" || e.Via != p.via:
		e.Change = ""
	case over || !p.removed(id):
		e.Change, e.Refused = "", e.Change
		p.report.Declined = append(p.report.Declined, item(m, e.Path, "its change was "+why))
	}
	p.entries[id] = e
}

func (p *pass) enter(f *fact, corrects bool) {
	p.entries[f.ID] = ledger.Entry{Scope: f.Scope, Status: ledger.Proposed, RecordedAt: f.RecordedAt, Via: p.via, Corrects: corrects}
}

// save writes the entries that have changed, and notes each promotion in its fact's history.
func (p *pass) save() error {
	if p.DryRun {
		return nil
	}
	err := p.do(func(tx inside.Tx) error {
		all := maps.Clone(p.saved)
		maps.Copy(all, p.entries)
		for id := range all {
			e, kept := p.entries[id]
			if e == p.saved[id] {
				continue
			}
			state, err := tx.State(ledger.Kind, id)
			if err == nil && e.Status == ledger.Promoted && p.saved[id].Status != ledger.Promoted {
				_, err = tx.Get(id)
				tx.Audit(id, memory.AuditEntry{Action: memory.ActionPromote, Change: e.Path})
			}
			if state.Value = nil; kept && err == nil {
				state.Value, err = json.Marshal(e)
			}
			if tx.PutState(state); err != nil {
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
