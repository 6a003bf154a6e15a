package web

import (
	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/coding/hook"
	"github.com/loam-memory/loam/internal/core"
)

type briefing struct{ Scope, Text string }

func (v *visit) briefing() error {
	home := core.HomeIn(v.Form("scope"), v.Caller.Within)
	query := loam.BriefQuery{Scope: home.Scope, ChatScope: hook.CaptureScope(home, hook.ClaudeCode)}
	b, err := v.Engine.Brief(v.r.Context(), v.Caller, query)
	if err != nil {
		return err
	}
	return v.render("briefing", "Briefing", briefing{Scope: home.Scope, Text: hook.FirstBriefing(b, v.Caller)})
}
