package web

import (
	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
)

type profile struct {
	Scope   string
	Facts   []memory.Memory
	Pager   pager
	Omitted int
}

// profileBudget is many times an agent's, in tokens, so that people can correct what does not fit in that too.
const profileBudget = 50_000

func (v *visit) profile() error {
	scope := v.home().Resolve(v.Form("scope"))
	known, err := v.Engine.Profile(v.r.Context(), v.Caller, loam.ProfileQuery{Scope: scope, Budget: profileBudget})
	if err != nil {
		return err
	}
	p := profile{Scope: scope, Omitted: known.Omitted}
	p.Facts, p.Pager = page(v, "page", known.Memories)
	return v.render("profile", "Profile", p)
}
