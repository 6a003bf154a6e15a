// Package store defines where Loam keeps memories: a narrow interface of
// snapshot reads, a change feed and atomic commits, and a registry of drivers.
//
// A tenant's memories are divided into shards, one for each scope and owner. Every write
// advances its [Shard] to a new [Position], so an index catches up by asking a [Snapshot]
// for the changes since the position that it has.
//
// Writes are optimistic. The engine reads in [Store.View], plans a [Batch] that says which
// positions it saw, and commits it. If a rival write got in between, the answer is
// [ErrStale], and the engine plans again.
//
// A store does no searching and knows no rules; those live once, in the engine.
// A driver is whatever passes the suite in package storetest.
package store

import (
	"context"
	"iter"
	"time"

	"github.com/loam-memory/loam/memory"
)

// A Store holds the memories of any number of tenants, and is safe for
// concurrent use. Nothing written under one tenant is visible under another.
// After Close, every method returns [memory.ErrClosed].
type Store interface {
	// ID is random, and fixed when the store is created. Copies of a store share it.
	ID() string

	// Created returns the time at which the store was created, rounded down to the second.
	Created() time.Time

	// View calls read with a snapshot that holds every commit acknowledged before
	// the call, by any process, and no part of a commit made during it. It returns
	// read's error.
	View(ctx context.Context, tenant string, read func(Snapshot) error) error

	// Commit applies all of b or none of it, and returns once it is durable. It
	// returns [ErrStale] if a precondition of b fails. On success it has set the
	// Seq of each new record; otherwise b is unchanged.
	Commit(ctx context.Context, tenant string, b *Batch) error

	// Close releases the store. It may be called twice.
	Close() error
}

// A Snapshot is one tenant's data at one moment. It is for one goroutine at a time,
// and is valid only during [Store.View]. Records that it returns belong to the
// caller, and come in no particular order unless one is stated.
type Snapshot interface {
	// Heads returns the position of each existing shard that has one of the owners
	// and one of the scopes. A nil list allows any.
	Heads(owners []memory.Owner, scopes []string) ([]Head, error)

	// Knows reports whether the shard has been at this position, with nothing
	// erased since.
	Knows(Head) (bool, error)

	// Changes yields, once each and in order of Seq, the shard's records that were
	// written after the position numbered after. The snapshot may be read meanwhile.
	Changes(shard Shard, after int64) iter.Seq2[*Record, error]

	// ByID, BySeq, ByDigest and ByKey return the records that match any of the
	// values, each once. ByKey leaves out records that are not current, unless all is set.
	ByID(ids ...string) ([]*Record, error)
	BySeq(shard Shard, seqs ...int64) ([]*Record, error)
	ByDigest(shard Shard, digests ...int64) ([]*Record, error)
	ByKey(shard Shard, all bool, keys ...string) ([]*Record, error)

	// Vectors yields, in the order written, the shard's vectors of one model that were
	// written after the position numbered after. The snapshot may not be read meanwhile.
	Vectors(shard Shard, model string, after int64) iter.Seq2[Vector, error]

	// Unembedded returns, in order, the Seq of each of the shard's records from first
	// to last that has no vector of the model.
	Unembedded(shard Shard, model string, first, last int64) ([]int64, error)

	// Uses returns a memory's uses, in order of [memory.Use.Occasion].
	Uses(id string) ([]memory.Use, error)

	// Hits returns the number of uses of each used record of the shard, by Seq.
	Hits(Shard) (map[int64]int, error)

	// States returns the state records of a kind and key, in order of both. An
	// empty kind or key allows any.
	States(kind, key string) ([]State, error)
}

// A Scrubber is a store that can keep traces of what it has deleted, and remove them.
type Scrubber interface {
	// Scrub returns nil only if nothing deleted or overwritten before the call can
	// still be read from the store's files.
	Scrub(ctx context.Context) error
}

// A VectorPruner is a store that can delete the vectors of a model that is no longer used.
type VectorPruner interface {
	// PruneVectors deletes a tenant's vectors of one model. Each shard that had any moves on by one
	// position and forgets its earlier ones, as after an erasure. A failure may leave only some shards done.
	PruneVectors(ctx context.Context, tenant, model string) error
}

// A Backuper is a store that can copy itself.
type Backuper interface {
	// Backup writes all the store, as of one moment, to a file that does not exist
	// yet. The file is whole, sound and durable, or else it is not there.
	Backup(ctx context.Context, path string) error
}

// A Verifier is a store that can check its own files.
type Verifier interface {
	// Verify describes the damage that it finds.
	Verify(ctx context.Context) (damage []string, err error)
}
