package web

import (
	"cmp"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/insight"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

type review struct {
	Disputes   []dispute
	Duplicates [][]memory.Memory
	insight.Outlook
	// Targets says that lint is configured.
	Targets bool
	// The addresses of each list's next page.
	MoreDisputes, MoreNear, MoreAgeing string
}

type dispute struct {
	memory.Memory
	Evidence []evidence
}

// Evidence that is another memory comes with its text, if the caller may read that.
type evidence struct {
	memory.Contest
	Text string
}

func (v *visit) review() error {
	ctx := v.r.Context()
	contested, err := v.Engine.List(ctx, v.Caller, loam.Listing{
		Filter: loam.Filter{Scope: cmp.Or(v.Caller.Within, policy.RootScope), Subtree: true, Statuses: []memory.Status{memory.Contested}},
		Limit:  pageSize, Cursor: v.Form("cursor"),
	})
	if err != nil {
		return err
	}
	var r review
	for _, m := range contested.Memories {
		d := dispute{Memory: m}
		for _, c := range m.Contests {
			by, _ := v.Engine.Get(ctx, v.Caller, c.By) // it may be a URL
			d.Evidence = append(d.Evidence, evidence{c, by.Text})
		}
		r.Disputes = append(r.Disputes, d)
	}
	if contested.Next != "" {
		r.MoreDisputes = v.link("cursor", contested.Next)
	}

	opts, err := v.Lint(v.Caller.Tenant)
	if err != nil {
		return err
	}
	if r.Outlook, err = insight.Foresee(ctx, v.Engine, v.Caller, opts); err != nil {
		return err
	}
	for _, pair := range r.Merges {
		a, errA := v.Engine.Get(ctx, v.Caller, pair[0])
		b, errB := v.Engine.Get(ctx, v.Caller, pair[1])
		if errA == nil && errB == nil {
			r.Duplicates = append(r.Duplicates, []memory.Memory{a, b})
		}
	}
	r.Targets = len(opts.Targets) > 0
	r.Near, r.MoreNear = page(v, "near", r.Near)
	r.Ageing, r.MoreAgeing = page(v, "ageing", r.Ageing)
	return v.render("review", "Review", r)
}
