package promote

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/inside"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// An Outlook is what the next pass is likely to do, judged without the docs.
type Outlook struct {
	// Near is the facts that have been used, meet a threshold and are not in the docs, most used first. One
	// with no reason meets them all.
	Near []Item
	// Ageing is the facts that are due to be archived within two weeks, soonest first.
	Ageing    []Item
	Merges    [][]string
	Proposals []Proposal
}

// Foresee returns the outlook for the shared facts that the caller may read: those of the
// targets, or with none, all. It changes nothing, and needs no git.
func Foresee(ctx context.Context, engine *loam.Engine, caller memory.Caller, opts Options) (Outlook, error) {
	p := &pass{linter: &linter{Options: opts, ctx: ctx, engine: engine, inside: inside.Of(engine), caller: caller, needs: memory.Reader}, everywhere: true}
	p.setDefaults()
	p.horizon = 14 * day
	var o Outlook
	err := p.do(func(tx inside.Tx) error {
		states, err := tx.States(branchKind)
		for _, s := range states {
			var r branchRecord
			if json.Unmarshal(s.Value, &r) != nil || !r.Open {
				continue
			}
			if _, err := tx.Scope(r.Scope); err == nil {
				o.Proposals = append(o.Proposals, Proposal{Scope: r.Scope, Branch: s.Key, URL: r.URL})
			}
		}
		return err
	})
	for _, step := range []func() error{p.survey, p.suggestMerges} {
		if err == nil {
			err = step()
		}
	}
	for _, f := range p.candidates {
		if reason, near := p.shortfall(f); near && f.Hits > 0 && p.entries[f.ID].Status == "" {
			o.Near = append(o.Near, item(f.Memory, "", reason))
		}
	}
	slices.SortStableFunc(p.stale, func(a, b *store.Record) int { return a.Renewed().Compare(b.Renewed()) })
	for _, r := range p.stale {
		due := "due now"
		if left := r.Renewed().Add(p.ArchiveAfter).Sub(p.inside.Now()); left > 0 {
			due = fmt.Sprint("due on ", p.inside.Now().Add(left).Format(time.DateOnly))
		}
		o.Ageing = append(o.Ageing, item(r.Memory, "", due))
	}
	o.Merges = p.report.Merges
	return o, err
}
