package web

import (
	"cmp"
	"errors"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/meter"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/promote"
)

type review struct {
	Disputes   []dispute
	Duplicates [][]memory.Memory
	promote.Outlook
	// Targets says that lint is configured.
	Targets bool
	// The addresses of each list's next page.
	MoreDisputes, MoreNear, MoreAgeing pager
}

type dispute struct {
	memory.Memory
	Evidence []evidence
	// Earlier counts the contests that are not shown.
	Earlier int
}

// maxEvidence is how many of a fact's contests are shown.
const maxEvidence = 10

// An evidence is a contest. If that is by another memory which the caller may read, Text is that memory's.
type evidence struct {
	memory.Contest
	Text string
}

func (v *visit) review() error {
	ctx := v.r.Context()
	contested, err := v.Engine.List(ctx, v.Caller, loam.Listing{
		Filter: loam.Filter{Scope: v.home().Scope, Subtree: true, Statuses: []memory.Status{memory.Contested}},
		Limit:  pageSize, Cursor: v.Form("cursor"),
	})
	if err != nil {
		return err
	}
	var r review
	for _, m := range contested.Memories {
		d := dispute{Memory: m, Earlier: max(0, len(m.Contests)-maxEvidence)}
		for _, c := range m.Contests[d.Earlier:] {
			by, err := v.opening(c.By)
			if err != nil {
				return err
			}
			d.Evidence = append(d.Evidence, evidence{c, by.Text})
		}
		r.Disputes = append(r.Disputes, d)
	}
	r.MoreDisputes = v.cursorPager(contested.Next)

	opts, err := v.Lint(v.Caller.Tenant)
	if err != nil {
		return err
	}
	if r.Outlook, err = promote.Preview(ctx, v.Engine, v.Caller, opts); err != nil {
		return err
	}
	for _, pair := range r.Merges {
		a, errA := v.opening(pair[0])
		b, errB := v.opening(pair[1])
		if err := cmp.Or(errA, errB); err != nil {
			return err
		}
		if a.ID != "" && b.ID != "" {
			r.Duplicates = append(r.Duplicates, []memory.Memory{a, b})
		}
	}
	r.Targets = len(opts.Targets) > 0
	r.Near, r.MoreNear = page(v, "near", r.Near)
	r.Ageing, r.MoreAgeing = page(v, "ageing", r.Ageing)
	return v.render("review", "Review", r)
}

// opening returns a memory with only the start of a long text, or the zero value if the caller may read none with that id.
func (v *visit) opening(id string) (memory.Memory, error) {
	m, err := v.Engine.Get(v.r.Context(), v.Caller, id)
	if errors.Is(err, memory.ErrNotFound) {
		return memory.Memory{}, nil
	}
	meter.Trim(&m)
	return m, err
}
