package loam

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
	"github.com/loam-memory/loam/store"
)

var roles = []memory.Role{memory.Reader, memory.Writer, memory.Admin}

// admit checks the caller, and normalises its role and scope.
func (c *call) admit(operation string, needs memory.Role) (err error) {
	if strings.TrimSpace(c.Tenant) == "" {
		c.publish(memory.EventIdentityRejected, operation)
		return memory.Errorf(memory.ErrIdentityRequired, "cannot %s without a tenant", operation)
	}
	if err := cmp.Or(checkName("tenant", c.Tenant), checkActor(c.Actor()), checkName("request id", c.RequestID)); err != nil {
		return err
	}
	c.Role = cmp.Or(c.Role, memory.Admin)
	if err := checkOneOf("role", c.Role, roles); err != nil {
		return err
	}
	if c.PrivateOnly && c.Role == memory.Admin {
		c.Role = memory.Writer
	}
	if slices.Index(roles, c.Role) < slices.Index(roles, needs) {
		return memory.Errorf(memory.ErrForbidden, "a %s may not %s; that takes the role %s", c.Role, operation, needs)
	}
	if c.Within != "" {
		if c.Within, err = cleanScope(c.Within); err == nil && c.Within == "" {
			err = invalid("the caller is confined to a blank scope")
		}
	}
	return err
}

// scope returns the scope that an operation names, or else the caller's own.
func (c *call) scope(named string) (string, error) {
	scope, err := cleanScope(named)
	if scope = cmp.Or(scope, c.Within); err == nil && scope == "" {
		err = invalid(`no scope given; name one such as "repo/acme/api", or "/" for the whole team`)
	}
	return scope, err
}

// readScope is scope for a read.
func (c *call) readScope(named string) (string, error) {
	scope, err := c.scope(named)
	if err == nil && !c.reaches(scope) {
		err = memory.Errorf(memory.ErrForbidden, "cannot read scope %s: the caller is confined to %s", scope, c.Within)
	}
	return scope, err
}

func (c *call) mayWrite(scope string) error {
	if c.Within != "" && !policy.ScopeContains(c.Within, scope) {
		return memory.Errorf(memory.ErrForbidden, "cannot write to scope %s: the caller is confined to %s", scope, c.Within)
	}
	return nil
}

// mayChange is mayWrite for a memory that exists, and that the caller can read.
func (c *call) mayChange(r *store.Record) error {
	if c.PrivateOnly && r.Owner() == (memory.Owner{}) {
		return memory.Errorf(memory.ErrForbidden, "%s is shared, and this caller may change only its user's own memories; remember a private fact instead", r.ID)
	}
	return c.mayWrite(r.Scope)
}

// governs reports whether the caller is an admin of the whole tenant.
func (c *call) governs() bool { return c.Role == memory.Admin && c.Within == "" }

func (c *call) reaches(scope string) bool {
	return c.Within == "" || policy.ScopeContains(c.Within, scope) || policy.ScopeContains(scope, c.Within)
}

// owners lists those whose memories the caller reads.
func (c *call) owners() []memory.Owner {
	owners := []memory.Owner{{}}
	if c.User != "" {
		owners = append(owners, memory.Owner{User: c.User})
	}
	if c.Session != "" {
		owners = append(owners, memory.Owner{User: c.User, Session: c.Session})
	}
	return owners
}

func (c *call) mayRead(s store.Shard) bool {
	return c.reaches(s.Scope) && slices.Contains(c.owners(), s.Owner)
}

// visible returns the shards that a read at scope sees.
func (c *call) visible(snap store.Snapshot, scope string, subtree bool) ([]store.Head, error) {
	var scopes []string
	if !subtree {
		scopes = policy.ScopeChain(scope)
	}
	heads, err := snap.Heads(c.owners(), scopes)
	return slices.DeleteFunc(heads, func(h store.Head) bool {
		return !c.reaches(h.Scope) || subtree && !policy.ScopeContains(scope, h.Scope) && !policy.ScopeContains(h.Scope, scope)
	}), err
}

// sees reports whether a read may return r.
func (c *call) sees(r *store.Record) bool { return c.mayRead(r.Shard()) && !r.Expired(c.now()) }

// beginUpkeep is begin for what takes an admin of the whole tenant.
func (e *Engine) beginUpkeep(ctx context.Context, caller memory.Caller, operation string) (*call, error) {
	c, err := e.begin(ctx, caller, operation, memory.Admin)
	if err == nil && !c.governs() {
		c.end()
		return nil, memory.Errorf(memory.ErrForbidden, "a caller that is confined to %s may not %s", c.Within, operation)
	}
	return c, err
}

// owns reports whether an owner is the caller, in this session or any other.
func (c *call) owns(owner memory.Owner) bool {
	return owner.User == c.User && (owner.User != "" || owner.Session != "" && owner.Session == c.Session)
}

// keeps reports whether a shard is the caller's to export or look after. An admin reaches
// other users' private memories, but only where it may write.
func (c *call) keeps(s store.Shard) bool {
	if s.Owner == (memory.Owner{}) || c.owns(s.Owner) {
		return c.reaches(s.Scope)
	}
	return c.Role == memory.Admin && c.mayWrite(s.Scope) == nil
}
