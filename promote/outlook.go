package promote

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/inside"
	"github.com/loam-memory/loam/internal/insight"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

func init() { insight.Foresee = foresee }

func foresee(ctx context.Context, engine *loam.Engine, caller memory.Caller, options any) (o insight.Outlook, err error) {
	l := &linter{Options: options.(Options), ctx: ctx, engine: engine, inside: inside.Of(engine), caller: caller, needs: memory.Reader}
	l.setDefaults()
	p := &pass{linter: l, everywhere: true, horizon: 14 * day}
	if o.Proposals, err = l.openProposals(); err != nil {
		return o, err
	}
	if err := p.survey(); err != nil {
		return o, err
	}
	for _, f := range p.candidates {
		if reason, near := p.shortfall(f); near && f.Hits > 0 && p.entries[f.ID].Status == "" {
			o.Near = append(o.Near, insight.Fact{ID: f.ID, Text: clip(f.Text, longestItem), Reason: reason})
		}
	}
	slices.SortStableFunc(p.stale, func(a, b *store.Record) int { return a.Renewed().Compare(b.Renewed()) })
	for _, r := range p.stale {
		reason := "due now"
		if due := r.Renewed().Add(p.ArchiveAfter); due.After(p.inside.Now()) {
			reason = "due on " + due.Format(time.DateOnly)
		}
		o.Ageing = append(o.Ageing, insight.Fact{ID: r.ID, Text: clip(r.Text, longestItem), Reason: reason})
	}
	err = p.suggestMerges()
	for _, m := range p.report.Merges {
		o.Merges = append(o.Merges, m.IDs)
	}
	return o, err
}

// openProposals returns those that the last pass left waiting, in the scopes that the caller may read.
func (l *linter) openProposals() (open []insight.Proposal, _ error) {
	err := l.do(func(tx inside.Tx) error {
		states, err := tx.States(branchKind)
		for _, s := range states {
			var r branchRecord
			if json.Unmarshal(s.Value, &r) != nil || !r.Open {
				continue
			}
			if _, err := tx.Scope(r.Scope); err == nil {
				open = append(open, insight.Proposal{Scope: r.Scope, Branch: s.Key, URL: r.URL})
			}
		}
		return err
	})
	return open, err
}
