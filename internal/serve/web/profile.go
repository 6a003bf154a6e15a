package web

import (
	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
)

type profile struct {
	Scope   string
	Facts   []profileFact
	Pager   pager
	Omitted int
}

type profileFact struct {
	memory.Memory
	MayCorrect bool
}

// profileBudget is many times an agent's, in tokens, so that people can correct what does not fit in that too.
const profileBudget = 50_000

func (v *visit) profile() error {
	scope := v.home().Resolve(v.Form("scope"))
	known, err := v.Engine.Profile(v.r.Context(), v.Caller, loam.ProfileQuery{Scope: scope, Budget: profileBudget})
	if err != nil {
		return err
	}
	memories, pages := page(v, "page", known.Memories)
	p := profile{Scope: scope, Pager: pages, Omitted: known.Omitted}
	for _, m := range memories {
		p.Facts = append(p.Facts, profileFact{m, v.mayChange(m)})
	}
	return v.render("profile", "Profile", p)
}
