// Package ledger is the record of what has been proposed for the docs, and what became of it.
// Package promote writes it, and the engine counts from it.
package ledger

import "time"

// Status says how far a fact has got towards the docs.
type Status string

// The statuses.
const (
	Proposed Status = "proposed"
	Promoted Status = "promoted"
	Declined Status = "declined"
)

// Removal takes the place of a successor's id when the proposed change is to remove the fact.
const Removal = "removal"

// An Entry is one fact's record. This is a stored format.
type Entry struct {
	Scope      string    `json:"scope"`
	Status     Status    `json:"status"`
	RecordedAt time.Time `json:"recorded_at"`
	// Via says where the proposal's branch is: "remote", or a hash of a checkout's host and folder.
	Via string `json:"via,omitempty"`
	// Corrects says that the fact was proposed in place of a promoted one.
	Corrects bool `json:"corrects,omitempty"`

	// Path is the file that holds the promoted fact. It is cleared when a change to the fact is merged.
	Path       string    `json:"path,omitempty"`
	PromotedAt time.Time `json:"promoted_at,omitzero"`
	// Change is the change that is now proposed to a promoted fact, and Refused is the last one that a
	// reviewer declined. Each is a successor's id, or [Removal].
	Change  string `json:"change,omitempty"`
	Refused string `json:"refused,omitempty"`
}
