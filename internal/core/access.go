package core

import (
	"cmp"
	"slices"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
	"github.com/loam-memory/loam/store"
)

// IsShared reports whether a shard belongs to no user or session.
func IsShared(s store.Shard) bool { return s.Owner == memory.Owner{} }

// IsAsPrivate reports whether a memory of one owner has no more readers than one of the other.
// Both must be readable by one caller.
func IsAsPrivate(owner, other memory.Owner) bool {
	return owner == other || other == memory.Owner{} || other.Session == "" && owner.User != ""
}

// scope returns the scope that an operation names, or else the one that the caller is confined to.
func (c *Call) scope(named string) (string, error) {
	scope, err := CleanScope(named)
	if err != nil {
		return "", err
	}
	scope = cmp.Or(scope, c.Within)
	if scope == "" {
		return "", Invalid(`no scope given; name one such as "repo/acme/api", or "/" for the whole team`)
	}
	return scope, nil
}

// ReadScope cleans the scope that a read names, and checks that the caller may read it.
func (c *Call) ReadScope(named string) (string, error) {
	scope, err := c.scope(named)
	if err == nil && !c.Reaches(scope) {
		return "", memory.Errorf(memory.ErrForbidden, "cannot read scope %s: the caller is confined to %s", scope, c.Within)
	}
	return scope, err
}

// Reaches reports whether the caller may read in a scope: its own, a descendant or an ancestor.
func (c *Call) Reaches(scope string) bool {
	return c.Within == "" || policy.ScopeContains(c.Within, scope) || policy.ScopeContains(scope, c.Within)
}

// MayWrite reports whether a scope is at or below the one that the caller is confined to.
func (c *Call) MayWrite(scope string) bool {
	return c.Within == "" || policy.ScopeContains(c.Within, scope)
}

// CheckWrite is MayWrite with an error.
func (c *Call) CheckWrite(scope string) error {
	if !c.MayWrite(scope) {
		return memory.Errorf(memory.ErrForbidden, "cannot write to scope %s: the caller is confined to %s", scope, c.Within)
	}
	return nil
}

// CheckChange is CheckWrite for a memory that exists, and that the caller can read.
func (c *Call) CheckChange(r *store.Record) error {
	if c.PrivateOnly && IsShared(r.Shard()) {
		return memory.Errorf(memory.ErrForbidden,
			"%s is shared, and this caller may change only its user's own memories; remember a private fact instead", r.ID)
	}
	return c.CheckWrite(r.Scope)
}

// PreviewChange returns what CheckChange would, so that a transport need not offer what will be refused.
func PreviewChange(caller memory.Caller, m memory.Memory) error {
	c := Call{Caller: caller}
	return c.CheckChange(&store.Record{Memory: m})
}

// IsTenantAdmin reports whether the caller is an admin of the whole tenant.
func (c *Call) IsTenantAdmin() bool { return c.Role == memory.Admin && c.Within == "" }

// Owners lists those whose memories the caller reads, from the widest audience to the narrowest.
func (c *Call) Owners() []memory.Owner {
	owners := []memory.Owner{{}}
	if c.User != "" {
		owners = append(owners, memory.Owner{User: c.User})
	}
	if c.Session != "" {
		owners = append(owners, memory.Owner{User: c.User, Session: c.Session})
	}
	return owners
}

// MayRead reports whether the caller may read a shard's memories.
func (c *Call) MayRead(s store.Shard) bool {
	return c.Reaches(s.Scope) && slices.Contains(c.Owners(), s.Owner)
}

// Sees reports whether a read may return r.
func (c *Call) Sees(r *store.Record) bool { return c.MayRead(r.Shard()) && !r.Expired(c.Now()) }

// VisibleShards returns the shards that a read at a scope sees: its own and its ancestors',
// and with subtree, its descendants'.
func (c *Call) VisibleShards(snap store.Snapshot, scope string, subtree bool) ([]store.Head, error) {
	var scopes []string
	if !subtree {
		scopes = policy.ScopeChain(scope)
	}
	heads, err := snap.Heads(c.Owners(), scopes)
	return slices.DeleteFunc(heads, func(h store.Head) bool {
		unrelated := subtree && !policy.ScopeContains(scope, h.Scope) && !policy.ScopeContains(h.Scope, scope)
		return unrelated || !c.Reaches(h.Scope)
	}), err
}

// Owns reports whether an owner is the caller's user, in this session or any other.
func (c *Call) Owns(owner memory.Owner) bool {
	if c.User == "" {
		return c.Session != "" && owner == memory.Owner{Session: c.Session}
	}
	return owner.User == c.User
}

// MayExport reports whether a shard is the caller's to export. An admin reaches other users'
// private memories, but only where it may write.
func (c *Call) MayExport(s store.Shard) bool {
	if IsShared(s) || c.Owns(s.Owner) {
		return c.Reaches(s.Scope)
	}
	return c.Role == memory.Admin && c.MayWrite(s.Scope)
}

// MayErase reports whether a shard is the caller's to erase from.
func (c *Call) MayErase(s store.Shard) bool {
	return c.MayWrite(s.Scope) && (c.Role == memory.Admin || c.Owns(s.Owner))
}

// VisibleUses keeps the users of one app from learning of each other.
func (c *Call) VisibleUses(uses []memory.Use) []memory.Use {
	return slices.DeleteFunc(uses, func(u memory.Use) bool { return c.PrivateOnly && u.Actor.User != c.User })
}
