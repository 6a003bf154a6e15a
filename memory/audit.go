package memory

import "time"

// An AuditEntry records one change to a memory. It is written in the
// transaction of that change.
type AuditEntry struct {
	// ID is the memory that changed. It is left out where the context already gives it.
	ID     string    `json:"id,omitempty"`
	Action Action    `json:"action"`
	Actor  Actor     `json:"actor,omitzero"`
	Time   time.Time `json:"time"`
	Reason string    `json:"reason,omitempty"`
	// Ref names the other side of the change: the id of the memory that the change created, or whatever
	// contests this memory.
	Ref string `json:"ref,omitempty"`
	// Change says what a set altered, such as "importance 3 → 5".
	Change string `json:"change,omitempty"`
	// At is set for a confirm. It is the time at which the memory was said to be still true.
	At time.Time `json:"at,omitzero"`
	// Status and Until are the memory's values after the change.
	Status Status    `json:"status,omitempty"`
	Until  time.Time `json:"until,omitzero"`
}

// Action names what an audit entry records.
type Action string

// The actions. A supersede, fork or merge leaves an entry on each source, and one
// without a Ref on the new memory.
const (
	ActionRemember  Action = "remember"
	ActionImport    Action = "import"
	ActionConfirm   Action = "confirm" // its key was given the same value, with a later date
	ActionSet       Action = "set"
	ActionSupersede Action = "supersede"
	ActionFork      Action = "fork"
	ActionMerge     Action = "merge"
	ActionRetract   Action = "retract"
	ActionContest   Action = "contest"
	ActionResolve   Action = "resolve"
	ActionDismiss   Action = "dismiss" // someone said that it and the fact in Ref both hold
	ActionRestore   Action = "restore"
	ActionArchive   Action = "archive"
	ActionPromote   Action = "promote" // it was merged into the docs, at the place in Change
	ActionExport    Action = "export"
	ActionErase     Action = "erase"
)

// A Use records that an agent relied on a memory.
type Use struct {
	Actor Actor     `json:"actor,omitzero"`
	Time  time.Time `json:"time"`
}

// Occasion returns the key by which uses are counted. Uses of a memory with the same occasion count
// as one hit. Two uses have the same occasion if they are by the same agent and user in one session
// or, when there is no session, on one UTC day.
func (u Use) Occasion() string {
	when := "session " + u.Actor.Session
	if u.Actor.Session == "" {
		when = u.Time.UTC().Format(time.DateOnly)
	}
	return u.Actor.User + "\n" + u.Actor.Agent + "\n" + when
}
