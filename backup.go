package loam

import (
	"context"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/store"
)

// Backup writes a consistent copy of the store to a new file, while others go on
// writing. The copy is a store itself. It holds every tenant, so it takes no caller:
// it is for whoever holds the engine, and must not be offered to those who do not.
func (e *Engine) Backup(ctx context.Context, path string) error {
	leave, err := e.kernel.Enter("back up")
	if err != nil {
		return err
	}
	defer leave()
	backuper, ok := e.kernel.Store.(store.Backuper)
	if !ok {
		return core.Invalid("this kind of store cannot be copied to a file; use its database's own backups, or export it")
	}
	if err := e.kernel.CheckNotEmptied(); err != nil {
		return err
	}
	return backuper.Backup(ctx, path)
}
