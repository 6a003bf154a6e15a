package server

import (
	"context"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/replica"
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

// schemaName names a type in the OpenAPI document, which has no packages. The names of sync's types start with
// "Sync", since a bare "Copy" says little there, and "PullRequest" would seem to be a lint pass's.
func schemaName(t reflect.Type, hint string) string {
	name := huma.DefaultSchemaNamer(t, hint)
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if strings.HasPrefix(t.PkgPath(), reflect.TypeFor[replica.Copy]().PkgPath()) {
		return "Sync" + strings.TrimPrefix(name, "Sync")
	}
	return name
}
