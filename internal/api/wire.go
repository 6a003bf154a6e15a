package api

import (
	"cmp"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/dates"
	"github.com/loam-memory/loam/memory"
)

// MaxBodyBytes is the limit on a request's body.
const MaxBodyBytes = 32 << 20

// The headers that say who is calling, beside the key.
const (
	HeaderTenant  = "Loam-Tenant"
	HeaderUser    = "Loam-User"
	HeaderAgent   = "Loam-Agent"
	HeaderSession = "Loam-Session"
	HeaderScope   = "Loam-Scope"
	HeaderWithin  = "Loam-Within"
	HeaderShared  = "Loam-Shared"
	HeaderRequest = "Idempotency-Key"
)

// Filter is [loam.Filter] as a body's fields or a URL's parameters. Times may be plain dates.
type Filter struct {
	Scope    string          `json:"scope,omitempty" query:"scope" doc:"Read with its ancestors. The default is the key's scope, or /"`
	Subtree  bool            `json:"subtree,omitempty" query:"subtree"`
	Kind     memory.Kind     `json:"kind,omitempty" query:"kind"`
	Kinds    []memory.Kind   `json:"kinds,omitempty" query:"kinds,explode" doc:"Any of these"`
	Tags     []string        `json:"tags,omitempty" query:"tags,explode" doc:"All of these"`
	OfAgent  string          `json:"of_agent,omitempty" query:"of_agent"`
	OfUser   string          `json:"of_user,omitempty" query:"of_user"`
	After    string          `json:"after,omitempty" query:"after"`
	Before   string          `json:"before,omitempty" query:"before"`
	All      bool            `json:"all,omitempty" query:"all" doc:"Every status"`
	Statuses []memory.Status `json:"statuses,omitempty" query:"statuses,explode" doc:"Any of these"`
	AsOf     string          `json:"as_of,omitempty" query:"as_of" doc:"What was true then"`
	KnownAt  string          `json:"known_at,omitempty" query:"known_at" doc:"What was current in the store then"`
}

// FilterOf is the inverse of [Filter.Parse].
func FilterOf(f loam.Filter) Filter {
	format := func(t time.Time) string {
		if t.IsZero() {
			return ""
		}
		return t.UTC().Format(time.RFC3339Nano)
	}
	return Filter{
		Scope: f.Scope, Subtree: f.Subtree, Kinds: f.Kinds, Tags: f.Tags, OfAgent: f.Agent, OfUser: f.User, All: f.All, Statuses: f.Statuses,
		After: format(f.After), Before: format(f.Before), AsOf: format(f.AsOf), KnownAt: format(f.KnownAt),
	}
}

// Parse returns f as the engine takes it, in scope unless it names one.
func (f Filter) Parse(scope string) (_ loam.Filter, err error) {
	parse := func(name, value string) (t time.Time) {
		var bad error
		if value != "" {
			if t, bad = dates.Parse(value, ""); bad != nil {
				err = memory.Errorf(memory.ErrInvalid, "%s is not a date that can be read one way; write YYYY-MM-DD, or an RFC 3339 time", name)
			}
		}
		return t
	}
	if f.Kind != "" {
		f.Kinds = append(f.Kinds, f.Kind)
	}
	parsed := loam.Filter{
		Scope: cmp.Or(f.Scope, scope), Subtree: f.Subtree, Kinds: f.Kinds, Tags: f.Tags, Agent: f.OfAgent, User: f.OfUser, All: f.All, Statuses: f.Statuses,
		After: parse("after", f.After), Before: parse("before", f.Before), AsOf: parse("as_of", f.AsOf), KnownAt: parse("known_at", f.KnownAt),
	}
	return parsed, err
}

// Recall is the body of a recall.
type Recall struct {
	Query string `json:"query,omitempty"`
	Filter
	Limit   int  `json:"limit,omitempty"`
	Budget  int  `json:"budget,omitempty" doc:"The most tokens to return. By default there is no limit"`
	Explain bool `json:"explain,omitempty"`
	Strict  bool `json:"strict,omitempty" doc:"Only what plainly bears on the query"`
	Rerank  bool `json:"rerank,omitempty"`
}

// Stored is the answer to a remember.
type Stored struct {
	loam.Remembered
	Related []memory.Memory `json:"related"`
}

// Batch is the body of a remember of several memories, in one transaction.
type Batch struct {
	Memories []loam.Draft `json:"memories"`
}

// BatchResults is the answer to a [Batch], in its order.
type BatchResults struct {
	Results []loam.Remembered `json:"results"`
}

// Likeness is the body of a search for related facts.
type Likeness struct {
	Text  string `json:"text"`
	Key   string `json:"key,omitempty"`
	Scope string `json:"scope,omitempty"`
	ID    string `json:"id,omitempty" doc:"A memory to leave out"`
}

// IDs is a body that names memories.
type IDs struct {
	IDs []string `json:"ids"`
}

// Why is a body that gives a reason.
type Why struct {
	Reason string `json:"reason,omitempty"`
}

// Retraction is the body of a retract.
type Retraction struct {
	IDs []string `json:"ids"`
	Why
}

// Challenge is the body of a contest.
type Challenge struct {
	By string `json:"by" doc:"Another memory's id, or outside evidence"`
	Why
}

// Edit is the body of a set.
type Edit struct {
	IDs []string `json:"ids"`
	loam.Changes
}

// Merger is the body of a merge.
type Merger struct {
	IDs []string `json:"ids"`
	loam.Revision
}

// Trial is the body of a pass of retention.
type Trial struct {
	DryRun bool `json:"dry_run,omitempty"`
}

// One is an answer of one memory.
type One struct {
	Memory memory.Memory `json:"memory"`
}

// Several is an answer of some memories.
type Several struct {
	Memories []memory.Memory `json:"memories"`
}

// AuditLog is the answer to an audit.
type AuditLog struct {
	Audit []memory.AuditEntry `json:"audit"`
}

// Keys asks for the nearest current memory with each key.
type Keys struct {
	Keys  []string `json:"keys"`
	Scope string   `json:"scope,omitempty"`
}
