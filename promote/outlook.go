package promote

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// An Outlook is what the next pass of [Lint] is likely to do, judged without the docs.
type Outlook struct {
	// Near lists the facts that have been used, meet at least one threshold and are not in the docs,
	// most used first. An item with no reason meets every threshold, which under a preset may take no use.
	Near []Item
	// Ageing lists the facts that are due to be archived within two weeks, soonest first.
	Ageing []Item
	// Merges lists the groups of facts that seem to say the same thing.
	Merges []Merge
	// Proposals lists the branches that are waiting for review.
	Proposals []Proposal
}

// Preview returns the outlook for the shared facts that the caller may read: those of the
// targets, or all of them if there is no target. It changes nothing, and needs no git.
func Preview(ctx context.Context, engine *loam.Engine, caller memory.Caller, opts Options) (o Outlook, err error) {
	l := &linter{Options: opts, ctx: ctx, engine: engine, kernel: core.Of(engine), caller: caller, needs: memory.Reader}
	l.setDefaults()
	p := &pass{linter: l, allTargets: true, horizon: 14 * day}
	if o.Proposals, err = l.openProposals(); err != nil {
		return o, err
	}
	if err := p.survey(); err != nil {
		return o, err
	}
	for _, f := range p.candidates {
		if reason, near := p.shortfall(f); near && (f.Hits > 0 || reason == "") && p.entries[f.ID].Status == "" {
			o.Near = append(o.Near, Item{ID: f.ID, Text: clip(f.Text, maxItemChars), Reason: reason})
		}
	}
	slices.SortStableFunc(p.unused, func(a, b *store.Record) int { return usableSince(a).Compare(usableSince(b)) })
	for _, r := range p.unused {
		reason := "due now"
		if due := usableSince(r).Add(p.ArchiveAfter); due.After(p.kernel.Now()) {
			reason = "due on " + due.Format(time.DateOnly)
		}
		o.Ageing = append(o.Ageing, Item{ID: r.ID, Text: clip(r.Text, maxItemChars), Reason: reason})
	}
	err = p.suggestMerges()
	o.Merges = p.report.Merges
	return o, err
}

// openProposals returns the proposals that the last pass left waiting for review, in the scopes
// that the caller may read.
func (l *linter) openProposals() (open []Proposal, _ error) {
	err := l.do(func(tx *core.Editor) error {
		states, err := tx.States(state.LintBranch)
		for _, s := range states {
			var r branchRecord
			if json.Unmarshal(s.Value, &r) != nil || !r.Open {
				continue
			}
			if _, err := tx.Scope(r.Scope); err == nil {
				open = append(open, Proposal{Scope: r.Scope, Branch: s.Key, URL: r.URL})
			}
		}
		return err
	})
	return open, err
}
