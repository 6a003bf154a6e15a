package loam

import (
	"slices"
	"strings"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
	"github.com/loam-memory/loam/store"
)

// A Selection is part of a tenant's memory, to export or erase. If both User and
// Scope are set, it is what they have in common.
type Selection struct {
	// User selects the user's private memories and state, and the shared memories that
	// bear the user's name as author, speaker, or actor of a change or use.
	User string `json:"of_user,omitempty"`
	// Scope selects one scope, without its ancestors; Subtree adds its descendants.
	Scope   string `json:"of_scope,omitempty"`
	Subtree bool   `json:"subtree,omitempty"`
	// NoPrivate keeps an export to what is shared. An erasure refuses it.
	NoPrivate bool `json:"no_private,omitempty"`
}

func (sel Selection) clean() (_ Selection, err error) {
	given := sel
	sel.User = strings.TrimSpace(sel.User)
	if sel.Scope, err = cleanScope(sel.Scope); err == nil && (sel.User == "" && given.User != "" || sel.Scope == "" && given.Scope != "") {
		err = invalid("the user or scope to select is blank")
	}
	return sel, err
}

func (sel Selection) covers(scope string) bool {
	return sel.Scope == "" || scope == sel.Scope || sel.Subtree && policy.ScopeContains(sel.Scope, scope)
}

// names reports whether a record, or any of its uses, bears a user's name.
func names(user string, r *store.Record, uses []memory.Use) bool {
	return r.User == user || strings.EqualFold(r.Speaker, user) ||
		slices.ContainsFunc(r.Audit, func(e memory.AuditEntry) bool { return e.Actor.User == user }) ||
		slices.ContainsFunc(uses, func(u memory.Use) bool { return u.Actor.User == user })
}

// states returns the selected state records. They have no scope, so a selection
// or a caller that is limited to one has none.
func (c *call) states(snap store.Snapshot, sel Selection) ([]store.State, error) {
	if sel.Scope != "" || c.Within != "" {
		return nil, nil
	}
	states, err := snap.States("", "")
	return slices.DeleteFunc(states, func(s store.State) bool { return !c.selectsState(sel, s) }), err
}

func (c *call) selectsState(sel Selection, s store.State) bool {
	return (sel.User == "" || s.Owner.User == sel.User) && (c.Role == memory.Admin || c.owns(s.Owner))
}
