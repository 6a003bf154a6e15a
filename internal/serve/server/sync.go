package server

import (
	"context"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/replica/team"
	"github.com/loam-memory/loam/memory"
)

// syncRoutes declares the routes that 'loam sync --server' calls.
func (s *Server) syncRoutes(rest *router) {
	handle(rest, route{
		name: "sync-pull", pattern: "POST /v1/sync/pull",
		summary: "Get what a local copy lacks",
	}, func(ctx context.Context, v *visit, in *body[team.PullRequest]) (team.PullResponse, error) {
		return team.Pull(ctx, core.Of(s.engine), v.caller, in.Body)
	})

	handle(rest, route{
		name: "sync-push", pattern: "POST /v1/sync/push",
		summary: "Merge the changes of a local copy",
		role:    memory.Writer, verb: "send changes", large: true,
	}, func(ctx context.Context, v *visit, in *body[team.PushRequest]) (team.PushResponse, error) {
		return team.Push(ctx, core.Of(s.engine), v.caller, in.Body)
	})
}
