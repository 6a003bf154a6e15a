package core

import (
	"cmp"
	"context"
	"slices"

	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/internal/search/rank"
	"github.com/loam-memory/loam/internal/search/vector"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// Turns are a stretch of a conversation, in the order in which they were said.
type Turns struct {
	Shown []memory.Memory
	// Earlier and Later count the turns on each side of the stretch.
	Earlier, Later int
}

// Last returns the last turn that is shown. There must be one.
func (t Turns) Last() memory.Memory { return t.Shown[len(t.Shown)-1] }

// TurnsAround returns an episode with up to n turns on each side of it. Its conversation is every
// episode of its scope and session that the caller may read, whoever wrote it.
func (k *Kernel) TurnsAround(ctx context.Context, caller memory.Caller, m memory.Memory, n int) (turns Turns, err error) {
	c, err := k.Begin(ctx, caller, "read a conversation", memory.Reader)
	if err != nil {
		return turns, err
	}
	defer c.End()
	if m.Session == "" {
		return turns, nil
	}
	err = c.Search(m.Scope, false, vector.Source{}, func(snap store.Snapshot, views []index.View) error {
		views = slices.DeleteFunc(slices.Clone(views), func(v index.View) bool { return v.Shard.Scope != m.Scope })
		all := turnsOf(views, index.Filter{
			Now: c.Now(), Session: m.Session, Kinds: []memory.Kind{memory.Episode},
			Statuses: []memory.Status{memory.Active, m.Status},
		})
		at := slices.IndexFunc(all, func(h rank.Hit) bool {
			return views[h.View].Shard.Owner == m.Owner() && int64(views[h.View].Details[h.Doc].Seq) == m.Seq
		})
		if at < 0 {
			return nil
		}
		from, to := max(0, at-n), min(len(all), at+n+1)
		records, err := Fetch(snap, views, all[from:to])
		if err != nil {
			return err
		}
		turns = Turns{Earlier: from, Later: len(all) - to}
		turns.Shown, err = c.Present(snap, slices.DeleteFunc(records, func(r *store.Record) bool { return !c.Sees(r) })...)
		return err
	})
	return turns, err
}

// turnsOf returns the docs that pass a filter, by their time, and then in the order in which they were stored.
func turnsOf(views []index.View, f index.Filter) (hits []rank.Hit) {
	for i, v := range views {
		passes := v.Matcher(f)
		for doc := range v.Len {
			if passes.Match(doc) {
				hits = append(hits, rank.Hit{View: i, Doc: doc})
			}
		}
	}
	slices.SortStableFunc(hits, func(a, b rank.Hit) int {
		return cmp.Compare(views[a.View].Details[a.Doc].At, views[b.View].Details[b.Doc].At)
	})
	return hits
}
