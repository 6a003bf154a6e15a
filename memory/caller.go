package memory

// A Caller is on whose behalf an operation runs. The engine checks it on every
// operation, so no transport can forget to.
type Caller struct {
	// Tenant is required, and is a hard wall: nothing crosses it.
	Tenant string
	// User owns the caller's private memories. Without one it has none.
	User string
	// Agent names the program. A distinct agent is a pair of User and Agent.
	Agent string
	// Session names the conversation, and owns the caller's working memories.
	Session string
	// Role limits what the caller may do. The zero Role is [Admin], as befits
	// whoever holds the store; a server must set it from its credentials.
	Role Role
	// Within, if set, confines the caller: it writes at or below this scope, and
	// also reads the scope's ancestors.
	Within string
	// PrivateOnly makes all that the caller writes private to its user, and shared
	// memories read-only to it. It is for an app that acts for each of many users.
	PrivateOnly bool
	// RequestID, if set, makes a remember, set or revision happen once. Repeated with the
	// same arguments, for a day at least, it returns the same memories; with other
	// arguments, [ErrConflict].
	RequestID string
}

// EffectPrefix starts a request id that holds for good, and not only for a day.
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

// Actor returns c as audit entries and uses record it.
func (c Caller) Actor() Actor {
	return Actor{User: c.User, Agent: c.Agent, Session: c.Session}
}
