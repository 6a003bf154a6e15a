package team

import (
	"cmp"
	"context"
	"slices"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/replica"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// Pull answers a request for what the server holds.
func Pull(ctx context.Context, k *core.Kernel, caller memory.Caller, req PullRequest) (PullResponse, error) {
	c, err := k.Begin(ctx, caller, "sync", memory.Reader)
	if err != nil {
		return PullResponse{}, err
	}
	defer c.End()
	switch {
	case req.Shard != nil && len(req.IDs) > 0:
		return PullResponse{}, core.Invalid("ask about a shard or about ids, not both")
	case req.Shard != nil:
		return pullChanges(c, *req.Shard, req.After)
	case len(req.IDs) > 0:
		return pullErasures(c, req.IDs)
	}
	return pullListing(c, req.Listed)
}

func pullChanges(c *core.Call, shard SyncShard, after string) (_ PullResponse, err error) {
	if shard.Scope, err = c.ReadScope(shard.Scope); err != nil {
		return PullResponse{}, err
	}
	page, err := changesAfter(c, shard.of(c.User), after)
	return PullResponse{Copies: page.Copies, Next: formatCursor(page.Next), More: page.More, Restarted: page.Restarted}, err
}

func pullErasures(c *core.Call, ids []string) (out PullResponse, _ error) {
	if len(ids) > mostIDs {
		return out, memory.Errorf(memory.ErrTooLarge, "a sync may ask about %d ids at a time; split them up", mostIDs)
	}
	for some := range slices.Chunk(ids, core.RecordsPerRead) {
		copies, err := replica.Lookup(c, some)
		if err != nil {
			return out, err
		}
		for _, found := range copies {
			if found.Erased {
				out.Copies = append(out.Copies, found)
			}
		}
	}
	return out, nil
}

func pullListing(c *core.Call, listed string) (PullResponse, error) {
	out := PullResponse{Identity: SyncIdentity{
		Store: c.Store.ID(), Tenant: c.Tenant, User: c.User, Role: c.Role, Within: c.Within, PrivateOnly: c.PrivateOnly,
	}}
	found, err := ends(c, core.EveryShard)
	for _, shard := range sortedShards(found) {
		out.Shards = append(out.Shards, SyncHead{SyncShard: shard, End: found[shard]})
	}
	out.Listing = digest(out.Identity, out.Shards)
	if out.Listing == listed {
		out.Shards = nil
	}
	return out, err
}

// sortedShards returns a map's keys by scope, each shared shard before its private one.
func sortedShards[V any](set map[SyncShard]V) []SyncShard {
	shards := make([]SyncShard, 0, len(set))
	for shard := range set {
		shards = append(shards, shard)
	}
	slices.SortFunc(shards, func(a, b SyncShard) int { return a.of("user").Compare(b.of("user")) })
	return shards
}

// Push merges as much of some copies as the caller could have written by the ordinary routes.
func Push(ctx context.Context, k *core.Kernel, caller memory.Caller, req PushRequest) (out PushResponse, _ error) {
	c, err := k.Begin(ctx, caller, "send changes", memory.Writer)
	if err != nil {
		return out, err
	}
	defer c.End()
	gate, err := newAdmission(c, req.Copies)
	if err != nil {
		return out, err
	}
	merged, err := replica.Merge(c, gate.screen(req.Copies), replica.Rules{Admit: gate.admit})
	if err != nil {
		return out, err
	}
	out.Changed = merged.Changed
	out.Conflicts = merged.Conflicts
	out.Refused = slices.Concat(merged.Refused, gate.refused)
	slices.SortFunc(out.Refused, func(a, b replica.Refusal) int {
		return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Reason, b.Reason))
	})
	out.Refused = slices.Compact(out.Refused) // a batch that is planned again is admitted again
	if req.Shard != nil {
		found, err := ends(c, func(s store.Shard) bool { return s == req.Shard.of(c.User) })
		out.End = found[*req.Shard]
		return out, err
	}
	return out, nil
}
