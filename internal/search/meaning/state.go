package meaning

import (
	"context"

	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/store"
)

// readState returns a state record, which has no Value if it is missing.
func (s *Service) readState(ctx context.Context, tenant string, kind state.Kind, key string) (record store.State, err error) {
	err = s.store.View(ctx, tenant, func(snap store.Snapshot) error {
		record, err = kind.Get(snap, key)
		return err
	})
	return record, err
}
