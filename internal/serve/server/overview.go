package server

import (
	"context"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/serve/api"
)

type changesInput struct {
	Headers
	Scope   string `query:"scope"`
	Subtree bool   `query:"subtree"`
	Since   string `query:"since" doc:"A date or an RFC 3339 time. The default is seven days ago"`
	Limit   int    `query:"limit"`
}

type briefInput struct {
	Headers
	Scope     string `query:"scope"`
	ChatScope string `query:"chat_scope" doc:"Where the user's conversations are kept, if not in scope"`
	Budget    int    `query:"budget" doc:"The most tokens to return. The default is 2000"`
}

// overviewRoutes declares the routes that sum up a scope.
func (s *Server) overviewRoutes(rest *router) {
	handle(rest, route{
		name: "brief", pattern: "GET /v1/brief",
		summary: "Get what an agent should know before it starts work",
	}, func(ctx context.Context, v *visit, in *briefInput) (loam.Briefing, error) {
		return s.engine.Brief(ctx, v.caller, loam.BriefQuery{Scope: v.home.Resolve(in.Scope), ChatScope: in.ChatScope, Budget: in.Budget})
	})

	handle(rest, route{
		name: "changes", pattern: "GET /v1/changes",
		summary: "List the facts that were added, corrected and retracted, latest first",
	}, func(ctx context.Context, v *visit, in *changesInput) (loam.ChangeLog, error) {
		query := loam.ChangeQuery{Scope: v.home.Resolve(in.Scope), Subtree: in.Subtree, Limit: in.Limit}
		if err := api.ParseTime(&query.Since, "since", in.Since); err != nil {
			return loam.ChangeLog{}, err
		}
		return s.engine.Changes(ctx, v.caller, query)
	})
}
