// Package replica keeps two stores of the same memories alike. It has the one merge, and the feed of
// what a store has to tell another. Its subpackages carry that through a folder and through a server.
// docs/sync.md gives the rules.
package replica

import "github.com/loam-memory/loam/memory"

// A Copy is one memory as it travels between stores.
type Copy struct {
	// Memory has no Seq, and none of the fields that a read fills in. Of an erased one it has only the ID.
	memory.Memory
	Audit  []memory.AuditEntry `json:"audit,omitempty"`
	Uses   []memory.Use        `json:"uses,omitempty"`
	Erased bool                `json:"erased,omitempty"`
}

// Rules say how far a source of copies is trusted.
type Rules struct {
	// Admit sees each copy before it is merged, with the stored one, which is nil if there is none. It returns the
	// copy to merge, which it may have changed, or else an error, which refuses that copy alone. It sees erasures too.
	// If another writer gets in between, it sees the same copy again.
	Admit func(incoming Copy, stored *Copy) (Copy, error)
	// DryRun has the result worked out, and nothing written.
	DryRun bool
}

// Merged says what a merge did.
type Merged struct {
	Changed   []string // the ids that gained something, erased ones included
	Conflicts []string // the ids of the review items that it left
	Refused   []Refusal
}

// A Refusal is a copy that was not merged.
type Refusal struct {
	ID     string `json:"id"`
	Reason string `json:"reason"`
}

// ErasedHere is the reason for refusing a copy of a memory that the store has erased.
const ErasedHere = "it has been erased"
