package loam

import (
	"context"

	"github.com/loam-memory/loam/store"
)

// Backup writes a consistent copy of the store to a new file, while others go on
// writing. The copy is a store itself. It holds every tenant, so it takes no caller:
// it is for whoever holds the engine, and must not be offered to those who do not.
func (e *Engine) Backup(ctx context.Context, path string) error {
	if err := e.enter("back up"); err != nil {
		return err
	}
	defer e.running.Done()
	b, ok := e.store.(store.Backuper)
	if !ok {
		return invalid("this kind of store cannot be copied to a file; use its database's own backups, or export it")
	}
	if err := e.checkNotEmptied(); err != nil {
		return err
	}
	return b.Backup(ctx, path)
}
