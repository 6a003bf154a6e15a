package conversation

import (
	"context"
	"encoding/json"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/inside"
	"github.com/loam-memory/loam/internal/insight"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

func init() { insight.ListUnhealthy = listUnhealthy }

func listUnhealthy(ctx context.Context, engine *loam.Engine, caller memory.Caller) (all []insight.Conversation, _ error) {
	admin := (caller.Role == "" || caller.Role == memory.Admin) && !caller.PrivateOnly
	err := inside.Of(engine).Do(ctx, caller, "list conversations", memory.Reader, func(tx inside.Tx) error {
		states, err := tx.States(stateKind)
		for _, s := range states {
			var l log
			if json.Unmarshal(s.Value, &l.state) != nil || l.state.Health == Healthy || !admin && s.Owner.User != caller.User {
				continue
			}
			// An admin sees other users' conversations only at or below its own scope.
			within := policy.NormalizeScope(caller.Within)
			if s.Owner.User != caller.User && within != "" && !policy.ScopeContains(within, l.Scope) {
				continue
			}
			if _, err := tx.Scope(l.Scope); err == nil {
				all = append(all, insight.Conversation{User: s.Owner.User, Session: l.Session, Health: string(l.state.Health), Backlog: l.backlog(), Dropped: l.Dropped})
			}
		}
		return err
	})
	return all, err
}
