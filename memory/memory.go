// Package memory is Loam's vocabulary: memories, the callers who read and
// write them, their audit entries, events, and the kinds of error. It holds no
// behaviour that needs a store.
//
// A [Memory] lives in a scope, such as "repo/acme/api", and is shared unless it has an
// [Owner]. Its text never changes: a correction is a new memory with a [Link] to the old,
// whose [Status] changes, and each change leaves an [AuditEntry].
//
// Every operation is for a [Caller], and fails with an error of a kind such as
// [ErrNotFound]. To hear of changes, give the engine a [Bus] and subscribe to it.
package memory

import (
	"math"
	"time"
)

// A Memory is one record. Its text never changes: a correction is a new memory
// linked to the old one. Times are UTC, to the microsecond.
type Memory struct {
	// ID is 12 lower-case base32 characters, unique in its tenant.
	ID string `json:"id,omitempty"`
	// Scope is a normalised path such as "repo/acme/api", or "/" for the whole team.
	Scope string `json:"scope,omitempty"`
	Kind  Kind   `json:"kind,omitempty"`
	// Key is the topic of a fact or working memory, such as "db.engine". One
	// memory is current per key, scope and owner.
	Key string `json:"key,omitempty"`
	// Text is Markdown or plain: valid UTF-8 without NUL.
	Text string `json:"text"`
	// Private says that only User may read the memory.
	Private  bool              `json:"private,omitempty"`
	Status   Status            `json:"status,omitempty"`
	Tags     []string          `json:"tags,omitempty"`
	Metadata map[string]string `json:"metadata,omitempty"`
	// Importance runs from 1 to 5.
	Importance int `json:"importance,omitempty"`
	// Pinned memories are never aged out.
	Pinned bool `json:"pinned,omitempty"`

	// At and Until say when the memory happened or held true in the world. A fact that
	// is dated in the future waits for that date, and the one that it supersedes is current until then.
	At    time.Time `json:"at,omitzero"`
	Until time.Time `json:"until,omitzero"`
	// RecordedAt is when the store learned it, RetiredAt when the store stopped
	// treating it as current, and ExpiresAt when the store stops returning it.
	RecordedAt time.Time `json:"recorded_at,omitzero"`
	RetiredAt  time.Time `json:"retired_at,omitzero"`
	ExpiresAt  time.Time `json:"expires_at,omitzero"`

	// Agent wrote the memory for User in the conversation Session.
	Agent   string `json:"agent,omitempty"`
	User    string `json:"user,omitempty"`
	Session string `json:"session,omitempty"`
	// Speaker is who said it.
	Speaker string `json:"speaker,omitempty"`
	// Ref is the writer's own id for the source: a message id, URL, or file and line.
	Ref   string `json:"ref,omitempty"`
	Links []Link `json:"links,omitempty"`
	// Anchors is what a fact named in the code, if it was stored in a checkout.
	Anchors *Anchors `json:"anchors,omitempty"`

	// Seq orders the memories of one scope and owner. It rises, with gaps.
	Seq int64 `json:"seq,omitempty"`
	// Hits counts reported uses. Being recalled is not a use.
	Hits int `json:"hits,omitempty"`
	// Salience is the value of [Memory.SalienceAt] at the time of the read.
	Salience float64 `json:"salience,omitempty"`
	// Contests lists the challenges to a contested memory.
	Contests []Contest `json:"contests,omitempty"`

	// Stale is filled in by the loam command, for the checkout that it runs in. It is never stored.
	Stale []Stale `json:"stale,omitempty"`

	// The rest are guesses about a current fact, which a read fills in. Each lists the ids of other
	// current facts that the caller may read.

	// Newer lists the facts that probably replace this one.
	Newer []string `json:"newer,omitempty"`
	// Conflicts lists those that probably disagree with it, where the dates do not tell which is newer.
	Conflicts []string `json:"conflicts,omitempty"`
	// Duplicates lists the later facts that probably say the same.
	Duplicates []string `json:"duplicates,omitempty"`
}

// A Contest is one challenge to a memory.
type Contest struct {
	// By is another memory's id, or outside evidence.
	By     string `json:"by"`
	Reason string `json:"reason,omitempty"`
}

// Kind says what sort of thing a memory is.
type Kind string

// The kinds of memory.
const (
	Fact    Kind = "fact"    // anything durable: a decision, preference or procedure
	Episode Kind = "episode" // something said or done; never revised
	Summary Kind = "summary" // made from episodes
	Working Kind = "working" // seen only by its session, and gone after a day
)

// Kinds lists every kind.
func Kinds() []Kind { return []Kind{Fact, Episode, Summary, Working} }

// Status says where a memory is in its life.
type Status string

// The statuses of a memory.
const (
	Active     Status = "active"
	Contested  Status = "contested"  // current, but disputed
	Superseded Status = "superseded" // was true, and has a successor
	Retracted  Status = "retracted"  // was never true
	Archived   Status = "archived"   // set aside as unused
)

// Statuses lists every status.
func Statuses() []Status { return []Status{Active, Contested, Superseded, Retracted, Archived} }

// Current reports whether memories of this status are what the store believes now.
func (s Status) Current() bool { return s == Active || s == Contested }

// A Link points from one memory to another.
type Link struct {
	Type LinkType `json:"type"`
	To   string   `json:"to"`
}

// LinkType says how a memory relates to the one it links to.
type LinkType string

// The types of link.
const (
	Supersedes  LinkType = "supersedes"
	DerivedFrom LinkType = "derived_from"
	ContestedBy LinkType = "contested_by"
)

// An Owner says who may read a memory. The zero Owner means that the memory is shared. Otherwise
// only that user, or that one session of the user, may read it.
type Owner struct {
	User    string `json:"user,omitempty"`
	Session string `json:"session,omitempty"`
}

// Owner returns who m belongs to.
func (m *Memory) Owner() Owner {
	switch {
	case m.Kind == Working:
		return Owner{User: m.User, Session: m.Session}
	case m.Private:
		return Owner{User: m.User}
	}
	return Owner{}
}

// Expired reports whether m has expired at the time now.
func (m *Memory) Expired(now time.Time) bool {
	return !m.ExpiresAt.IsZero() && !now.Before(m.ExpiresAt)
}

// SalienceAt says how much m deserves attention at now, from 0 to 1. Importance
// gives half of it, hits up to 0.4, and freshness up to 0.1, halving every 90
// days unless m is pinned. It is 0 once m is superseded or retracted.
func (m *Memory) SalienceAt(now time.Time) float64 {
	if m.Status == Superseded || m.Status == Retracted {
		return 0
	}
	fresh := 1.0
	if !m.Pinned {
		days := max(0, now.Sub(m.At)/(24*time.Hour))
		fresh = math.Exp2(-float64(days) / 90)
	}
	hits := float64(m.Hits)
	s := 0.1*float64(m.Importance) + 0.4*hits/(hits+3) + 0.1*fresh
	return math.Round(s*1000) / 1000
}
