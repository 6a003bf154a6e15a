package loam

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam/internal/index"
	"github.com/loam-memory/loam/internal/rank"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A Filter says which memories a recall or list is about. It acts before any
// limit. Fields left unset allow anything, but only current memories pass unless
// it says otherwise, and expired ones never do.
type Filter struct {
	// Scope is read together with its ancestors. It is required unless the caller
	// is confined to one.
	Scope string
	// Subtree adds the scope's descendants.
	Subtree bool

	// Kinds allows any of these, and Tags requires all of these, in any letter case.
	Kinds []memory.Kind
	Tags  []string
	// Agent and User select by author.
	Agent, User string
	// After and Before bound a memory's At. After is inclusive, and Before is not.
	After, Before time.Time

	// All allows every status, and Statuses any of these.
	All      bool
	Statuses []memory.Status
	// AsOf asks what was true then, by what is known today: At is no later, and Until
	// is. Archived memories count, and retracted ones never do.
	AsOf time.Time
	// KnownAt asks what was current in the store then. With AsOf, it asks what the
	// store then held to have been true. Either way, memories come as they are today.
	KnownAt time.Time
}

// search calls use with a snapshot, the indexes that f covers, and f as they take it.
// If a model is named, the indexes hold its vectors.
func (c *call) search(f Filter, model string, use func(store.Snapshot, []index.View, index.Filter) error) error {
	scope, err := c.readScope(f.Scope)
	if err != nil {
		return err
	}
	filter, err := f.compile(c.now())
	if err != nil {
		return err
	}
	return c.indexes.Read(c.ctx, c.Tenant, model,
		func(snap store.Snapshot) ([]store.Head, error) { return c.visible(snap, scope, f.Subtree) },
		func(snap store.Snapshot, views []index.View) error { return use(snap, views, filter) })
}

// readIndex calls use with one shard's index, if the shard exists.
func (c *call) readIndex(s store.Shard, use func(store.Snapshot, index.View) error) error {
	model, err := c.model()
	if err != nil {
		return err
	}
	return c.indexes.Read(c.ctx, c.Tenant, model,
		func(snap store.Snapshot) ([]store.Head, error) {
			return snap.Heads([]memory.Owner{s.Owner}, []string{s.Scope})
		},
		func(snap store.Snapshot, views []index.View) error {
			if len(views) == 0 {
				return nil
			}
			return use(snap, views[0])
		})
}

// index indexes the shards that have grown by much, so that the operation which grew
// them bears that cost, and not the next recall.
func (c *call) index(grown map[store.Shard]int) {
	const much = 1000
	for shard, added := range grown {
		if added < much || c.opts.CacheDir == "" {
			continue
		}
		if err := c.readIndex(shard, func(store.Snapshot, index.View) error { return nil }); err != nil {
			c.opts.Logger.Warn("cannot index what was added, so the next recall will", "error", err)
		}
	}
}

// isPresent reports whether f is about what is current now.
func (f Filter) isPresent() bool {
	return !f.All && len(f.Statuses) == 0 && f.AsOf.IsZero() && f.KnownAt.IsZero()
}

func (f Filter) compile(now time.Time) (index.Filter, error) {
	tags, err := cleanTags(f.Tags)
	for _, kind := range f.Kinds {
		err = cmp.Or(err, checkOneOf("kind", kind, memory.Kinds()))
	}
	for _, status := range f.Statuses {
		err = cmp.Or(err, checkOneOf("status", status, memory.Statuses()))
	}
	compiled := index.Filter{
		Now: now, Kinds: f.Kinds, Tags: tags, Agent: strings.TrimSpace(f.Agent), User: strings.TrimSpace(f.User),
		After: f.After, Before: f.Before, AsOf: f.AsOf, KnownAt: f.KnownAt,
	}
	switch {
	case len(f.Statuses) > 0:
		compiled.Statuses = f.Statuses
	case !f.AsOf.IsZero():
		compiled.Statuses = []memory.Status{memory.Active, memory.Contested, memory.Superseded, memory.Archived}
	case !f.All:
		compiled.Statuses = []memory.Status{memory.Active, memory.Contested}
	}
	return compiled, err
}

// fetch reads the records of hits, in their order.
func fetch(snap store.Snapshot, views []index.View, hits []rank.Hit) ([]*store.Record, error) {
	seqOf := func(h rank.Hit) int64 { return int64(views[h.View].Details[h.Doc].Seq) }
	seqs := map[int][]int64{}
	for _, h := range hits {
		seqs[h.View] = append(seqs[h.View], seqOf(h))
	}
	found := map[int][]*store.Record{}
	for view, seqs := range seqs {
		var err error
		if found[view], err = snap.BySeq(views[view].Shard, seqs...); err != nil {
			return nil, err
		}
	}
	records := make([]*store.Record, len(hits))
	for i, h := range hits {
		at := slices.IndexFunc(found[h.View], func(r *store.Record) bool { return r.Seq == seqOf(h) })
		if at < 0 {
			return nil, fmt.Errorf("the index of scope %s names a memory that the store lacks", views[h.View].Shard.Scope)
		}
		records[i] = found[h.View][at]
	}
	return records, nil
}

// present returns r as callers see it.
func present(r *store.Record, now time.Time) memory.Memory {
	m := r.Memory
	m.Salience, m.Contests = m.SalienceAt(now), contests(r)
	return m
}

func presentAll(records []*store.Record, now time.Time) []memory.Memory {
	memories := make([]memory.Memory, len(records))
	for i, r := range records {
		memories[i] = present(r, now)
	}
	return memories
}
