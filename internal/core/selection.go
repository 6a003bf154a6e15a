package core

import (
	"slices"
	"strings"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
	"github.com/loam-memory/loam/store"
)

// A Selection is the part of a tenant's memory that an export or erasure is about. See loam.Selection.
type Selection struct {
	User    string
	Scope   string
	Subtree bool
}

// NewSelection cleans a user and a scope, either of which may be empty but not blank.
func NewSelection(user, scope string, subtree bool) (Selection, error) {
	sel := Selection{User: strings.TrimSpace(user), Subtree: subtree}
	var err error
	if sel.Scope, err = CleanScope(scope); err != nil {
		return sel, err
	}
	if user != "" && sel.User == "" || scope != "" && sel.Scope == "" {
		return sel, Invalid("the user or scope to select is blank")
	}
	return sel, nil
}

// Covers reports whether a scope is selected.
func (sel Selection) Covers(scope string) bool {
	return sel.Scope == "" || scope == sel.Scope || sel.Subtree && policy.ScopeContains(sel.Scope, scope)
}

// NamesUser reports whether a record, or any of its uses, bears a user's name.
func NamesUser(user string, r *store.Record, uses []memory.Use) bool {
	return IsUser(r.User, user) || strings.EqualFold(r.Speaker, user) ||
		slices.ContainsFunc(r.Audit, func(e memory.AuditEntry) bool { return IsUser(e.Actor.User, user) }) ||
		slices.ContainsFunc(uses, func(u memory.Use) bool { return IsUser(u.Actor.User, user) })
}

// SelectedStates returns the state records that are selected.
func (c *Call) SelectedStates(snap store.Snapshot, sel Selection) ([]store.State, error) {
	if sel.Scope != "" || c.Within != "" {
		return nil, nil
	}
	var states []store.State
	var err error
	if sel.User == "" {
		states, err = snap.States("", "")
	} else {
		states, err = StatesMentioning(snap, sel.User, nil)
	}
	return slices.DeleteFunc(states, func(s store.State) bool { return !c.SelectsState(sel, s) }), err
}

// SelectsState reports whether a state record is selected. State records have no scope, so a
// selection or a caller that is limited to one selects none.
func (c *Call) SelectsState(sel Selection, s store.State) bool {
	if sel.Scope != "" || c.Within != "" {
		return false
	}
	return (sel.User == "" || s.Owner.User == sel.User) && (c.Role == memory.Admin || c.Owns(s.Owner))
}
