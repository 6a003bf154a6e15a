package cli

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/loam-memory/loam/internal/core"
)

const onlyIndexFlag = "only-index"

// startIndexing starts a process that builds the indexes which a hook had no time for, unless one is running.
func startIndexing(conn *connection) error {
	if conn.local == nil {
		return nil
	}
	shards := core.Of(conn.local.Engine).Indexes.Unfinished(conn.caller.Tenant)
	if len(shards) == 0 {
		return nil
	}
	lock, err := lockIndexing(conn)
	if lock == nil {
		return err
	}
	encoded, err := json.Marshal(shards)
	if err := errors.Join(err, lock.Close()); err != nil {
		return err
	}
	return startUpkeep(conn.settings, conn.caller, "--"+onlyIndexFlag+"="+string(encoded))
}

// startUpgrade starts a process that builds no index, but opens the store and so migrates it.
func startUpgrade(s *settings) error {
	return startUpkeep(s, s.caller(), "--"+onlyIndexFlag+"=[]")
}

// lockIndexing takes the lock that the process which builds indexes holds. It returns nil if another has it.
func lockIndexing(conn *connection) (*flock.Flock, error) {
	dir := conn.settings.cacheDir()
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, "indexing.lock"))
	if locked, err := lock.TryLock(); !locked {
		return nil, err
	}
	return lock, nil
}

// runOnlyIndex is the process that [startIndexing] starts.
func runOnlyIndex(ctx context.Context, conn *connection, encoded string) error {
	if conn.local == nil {
		return errors.New("a server builds its own indexes")
	}
	lock, err := lockIndexing(conn)
	if lock == nil {
		return err
	}
	defer lock.Close()
	err = core.Of(conn.local.Engine).BuildIndexes(ctx, conn.caller, encoded)
	return errors.Join(err, conn.engine.Close()) // which saves the indexes, and so must come before the lock is let go
}
