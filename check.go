package loam

import (
	"context"
	"fmt"
	"slices"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/erasure"
	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A Checkup is the health of a tenant's memory.
type Checkup struct {
	// Memories counts those that were checked.
	Memories int       `json:"memories"`
	Problems []Finding `json:"problems"`
	// Jobs lists the background jobs that have a backlog or are failing.
	Jobs []JobStatus `json:"jobs,omitempty"`
	// SetAside lists the ids of the damaged memories that repairs have set aside.
	SetAside []string `json:"set_aside,omitempty"`
}

// A Finding is a broken invariant.
type Finding struct {
	// Check is "store", "links", "keys", "audit", "index", "erasure" or "model".
	Check string `json:"check"`
	// ID is the memory at fault, if there is one.
	ID     string `json:"id,omitempty"`
	Detail string `json:"detail"`
}

func (k *Checkup) note(check, id, format string, args ...any) {
	k.Problems = append(k.Problems, Finding{Check: check, ID: id, Detail: fmt.Sprintf(format, args...)})
}

// Check verifies, for an admin of the whole tenant, that the store's files are sound,
// links resolve, one memory is current per key, each memory agrees with its audit
// entries, the indexes equal the store, no erasure is unfinished, and any embedder works.
// It changes nothing.
func (e *Engine) Check(ctx context.Context, caller memory.Caller) (Checkup, error) {
	k := Checkup{Problems: []Finding{}}
	c, err := e.kernel.BeginAsTenantAdmin(ctx, caller, "check the store")
	if err != nil {
		return k, err
	}
	defer c.End()
	if err := c.CheckNotEmptied(); err != nil {
		k.note("store", "", "%v", err)
	}
	if verifier, ok := c.Store.(store.Verifier); ok {
		damage, err := verifier.Verify(ctx)
		for _, d := range damage {
			k.note("store", "", "%s; restore a backup, or see docs/faults.md. A repair sets a damaged memory aside", d)
		}
		if err != nil || len(damage) > 0 {
			return k, err
		}
	}
	if c.Meaning != nil {
		if err := c.Meaning.Check(ctx, c.Tenant); err != nil && ctx.Err() == nil {
			k.note("model", "", "%v", err)
		}
	}
	var heads []store.Head
	err = c.View(func(snap store.Snapshot) (err error) {
		if heads, err = snap.Heads(nil, nil); err != nil {
			return err
		}
		return k.checkSnapshot(snap)
	})
	if err != nil || len(c.DamageMet()) > 0 { // an index is compared only with sound rows
		return k, err
	}
	if k.Memories > 0 {
		c.NoteHeld()
	}
	for _, h := range heads {
		if err := c.ReadIndex(h.Shard, k.checkIndex); err != nil {
			return k, err
		}
	}
	k.Jobs, err = jobStatuses(c)
	return k, err
}

func (k *Checkup) checkSnapshot(snap store.Snapshot) error {
	pending, err := state.PendingScrub.All(snap)
	if err != nil {
		return err
	}
	if len(pending) > 0 {
		k.note("erasure", "", "erased text may still be in the store's files; a repair scrubs them")
	}
	if err := k.checkRecords(snap); err != nil {
		return err
	}
	return k.checkDamage(snap)
}

func (k *Checkup) checkIndex(snap store.Snapshot, v index.View) error {
	difference, err := v.Compare(snap)
	if difference != "" {
		k.note("index", "", "the index of scope %s differs from the store in its %s; a repair rebuilds it", v.Shard.Scope, difference)
	}
	return err
}

func (k *Checkup) checkRecords(snap store.Snapshot) error {
	type topic struct {
		shard store.Shard
		key   string
	}
	targets, err := core.WithRemains(snap)
	if err != nil {
		return err
	}
	holders := map[topic]string{}
	return core.Scan(snap, core.EveryShard, func(r *store.Record) error {
		k.Memories++
		if r.Key != "" && r.Status.Current() {
			t := topic{r.Shard(), r.Key}
			if other := holders[t]; other != "" {
				k.note("keys", r.ID, "it and %s are both current under the key %s; retract one", other, r.Key)
			}
			holders[t] = r.ID
		}
		if n := len(r.Audit); n == 0 || r.Audit[n-1].Status != r.Status || r.Status.Current() != r.RetiredAt.IsZero() {
			k.note("audit", r.ID, "its status, %s, is not what its audit entries say", r.Status)
		}
		if r.Digest != core.Digest(&r.Memory) {
			k.note("store", r.ID, "its text is not what was written; restore a backup, or supersede it")
		}
		broken, err := brokenLinks(targets, r)
		for _, l := range broken {
			k.note("links", r.ID, "its link %s %s leads nowhere; import that memory, or let a repair drop the link", l.Type, l.To)
		}
		return err
	})
}

// checkDamage reports the damaged memories that the snapshot has met, and those set aside.
func (k *Checkup) checkDamage(snap store.Snapshot) error {
	damaged, err := core.SkippedRecords(snap)
	if err != nil {
		return err
	}
	for _, r := range damaged {
		k.note("store", r.ID, "it is damaged; restore a backup, or let a repair set it aside")
	}
	all, err := core.ReadSetAside(snap)
	for _, aside := range all {
		k.SetAside = append(k.SetAside, aside.Memory.ID)
	}
	return err
}

// brokenLinks returns those of r's links that lead to no memory.
func brokenLinks(snap store.Snapshot, r *store.Record) ([]memory.Link, error) {
	found, err := snap.ByID(core.LinkTargets(r)...)
	if err != nil {
		return nil, err
	}
	exists := core.SetOf(core.IDs(found))
	return slices.DeleteFunc(slices.Clone(r.Links), func(l memory.Link) bool { return exists[l.To] }), nil
}

// Repair mends what it can without touching any text: it sets damaged rows aside, finishes
// interrupted erasures, drops links that lead nowhere, and throws away the index caches,
// which are rebuilt as they are read. It then rewrites a SQLite store's file if that is sound, while writers wait.
func (e *Engine) Repair(ctx context.Context, caller memory.Caller) error {
	c, err := e.kernel.BeginAsTenantAdmin(ctx, caller, "repair the store")
	if err != nil {
		return err
	}
	defer c.End()
	if err := c.Indexes.Reset(); err != nil {
		return err
	}
	if err := c.Write((*core.Tx).SetDamageAside); err != nil {
		return err
	}
	if err := c.Write(dropBrokenLinks); err != nil {
		return err
	}
	if err := erasure.Scrub(c); err != nil {
		return err
	}
	return erasure.Rewrite(c)
}

func dropBrokenLinks(tx *core.Tx) error {
	targets, err := core.WithRemains(tx.Snap)
	if err != nil {
		return err
	}
	return core.Scan(tx.Snap, core.EveryShard, func(r *store.Record) error {
		broken, err := brokenLinks(targets, r)
		isBroken := core.SetOf(broken)
		r.Links = slices.DeleteFunc(r.Links, func(l memory.Link) bool { return isBroken[l] })
		for _, l := range broken {
			change := fmt.Sprintf("dropped the link %s %s", l.Type, l.To)
			tx.Audit(r, memory.AuditEntry{Action: memory.ActionSet, Reason: "repair", Change: change})
		}
		return err
	})
}
