package web

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
	"github.com/loam-memory/loam/promote"
)

type review struct {
	Disputes   []dispute
	Duplicates [][]memory.Memory
	promote.Outlook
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

// page returns the part of a list that a parameter asks for, and the address of the next.
func page[T any](v *visit, parameter string, all []T) (part []T, next string) {
	const size = 15
	n, _ := strconv.Atoi(v.Form(parameter))
	n = min(max(n, 1), len(all)/size+1)
	if len(all) > n*size {
		next = v.link(parameter, fmt.Sprint(n+1))
	}
	return all[(n-1)*size : min(len(all), n*size)], next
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
	if r.Outlook, err = promote.Foresee(ctx, v.Engine, v.Caller, opts); err != nil {
		return err
	}
	for _, pair := range r.Merges {
		a, errA := v.Engine.Get(ctx, v.Caller, pair[0])
		if b, errB := v.Engine.Get(ctx, v.Caller, pair[1]); errA == nil && errB == nil {
			r.Duplicates = append(r.Duplicates, []memory.Memory{a, b})
		}
	}
	r.Targets = len(opts.Targets) > 0
	r.Near, r.MoreNear = page(v, "near", r.Near)
	r.Ageing, r.MoreAgeing = page(v, "ageing", r.Ageing)
	return v.render("review", "Review", r)
}
