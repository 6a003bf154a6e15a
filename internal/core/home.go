package core

import (
	"strings"

	"github.com/loam-memory/loam/policy"
)

// ChatScopes is the prefix of the scopes for chats that belong to no repository.
// They are not ancestors of any repository's scope, so a recall in a repository does not read them.
const ChatScopes = "chats/"

// IsChatScope reports whether a scope is one of the [ChatScopes], or their parent.
func IsChatScope(scope string) bool { return strings.HasPrefix(scope+"/", ChatScopes) }

// A Home is where an operation goes when it names no scope. Every transport has one: the
// repository that a command runs in, the scope of a request's key, or the scope of an agent's spec.
//
// The zero Home leaves the choice to the engine, or to the server.
type Home struct {
	Scope string
	// Personal says that no scope was chosen, so writes go to the root and are private.
	// Sharing with everyone takes an explicit scope.
	Personal bool
}

// HomeIn returns the home in the first of the scopes that is not blank, or else the personal one.
func HomeIn(scopes ...string) Home {
	for _, scope := range scopes {
		if !isBlank(scope) {
			return Home{Scope: scope}
		}
	}
	return Home{Scope: policy.RootScope, Personal: true}
}

// Place decides the scope and privacy of a write, from those that the writer asked for.
func (h Home) Place(scope string, private bool) (string, bool) {
	if isBlank(scope) {
		return h.Scope, private || h.Personal
	}
	return scope, private
}

// Resolve returns the scope of a read: the one that was asked for, or else the home's.
func (h Home) Resolve(scope string) string {
	scope, _ = h.Place(scope, false)
	return scope
}

// ThroughServer returns the home of a client of a server. The server has its own rule for
// a personal write, since the key may be confined to a scope.
func (h Home) ThroughServer() Home {
	if h.Personal {
		return Home{}
	}
	return h
}

func isBlank(scope string) bool { return strings.TrimSpace(scope) == "" }
