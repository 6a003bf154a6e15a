// Package ledger is the record of what has been proposed for the docs, and what became of it.
// Package promote writes it, and the engine counts from it.
package ledger

import "time"

// Status is how far a fact has come.
type Status string

// The statuses.
const (
	Proposed Status = "proposed"
	Promoted Status = "promoted"
	Declined Status = "declined"
)

// Removal stands in place of a successor's id, for a fact that has none.
const Removal = "removal"

// An Entry is one fact's record. This is a stored format.
type Entry struct {
	Scope      string    `json:"scope"`
	Status     Status    `json:"status"`
	RecordedAt time.Time `json:"recorded_at"`
	// Via says whose branch holds what is proposed: "remote", or a hash of a checkout's host and folder.
	Via string `json:"via,omitempty"`
	// Corrects says that the fact was proposed in place of a promoted one.
	Corrects bool `json:"corrects,omitempty"`

	// Path is its file, until a change takes it out.
	Path       string    `json:"path,omitempty"`
	PromotedAt time.Time `json:"promoted_at,omitzero"`
	// Change is what is proposed in place of a promoted fact, and Refused what was declined:
	// a successor's id, or [Removal].
	Change  string `json:"change,omitempty"`
	Refused string `json:"refused,omitempty"`
}
