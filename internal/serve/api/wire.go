package api

import (
	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/memory"
)

// MaxBodyBytes is the limit on a request's body.
const MaxBodyBytes = 32 << 20

// The headers that say who is calling, beside the key.
const (
	HeaderTenant    = "Loam-Tenant"
	HeaderUser      = "Loam-User"
	HeaderAgent     = "Loam-Agent"
	HeaderSession   = "Loam-Session"
	HeaderScope     = "Loam-Scope"
	HeaderWithin    = "Loam-Within"
	HeaderShared    = "Loam-Shared"
	HeaderRequestID = "Idempotency-Key"
)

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
		ID    string `json:"id,omitempty" doc:"A memory to leave out"`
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

	// MemoryResponse is an answer of one memory.
	MemoryResponse struct {
		Memory memory.Memory `json:"memory"`
	}
	// MemoriesResponse is an answer of any number.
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
