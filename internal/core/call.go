package core

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// roles is in order of rising access.
var roles = []memory.Role{memory.Reader, memory.Writer, memory.Admin}

// A Call is one operation by a caller that has been checked.
type Call struct {
	*Kernel
	memory.Caller
	Ctx context.Context

	leave  func()
	damage damageLog
}

// Begin admits an operation that needs a role. The call must be ended.
func (k *Kernel) Begin(ctx context.Context, caller memory.Caller, operation string, needs memory.Role) (*Call, error) {
	c := &Call{Kernel: k, Caller: caller, Ctx: ctx}
	err := c.admit(operation, needs)
	if err != nil {
		return nil, err
	}
	if c.leave, err = k.Enter(operation); err != nil {
		return nil, err
	}
	k.Watch(c.Tenant)
	return c, nil
}

// BeginAsTenantAdmin is Begin for an operation that takes an admin who is not confined to a scope.
func (k *Kernel) BeginAsTenantAdmin(ctx context.Context, caller memory.Caller, operation string) (*Call, error) {
	c, err := k.Begin(ctx, caller, operation, memory.Admin)
	if err != nil {
		return nil, err
	}
	if !c.IsTenantAdmin() {
		c.End()
		return nil, memory.Errorf(memory.ErrForbidden, "a caller that is confined to %s may not %s", c.Within, operation)
	}
	return c, nil
}

// End ends the call.
func (c *Call) End() { c.leave() }

// admit checks the caller, and normalises its role and scope.
func (c *Call) admit(operation string, needs memory.Role) error {
	if strings.TrimSpace(c.Tenant) == "" {
		c.Publish(memory.EventIdentityRejected, operation)
		return memory.Errorf(memory.ErrIdentityRequired, "cannot %s without a tenant", operation)
	}
	c.Role = cmp.Or(c.Role, memory.Admin)
	err := cmp.Or(
		CheckName("tenant", c.Tenant),
		CheckActor(c.Actor()),
		CheckName("request id", c.RequestID),
		CheckOneOf("role", c.Role, roles),
	)
	if err != nil {
		return err
	}
	if HasUnverifiedMark(c.User) {
		return Invalid("a user's name cannot end in %s, which marks the names that come from a synced folder", unverifiedMark)
	}
	if c.PrivateOnly && c.Role == memory.Admin {
		c.Role = memory.Writer
	}
	if slices.Index(roles, c.Role) < slices.Index(roles, needs) {
		return memory.Errorf(memory.ErrForbidden, "a %s may not %s; that takes the role %s", c.Role, operation, needs)
	}
	if c.Within == "" {
		return nil
	}
	c.Within, err = CleanScope(c.Within)
	if err == nil && c.Within == "" {
		return Invalid("the caller is confined to a blank scope")
	}
	return err
}

// View calls read with a snapshot of the caller's tenant. It is up to read to check what the caller may see.
func (c *Call) View(read func(store.Snapshot) error) error {
	return c.reads.View(c.Ctx, c.Tenant, func(snap store.Snapshot) error {
		if err := read(snap); err != nil {
			return err
		}
		return c.noteDamage(snap)
	})
}

// Publish publishes an event about some memories.
func (c *Call) Publish(name, detail string, ids ...string) {
	c.PublishFor(c.Caller, memory.Event{Name: name, IDs: ids, Detail: detail})
}

// PublishRevised says that an action changed some records, if there are any.
func (c *Call) PublishRevised(action memory.Action, records []*store.Record) {
	if len(records) > 0 {
		c.Publish(memory.EventRevised, string(action), IDs(records)...)
	}
}
