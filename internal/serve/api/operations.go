package api

import (
	"context"
	"io"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/conversation"
	"github.com/loam-memory/loam/memory"
)

// Engine is the operations of a [loam.Engine], whether it is in this process or on a server.
type Engine interface {
	Remember(context.Context, memory.Caller, loam.Draft) (loam.Remembered, error)
	RememberAll(context.Context, memory.Caller, []loam.Draft) ([]loam.Remembered, error)
	Related(context.Context, memory.Caller, memory.Memory) ([]memory.Memory, error)
	Recall(context.Context, memory.Caller, loam.Query) (loam.Recalled, error)
	List(context.Context, memory.Caller, loam.Listing) (loam.Page, error)
	Get(ctx context.Context, c memory.Caller, id string) (memory.Memory, error)
	Lookup(ctx context.Context, c memory.Caller, scope string, keys ...string) ([]memory.Memory, error)
	History(ctx context.Context, c memory.Caller, id string) (loam.History, error)
	Changes(context.Context, memory.Caller, loam.ChangeQuery) (loam.ChangeLog, error)
	Brief(context.Context, memory.Caller, loam.BriefQuery) (loam.Briefing, error)
	MarkUsed(ctx context.Context, c memory.Caller, ids ...string) ([]memory.Memory, error)
	Set(ctx context.Context, c memory.Caller, ch loam.Changes, ids ...string) ([]memory.Memory, error)

	Supersede(ctx context.Context, c memory.Caller, id string, next loam.Revision) (loam.Remembered, error)
	SupersedeBy(ctx context.Context, c memory.Caller, id, by, reason string) (memory.Memory, error)
	Fork(ctx context.Context, c memory.Caller, id string, variant loam.Revision) (loam.Remembered, error)
	Merge(ctx context.Context, c memory.Caller, ids []string, merged loam.Revision) (loam.Remembered, error)
	Retract(ctx context.Context, c memory.Caller, ids []string, reason string) ([]memory.Memory, error)
	Contest(ctx context.Context, c memory.Caller, id, by, reason string) (memory.Memory, error)
	Resolve(ctx context.Context, c memory.Caller, id, reason string) (memory.Memory, error)
	Restore(ctx context.Context, c memory.Caller, id, reason string) (memory.Memory, error)

	Profile(context.Context, memory.Caller, loam.ProfileQuery) (loam.Profile, error)
	Review(context.Context, memory.Caller, loam.ReviewQuery) (loam.Review, error)
	Accept(ctx context.Context, c memory.Caller, items []string, reason string) (loam.Review, error)
	Dismiss(ctx context.Context, c memory.Caller, items []string, reason string) (loam.Review, error)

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

// Conversations is the operations of a [conversation.Memory], whether it is in this process or on a server.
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

// The bodies that are not types of a public package. Their names are those of the OpenAPI
// document's schemas, and so of the types in generated clients: they must not change.
type (
	// RecallRequest is a [loam.Query].
	RecallRequest struct {
		Query string `json:"query,omitempty"`
		Filter
		Limit   int  `json:"limit,omitempty"`
		Budget  int  `json:"budget,omitempty" doc:"The most tokens to return. By default there is no limit"`
		Explain bool `json:"explain,omitempty"`
		Strict  bool `json:"strict,omitempty" doc:"Only what plainly bears on the query"`
		Rerank  bool `json:"rerank,omitempty"`
	}
	// LookupRequest asks for the nearest current memory with each key.
	LookupRequest struct {
		Keys  []string `json:"keys"`
		Scope string   `json:"scope,omitempty"`
	}
	// RelatedRequest asks for the facts that are close to a text.
	RelatedRequest struct {
		Text  string `json:"text"`
		Key   string `json:"key,omitempty"`
		Scope string `json:"scope,omitempty"`
		ID    string `json:"id,omitempty" doc:"The id of the text's own memory, which is left out. Facts that it probably replaces have it in newer"`
	}
	// BatchRequest is memories to store in one transaction.
	BatchRequest struct {
		Memories []loam.Draft `json:"memories"`
	}
	// UsedRequest names the memories that were relied on.
	UsedRequest struct {
		IDs []string `json:"ids"`
	}
	// SetRequest changes memories in place.
	SetRequest struct {
		IDs []string `json:"ids"`
		loam.Changes
	}
	// MergeRequest replaces several facts with one.
	MergeRequest struct {
		IDs []string `json:"ids"`
		loam.Revision
	}
	// RetractRequest names facts that were never true.
	RetractRequest struct {
		IDs    []string `json:"ids"`
		Reason string   `json:"reason,omitempty"`
	}
	// ContestRequest disputes a fact.
	ContestRequest struct {
		By     string `json:"by" doc:"Another memory's id, or outside evidence"`
		Reason string `json:"reason,omitempty"`
	}
	// SupersedeByRequest names the existing fact that replaces another.
	SupersedeByRequest struct {
		By     string `json:"by" doc:"The id of the fact that stays"`
		Reason string `json:"reason,omitempty"`
	}
	// SettleRequest accepts or dismisses items of a review.
	SettleRequest struct {
		Items  []string `json:"items"`
		Reason string   `json:"reason,omitempty"`
	}
	// ReasonRequest is the body of a resolve or a restore.
	ReasonRequest struct {
		Reason string `json:"reason,omitempty"`
	}
	// DryRunRequest is the body of a pass of retention or lint.
	DryRunRequest struct {
		DryRun bool `json:"dry_run,omitempty"`
	}
	// ContextRequest asks for a conversation's context.
	ContextRequest struct {
		Query string `json:"query,omitempty" doc:"What to recall for: usually the new message"`
	}

	// MemoryResponse holds one memory.
	MemoryResponse struct {
		Memory memory.Memory `json:"memory"`
	}
	// MemoriesResponse holds any number of memories.
	MemoriesResponse struct {
		Memories []memory.Memory `json:"memories"`
	}
	// RememberResponse is what was stored, with the facts that it may have made wrong.
	RememberResponse struct {
		loam.Remembered
		Related []memory.Memory `json:"related"`
	}
	// BatchResponse answers a [BatchRequest], in its order.
	BatchResponse struct {
		Results []loam.Remembered `json:"results"`
	}
	// AuditResponse is the tenant's own audit entries.
	AuditResponse struct {
		Audit []memory.AuditEntry `json:"audit"`
	}
	// TokensResponse is the size of a context.
	TokensResponse struct {
		Tokens int `json:"tokens"`
	}
	// TakeBackResponse is the message that was taken back.
	TakeBackResponse struct {
		Message chat.Message `json:"message"`
	}
	// ClearResponse counts the memories that clearing a conversation erased.
	ClearResponse struct {
		Erased int `json:"erased"`
	}
)
