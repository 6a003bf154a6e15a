package conversation

import (
	"context"
	"encoding/json"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// An Unhealthy conversation is one whose summariser is failing.
type Unhealthy struct {
	User, Session string
	Status
}

// ListUnhealthy lists the conversations of the caller's user that are not [Healthy]. An admin also
// gets those of other users, within any scope that the admin is confined to.
func ListUnhealthy(ctx context.Context, engine *loam.Engine, caller memory.Caller) ([]Unhealthy, error) {
	c, err := core.Of(engine).Begin(ctx, caller, "list conversations", memory.Reader)
	if err != nil {
		return nil, err
	}
	defer c.End()
	var unhealthy []Unhealthy
	err = visitConversations(c, func(owner memory.Owner, l *log) {
		if l.progress.Health != Healthy {
			unhealthy = append(unhealthy, Unhealthy{User: owner.User, Session: l.Session, Status: l.status()})
		}
	})
	return unhealthy, err
}

// visitConversations visits the state of each conversation that the caller may know of.
func visitConversations(c *core.Call, visit func(memory.Owner, *log)) error {
	return c.View(func(snap store.Snapshot) error {
		records, err := state.Conversation.All(snap)
		for _, record := range records {
			var l log
			if json.Unmarshal(record.Value, &l.progress) == nil && c.MayExport(store.Shard{Scope: l.Scope, Owner: record.Owner}) {
				visit(record.Owner, &l)
			}
		}
		return err
	})
}
