package store

import (
	"cmp"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/loam-memory/loam/memory"
)

// A Record is a memory as it is stored, with its audit entries. A driver keeps
// every field but those that a read fills in, from Salience on, and works out Seq, Hits and
// LastUsed itself. It may assume that times are UTC to the microsecond, and strings UTF-8 without NUL.
type Record struct {
	memory.Memory
	// Audit is oldest first.
	Audit []memory.AuditEntry
	// Digest is the engine's hash for finding duplicates, or 0 for none.
	Digest int64
	// LastUsed is the time of the latest use.
	LastUsed time.Time
}

// Shard returns the shard that r belongs to.
func (r *Record) Shard() Shard { return Shard{Scope: r.Scope, Owner: r.Owner()} }

// Renewed returns when r was recorded, or last restored: the time that it ages from.
func (r *Record) Renewed() time.Time {
	for _, e := range slices.Backward(r.Audit) {
		if e.Action == memory.ActionRestore {
			return e.Time
		}
	}
	return r.RecordedAt
}

// Clone returns a copy of r that shares nothing with it.
func (r *Record) Clone() *Record {
	c := *r
	c.Tags = slices.Clone(r.Tags)
	c.Metadata = maps.Clone(r.Metadata)
	c.Anchors = r.Anchors.Clone()
	c.Links = slices.Clone(r.Links)
	c.Audit = slices.Clone(r.Audit)
	return &c
}

// A Vector is what one model made of the text of the record at Seq.
type Vector struct {
	Shard Shard
	Seq   int64
	Model string
	// Data means nothing to a driver, and is never empty.
	Data []byte
}

// A Shard is the memories of one scope and owner in a tenant.
type Shard struct {
	Scope string
	Owner memory.Owner
}

// Compare orders shards. Whatever locks several of them does so in this order.
func (s Shard) Compare(t Shard) int {
	return cmp.Or(
		cmp.Compare(s.Scope, t.Scope),
		cmp.Compare(s.Owner.User, t.Owner.User),
		cmp.Compare(s.Owner.Session, t.Owner.Session),
	)
}

// A Position is a point in a shard's history. Seq rises by one for each record or
// vector written or record erased, and Token is new with each commit, so a store restored from
// a backup does not mistake another history for its own. The zero Position is
// that of a shard that does not exist.
type Position struct {
	Seq   int64
	Token int64
}

// NewToken returns a random token, never 0, for a position or a state version.
func NewToken() int64 { return rand.Int64() | 1 }

// A Head is a shard at a position.
type Head struct {
	Shard
	Position
}

// MaxStateKeyBytes is the longest key of a [State] that a driver must take.
const MaxStateKeyBytes = 1024

// A State is a small record kept beside the memories, named by Kind and Key. It
// holds ids and cursors, never the text of a memory, unless that is a [Damage] set aside.
type State struct {
	Kind  string          `json:"kind"`
	Key   string          `json:"key"`
	Owner memory.Owner    `json:"owner,omitzero"`
	Value json.RawMessage `json:"value"`
	// Version is a token that the driver renews with each write.
	Version int64 `json:"-"`
}
