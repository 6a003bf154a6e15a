package conversation

import (
	"context"
	"encoding/json"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/inside"
	"github.com/loam-memory/loam/memory"
)

// Unhealthy is a conversation whose health is not [Healthy].
type Unhealthy struct {
	User, Session string
	Status
}

// ListUnhealthy lists the caller's unhealthy conversations, or for an admin, everyone's.
func ListUnhealthy(ctx context.Context, engine *loam.Engine, caller memory.Caller) (all []Unhealthy, _ error) {
	admin := (caller.Role == "" || caller.Role == memory.Admin) && !caller.PrivateOnly
	err := inside.Of(engine).Do(ctx, caller, "list conversations", memory.Reader, func(tx inside.Tx) error {
		states, err := tx.States(stateKind)
		for _, s := range states {
			var l log
			if json.Unmarshal(s.Value, &l.state) != nil || l.state.Health == Healthy || !admin && s.Owner.User != caller.User {
				continue
			}
			if _, err := tx.Scope(l.Scope); err == nil {
				all = append(all, Unhealthy{s.Owner.User, l.Session, l.status()})
			}
		}
		return err
	})
	return all, err
}
