// Package team syncs a local store with a team server. It has both ends: [Pull] and [Push] answer a server's
// two routes, and a [Peer] calls them. docs/sync.md gives the rules.
package team

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/replica"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

const (
	// pageBytes is about how much one request or answer carries. It is less than a small request may hold.
	pageBytes = 1 << 20
	// mostIDs is how many ids one request may ask about.
	mostIDs = 1000
)

// A SyncShard names the shared memories of a scope, or the user's private ones.
type SyncShard struct {
	Scope   string `json:"scope"`
	Private bool   `json:"private,omitempty"`
}

// of returns the shard as a store names it.
func (s SyncShard) of(user string) store.Shard {
	if s.Private {
		return store.Shard{Scope: s.Scope, Owner: memory.Owner{User: user}}
	}
	return store.Shard{Scope: s.Scope}
}

// A SyncHead is a shard, with the cursor at its end.
type SyncHead struct {
	SyncShard
	End string `json:"end"`
}

// A PullRequest asks one of three things: a shard's changes, which of some ids are erased, or else the list of shards.
type PullRequest struct {
	Shard  *SyncShard `json:"shard,omitempty" doc:"Asks for this shard's changes"`
	After  string     `json:"after,omitempty" doc:"The next of the page before"`
	IDs    []string   `json:"ids,omitempty" doc:"Asks which of these have been erased"`
	Listed string     `json:"listed,omitempty" doc:"The listing of an earlier answer. If it still holds, the shards are left out"`
}

// A PullResponse has the fields that answer what was asked.
type PullResponse struct {
	Identity SyncIdentity `json:"identity,omitzero" required:"false"`
	Listing  string       `json:"listing,omitempty" doc:"A digest of the identity and the shards"`
	Shards   []SyncHead   `json:"shards,omitempty"`

	Copies    []replica.Copy `json:"copies,omitempty"`
	Next      string         `json:"next,omitempty"`
	More      bool           `json:"more,omitempty"`
	Restarted bool           `json:"restarted,omitempty" doc:"The shard does not know the cursor, and has started again"`
}

// A SyncIdentity says which store a server has, and who a key is there.
type SyncIdentity struct {
	Store       string      `json:"store"`
	Tenant      string      `json:"tenant"`
	User        string      `json:"user"`
	Role        memory.Role `json:"role"`
	Within      string      `json:"within,omitempty"`
	PrivateOnly bool        `json:"private_only,omitempty"`
}

// A PushRequest offers copies to the server.
type PushRequest struct {
	Copies []replica.Copy `json:"copies"`
	Shard  *SyncShard     `json:"shard,omitempty" doc:"Asks for this shard's end after the merge"`
}

// A PushResponse says what became of them. A memory can be both changed and refused, if only a part of its copy was taken.
type PushResponse struct {
	Changed   []string          `json:"changed,omitempty"`
	Conflicts []string          `json:"conflicts,omitempty"`
	Refused   []replica.Refusal `json:"refused,omitempty"`
	End       string            `json:"end,omitempty"`
}

// formatCursor returns a cursor as opaque text. The start is "".
func formatCursor(cursor replica.Cursor) string {
	text, _ := cursor.MarshalText() // it cannot fail
	return string(text)
}

// changesAfter is [replica.Changes] for a cursor in text.
func changesAfter(c *core.Call, shard store.Shard, after string) (replica.Page, error) {
	var cursor replica.Cursor
	if err := cursor.UnmarshalText([]byte(after)); err != nil {
		return replica.Page{}, err
	}
	return replica.Changes(c, shard, cursor, pageBytes)
}

// ends returns the end of each shard that is shared, or is the caller's own. Working memories do not travel.
func ends(c *core.Call, passes func(store.Shard) bool) (map[SyncShard]string, error) {
	cursors, err := replica.Shards(c, func(s store.Shard) bool { return s.Owner.Session == "" && passes(s) })
	found := make(map[SyncShard]string, len(cursors))
	for shard, cursor := range cursors {
		found[SyncShard{Scope: shard.Scope, Private: !core.IsShared(shard)}] = formatCursor(cursor)
	}
	return found, err
}

// digest returns a short hash of some plain values.
func digest(values ...any) string {
	text, _ := json.Marshal(values) // plain values cannot fail
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:12])
}
