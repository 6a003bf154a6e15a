package web

import (
	"cmp"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/promote"
)

type outlook struct {
	promote.Outlook
	Duplicates [][]memory.Memory
	// Targets says that lint is configured.
	Targets                bool
	NearPager, AgeingPager pager
}

// promotion shows what the next pass of lint is likely to do. It reads every shared fact, which is why it is not part of the review.
func (v *visit) promotion() error {
	opts, err := v.Lint(v.Caller.Tenant)
	if err != nil {
		return err
	}
	o := outlook{Targets: len(opts.Targets) > 0}
	if o.Outlook, err = promote.Preview(v.r.Context(), v.Engine, v.Caller, opts); err != nil {
		return err
	}
	for _, merge := range o.Merges {
		a, errA := v.opening(merge.IDs[0])
		b, errB := v.opening(merge.IDs[1])
		if err := cmp.Or(errA, errB); err != nil {
			return err
		}
		if a.ID != "" && b.ID != "" {
			o.Duplicates = append(o.Duplicates, []memory.Memory{a, b})
		}
	}
	o.Near, o.NearPager = page(v, "near", o.Near)
	o.Ageing, o.AgeingPager = page(v, "ageing", o.Ageing)
	return v.render("promotion", "Promotion", o)
}
