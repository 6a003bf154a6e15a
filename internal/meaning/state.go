package meaning

import (
	"context"

	"github.com/loam-memory/loam/store"
)

// The kinds of state record that are kept here.
const (
	spaceKind = "memory.model"      // a [Space], by the model's id
	nameKind  = "memory.model.name" // a model's id, by a hash of its name
	claimKind = "memory.embedding"  // claims, by a hash of the space and shard
)

// StateKinds lists them. They belong to a store, and not to the memory in it.
var StateKinds = []string{spaceKind, nameKind, claimKind}

// readState returns a state record, which has no Value if it is missing.
func (s *Service) readState(ctx context.Context, tenant, kind, key string) (state store.State, err error) {
	err = s.store.View(ctx, tenant, func(snap store.Snapshot) error {
		state, err = stateIn(snap, kind, key)
		return err
	})
	return state, err
}

func stateIn(snap store.Snapshot, kind, key string) (store.State, error) {
	held, err := snap.States(kind, key)
	if len(held) == 0 {
		return store.State{Kind: kind, Key: key}, err
	}
	return held[0], err
}
