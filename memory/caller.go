package memory

import "time"

// A Caller is the identity on whose behalf an operation runs. The engine checks it on every
// operation, so no transport can forget to.
type Caller struct {
	// Tenant is required. No operation can see or change another tenant's data.
	Tenant string
	// User owns the caller's private memories. A caller without a User has no private memories.
	User string
	// Agent names the program. A distinct agent is a pair of User and Agent.
	Agent string
	// Session names the conversation, and owns the caller's working memories.
	Session string
	// Role limits what the caller may do. The zero Role means [Admin], since a program that opens the
	// store has full access anyway. A server must set Role from the request's credentials.
	Role Role
	// Within, if set, confines the caller: it writes at or below this scope, and
	// also reads the scope's ancestors.
	Within string
	// PrivateOnly makes all that the caller writes private to its user, and shared
	// memories read-only to it. It is for an app that acts for each of many users.
	PrivateOnly bool
	// RequestID, if set, makes a remember, set or revision idempotent for at least a day. Repeating the
	// request with the same arguments returns the same memories. Reusing the id with other arguments
	// returns [ErrConflict].
	RequestID string
	// Zone is the user's time zone, and nil means UTC. It decides which day "yesterday" is in a query,
	// and the dates in text that is written for a reader. Stored times are UTC whatever it is.
	Zone *time.Location
}

// EffectPrefix marks a request id as permanent. Other request ids may be forgotten after a day.
const EffectPrefix = "effect:"

// Role is a level of access.
type Role string

// The roles, from least to most access.
const (
	Reader Role = "reader" // reads
	Writer Role = "writer" // also remembers, revises and reports uses
	Admin  Role = "admin"  // also imports ids and authors, and exports, erases and retains everyone's memories
)

// An Actor is who did something.
type Actor struct {
	User    string `json:"user,omitempty"`
	Agent   string `json:"agent,omitempty"`
	Session string `json:"session,omitempty"`
}

// Actor returns the part of c that audit entries and uses record.
func (c Caller) Actor() Actor {
	return Actor{User: c.User, Agent: c.Agent, Session: c.Session}
}
