package loam

import (
	"context"
	"fmt"
	"slices"

	"github.com/loam-memory/loam/internal/index"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A Checkup is the health of a tenant's memory.
type Checkup struct {
	// Memories counts those that were checked.
	Memories int       `json:"memories"`
	Problems []Finding `json:"problems"`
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
	c, err := e.beginUpkeep(ctx, caller, "check the store")
	if err != nil {
		return k, err
	}
	defer c.end()
	if v, ok := e.store.(store.Verifier); ok {
		damage, err := v.Verify(ctx)
		for _, d := range damage {
			k.note("store", "", "%s; restore a backup, or see docs/faults.md", d)
		}
		if err != nil || len(damage) > 0 {
			return k, err
		}
	}
	if e.meaning != nil {
		if err := e.meaning.Check(ctx, c.Tenant); err != nil && ctx.Err() == nil {
			k.note("model", "", "%v", err)
		}
	}
	var heads []store.Head
	if err := c.view(func(snap store.Snapshot) error {
		owed, err := snap.States(scrubKind, "")
		if err != nil {
			return err
		}
		if len(owed) > 0 {
			k.note("erasure", "", "erased text may still be in the store's files; a repair scrubs them")
		}
		if heads, err = snap.Heads(nil, nil); err != nil {
			return err
		}
		return k.checkRecords(snap)
	}); err != nil {
		return k, err
	}
	for _, h := range heads {
		if err := c.readIndex(h.Shard, func(snap store.Snapshot, v index.View) error {
			difference, err := v.Compare(snap)
			if difference != "" {
				k.note("index", "", "the index of scope %s differs from the store in its %s; a repair rebuilds it", v.Shard.Scope, difference)
			}
			return err
		}); err != nil {
			return k, err
		}
	}
	return k, nil
}

func (k *Checkup) checkRecords(snap store.Snapshot) error {
	type topic struct {
		shard store.Shard
		key   string
	}
	holders := map[topic]string{}
	return scan(snap, everyShard, func(r *store.Record) error {
		k.Memories++
		if t := (topic{r.Shard(), r.Key}); r.Key != "" && r.Status.Current() {
			if other := holders[t]; other != "" {
				k.note("keys", r.ID, "it and %s are both current under the key %s; retract one", other, r.Key)
			}
			holders[t] = r.ID
		}
		if n := len(r.Audit); n == 0 || r.Audit[n-1].Status != r.Status || r.Status.Current() != r.RetiredAt.IsZero() {
			k.note("audit", r.ID, "its status, %s, is not what its audit entries say", r.Status)
		}
		if r.Digest != digest(&r.Memory) {
			k.note("store", r.ID, "its text is not what was written; restore a backup, or supersede it")
		}
		broken, err := brokenLinks(snap, r)
		for _, l := range broken {
			k.note("links", r.ID, "its link %s %s leads nowhere; import that memory, or let a repair drop the link", l.Type, l.To)
		}
		return err
	})
}

func brokenLinks(snap store.Snapshot, r *store.Record) ([]memory.Link, error) {
	ids := make([]string, len(r.Links))
	for i, l := range r.Links {
		ids[i] = l.To
	}
	found, err := snap.ByID(ids...)
	if err != nil {
		return nil, err
	}
	ids = idsOf(found)
	return slices.DeleteFunc(slices.Clone(r.Links), func(l memory.Link) bool { return slices.Contains(ids, l.To) }), nil
}
