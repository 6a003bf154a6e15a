package core

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// ErrIndexPostponed says that a read needs an index that has been left to another process to build.
var ErrIndexPostponed = index.ErrPostponed

// BuildIndexes builds the indexes of some shards, which are given as JSON. They are saved by the time the kernel has closed.
func (k *Kernel) BuildIndexes(ctx context.Context, caller memory.Caller, encoded string) error {
	var shards []store.Shard
	if err := json.Unmarshal([]byte(encoded), &shards); err != nil {
		return memory.Errorf(memory.ErrInvalid, "the shards to index are not a list in JSON: %v", err)
	}
	c, err := k.Begin(ctx, caller, "index", memory.Reader)
	if err != nil {
		return err
	}
	defer c.End()
	for _, shard := range shards {
		err = errors.Join(err, c.ReadIndex(shard, func(store.Snapshot, index.View) error { return nil }))
	}
	return err
}
