package team

import (
	"slices"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/replica"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
	"github.com/loam-memory/loam/store"
)

// namesakeSuffix marks a user of the server who has the local user's name, and is someone else.
const namesakeSuffix = " (on the server)"

// A boundary decides what leaves the local store, and under which names.
type boundary struct {
	localUser string
	key       SyncIdentity
	// chat has the scopes whose captured chat goes.
	chat map[string]chatConsent
}

// reaches reports whether the key may read a shard.
func (b boundary) reaches(s store.Shard) bool {
	within := b.key.Within
	return within == "" || policy.ScopeContains(within, s.Scope) || policy.ScopeContains(s.Scope, within)
}

// terms returns a digest of what decides which of a shard's changes the server is given, and takes.
func (b boundary) terms(shard SyncShard) string {
	consent, hasChat := b.chat[shard.Scope]
	if shard.Private && hasChat {
		return digest(b.key, consent.Since)
	}
	return digest(b.key)
}

// isChat reports whether a memory is a private conversation, or was made from one with nobody asking.
func isChat(c replica.Copy) bool {
	wasLearned := core.Evidence(&store.Record{Memory: c.Memory, Audit: c.Audit}) != nil
	return c.Private && (c.Kind == memory.Episode || c.Kind == memory.Summary || wasLearned)
}

func (b boundary) keepsBackChat(c replica.Copy) bool {
	consent, hasChat := b.chat[c.Scope]
	return isChat(c) && (!hasChat || c.RecordedAt.Before(consent.Since))
}

// leaving returns a local copy without what came from a folder, and reports whether it may go.
func (b boundary) leaving(c replica.Copy) (replica.Copy, bool) {
	if c.Erased {
		return c, true
	}
	c.Audit = slices.DeleteFunc(slices.Clone(c.Audit), func(e memory.AuditEntry) bool { return core.HasUnverifiedMark(e.Actor.User) })
	c.Uses = slices.DeleteFunc(slices.Clone(c.Uses), func(u memory.Use) bool { return core.HasUnverifiedMark(u.Actor.User) })
	isAllFromFolder := core.HasUnverifiedMark(c.User) && len(c.Audit)+len(c.Uses) == 0
	return c, !isAllFromFolder && !b.keepsBackChat(c) && b.reaches(store.Shard{Scope: c.Scope})
}

func (b boundary) serverName(user string) string {
	switch user {
	case b.localUser:
		return b.key.User
	case b.localUser + namesakeSuffix:
		return b.localUser
	}
	return user
}

func (b boundary) localName(user string) string {
	switch user {
	case b.key.User:
		return b.localUser
	case b.localUser:
		return b.localUser + namesakeSuffix
	}
	return user
}

// renamed returns a copy with each user's name passed through rename.
func renamed(c replica.Copy, rename func(string) string) replica.Copy {
	if c.Erased {
		return c
	}
	c.User = rename(c.User)
	c.Audit = slices.Clone(c.Audit)
	for i := range c.Audit {
		c.Audit[i].Actor.User = rename(c.Audit[i].Actor.User)
	}
	c.Uses = slices.Clone(c.Uses)
	for i := range c.Uses {
		c.Uses[i].Actor.User = rename(c.Uses[i].Actor.User)
	}
	return c
}

// arriving is the [replica.Rules] of a pull. It keeps the user's own uses from counting twice on their way back.
func (b boundary) arriving(incoming replica.Copy, stored *replica.Copy) (replica.Copy, error) {
	if stored == nil {
		return incoming, nil
	}
	held := latestUses(stored.Uses)
	uses := withStoredAgents(withoutBlanked(incoming.Uses, stored.Uses), stored.Uses)
	incoming.Uses = slices.DeleteFunc(uses, func(use memory.Use) bool {
		return use.Actor.User == b.localUser && !use.Time.After(held[occasionOfUser(use)])
	})
	return incoming, nil
}

// hasNews reports whether a local copy has anything that the server's lacks. Both have local names.
func hasNews(local, server replica.Copy) bool {
	if local.Erased || server.Erased {
		return !server.Erased
	}
	held := latestUses(server.Uses)
	return len(entriesBeyond(local.Audit, server.Audit)) > 0 ||
		slices.ContainsFunc(local.Uses, func(use memory.Use) bool { return use.Time.After(held[occasionOfUser(use)]) })
}
