// Package inside is the engine as the packages built on it see it: transactions that
// write memories and state records together. It keeps those out of the public API.
package inside

import (
	"context"
	"log/slog"
	"time"

	"github.com/loam-memory/loam/embedding"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// Of returns the inside of a *loam.Engine. Package loam sets it.
var Of func(engine any) Engine

// An Engine runs transactions, and lends its clock, bus and settings.
type Engine interface {
	// Do checks the caller, and commits what work plans, all or nothing. If another writer
	// gets in between it calls work again, so work must start afresh each time.
	Do(ctx context.Context, caller memory.Caller, operation string, needs memory.Role, work func(Tx) error) error
	// Around returns an episode with up to n turns on each side of it in its conversation, in order.
	Around(ctx context.Context, caller memory.Caller, m memory.Memory, n int) ([]memory.Memory, error)
	// Damaged reports whether a row that this engine has found damaged, in any tenant, still is.
	Damaged(ctx context.Context) (bool, error)
	// Publish fills in the event's time, tenant and actor.
	Publish(memory.Caller, memory.Event)
	Now() time.Time
	CountTokens(string) int
	Logger() *slog.Logger
	// Embedder may be nil, and CacheDir empty.
	Embedder() embedding.Embedder
	CacheDir() string
	// Created is when the store was.
	Created() time.Time
}

// A Tx reads one snapshot, and plans writes. The engine's rules hold in it.
type Tx interface {
	// Scope cleans a scope, and checks that the caller may read it, and in a transaction
	// that needs a writer, write to it.
	Scope(named string) (string, error)

	// State returns a state record, which has no Value if it is missing.
	State(kind, key string) (store.State, error)
	// States returns all those of a kind.
	States(kind string) ([]store.State, error)
	// PutState writes one that State returned, or with no Value, deletes it.
	PutState(store.State)

	// Get returns the memories of any status that have the ids, and that the caller may read.
	Get(ids ...string) (map[string]memory.Memory, error)
	// Shared visits every shared memory of the scopes that pass, which it does not hold for a change.
	Shared(pass func(scope string) bool, visit func(*store.Record) error) error
	Uses(id string) ([]memory.Use, error)
	// Successor returns the current version of a superseded memory that Get has returned, or "".
	Successor(id string) (string, error)
	// Twin returns the id of the current memory that m repeats, or "", and whether
	// their texts are the same.
	Twin(m memory.Memory) (id string, same bool, err error)

	// Add checks, masks and stores m under its own id, without looking for duplicates. It
	// supersedes the memory replaces, if one is named. It returns the secrets masked.
	Add(m memory.Memory, replaces string) (masked []string, err error)
	// Retract retracts memories of any kind that Get has returned.
	Retract(reason string, ids ...string)
	// Archive archives those of the memories for which why gives a reason, and returns their ids.
	Archive(ids []string, why func(*store.Record) string) ([]string, error)
	// Audit adds an entry to a memory that Get has returned.
	Audit(id string, e memory.AuditEntry)
	// Erase erases those of the user's private memories in a scope that pass, and
	// returns how many went.
	Erase(scope string, pass func(*memory.Memory) bool) (int, error)
}
