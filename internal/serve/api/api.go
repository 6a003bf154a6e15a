// Package api is what the HTTP server and its client agree on: the operations, their
// headers and bodies, and how an error crosses.
package api

import (
	"context"
	"io"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/conversation"
	"github.com/loam-memory/loam/memory"
)

// Engine is the operations of a [loam.Engine], be it in this process or on a server.
type Engine interface {
	Remember(context.Context, memory.Caller, loam.Draft) (loam.Remembered, error)
	RememberAll(context.Context, memory.Caller, []loam.Draft) ([]loam.Remembered, error)
	Related(context.Context, memory.Caller, memory.Memory) ([]memory.Memory, error)
	Recall(context.Context, memory.Caller, loam.Query) (loam.Recalled, error)
	List(context.Context, memory.Caller, loam.Listing) (loam.Page, error)
	Get(ctx context.Context, c memory.Caller, id string) (memory.Memory, error)
	Lookup(ctx context.Context, c memory.Caller, scope string, keys ...string) ([]memory.Memory, error)
	History(ctx context.Context, c memory.Caller, id string) (loam.History, error)
	MarkUsed(ctx context.Context, c memory.Caller, ids ...string) ([]memory.Memory, error)
	Set(ctx context.Context, c memory.Caller, ch loam.Changes, ids ...string) ([]memory.Memory, error)

	Supersede(ctx context.Context, c memory.Caller, id string, next loam.Revision) (loam.Remembered, error)
	Fork(ctx context.Context, c memory.Caller, id string, variant loam.Revision) (loam.Remembered, error)
	Merge(ctx context.Context, c memory.Caller, ids []string, merged loam.Revision) (loam.Remembered, error)
	Retract(ctx context.Context, c memory.Caller, ids []string, reason string) ([]memory.Memory, error)
	Contest(ctx context.Context, c memory.Caller, id, by, reason string) (memory.Memory, error)
	Resolve(ctx context.Context, c memory.Caller, id, reason string) (memory.Memory, error)
	Restore(ctx context.Context, c memory.Caller, id, reason string) (memory.Memory, error)

	Import(context.Context, memory.Caller, io.Reader, loam.ImportOptions) (loam.Imported, error)
	Export(context.Context, memory.Caller, io.Writer, loam.Selection) error
	Erase(context.Context, memory.Caller, loam.Erasure) (loam.Erased, error)
	Retain(context.Context, memory.Caller, loam.RetainOptions) (loam.Retained, error)
	Upkeep(context.Context, memory.Caller, loam.UpkeepOptions) (loam.Upkept, error)
	Stats(context.Context, memory.Caller) (loam.Stats, error)
	Audit(context.Context, memory.Caller) ([]memory.AuditEntry, error)
	Check(context.Context, memory.Caller) (loam.Checkup, error)
	Repair(context.Context, memory.Caller) error
	Close() error
}

var _ Engine = (*loam.Engine)(nil)

// Conversations is the operations of a [conversation.Memory], be it in this process or on a server.
type Conversations interface {
	Add(context.Context, memory.Caller, chat.Turn) (conversation.Added, error)
	Context(ctx context.Context, c memory.Caller, query string) (conversation.Context, error)
	Tokens(context.Context, memory.Caller) (int, error)
	Health(context.Context, memory.Caller) (conversation.Status, error)
	Snapshot(context.Context, memory.Caller) (conversation.Snapshot, error)
	Restore(context.Context, memory.Caller, conversation.Snapshot) error
	TakeBack(context.Context, memory.Caller) (chat.Message, error)
	Clear(context.Context, memory.Caller) (int, error)
}

var _ Conversations = (*conversation.Memory)(nil)
