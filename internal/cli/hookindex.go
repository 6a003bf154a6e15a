package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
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
	return startUpkeep(conn, "--"+onlyIndexFlag+"="+string(encoded))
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
	var shards []store.Shard
	if err := json.Unmarshal([]byte(encoded), &shards); err != nil {
		return fmt.Errorf("--%s takes a list of shards as JSON: %w", onlyIndexFlag, err)
	}
	if conn.local == nil {
		return errors.New("a server builds its own indexes")
	}
	lock, err := lockIndexing(conn)
	if lock == nil {
		return err
	}
	defer lock.Close()
	c, err := core.Of(conn.local.Engine).Begin(ctx, conn.caller, "index", memory.Reader)
	if err != nil {
		return err
	}
	for _, shard := range shards {
		err = errors.Join(err, c.ReadIndex(shard, func(store.Snapshot, index.View) error { return nil }))
	}
	c.End()
	return errors.Join(err, conn.engine.Close()) // which saves the indexes, and so must come before the lock is let go
}
