package loam

import (
	"context"
	"slices"

	"github.com/loam-memory/loam/internal/index"
	"github.com/loam-memory/loam/internal/rank"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

func (i insider) Around(ctx context.Context, caller memory.Caller, m memory.Memory, n int) (turns []memory.Memory, _ error) {
	c, err := i.e.begin(ctx, caller, "read a conversation", memory.Reader)
	if err != nil {
		return nil, err
	}
	defer c.end()
	err = c.readIndex(store.Shard{Scope: m.Scope, Owner: m.Owner()}, func(snap store.Snapshot, v index.View) error {
		doc, ok := v.Find(m.Seq)
		if !ok {
			return nil
		}
		hits := []rank.Hit{{Doc: doc}}
		for range n {
			if before := int(v.Details[hits[0].Doc].Previous); before >= 0 {
				hits = slices.Insert(hits, 0, rank.Hit{Doc: before})
			}
			if after := int(v.Details[hits[len(hits)-1].Doc].Next); after >= 0 && after < v.Len {
				hits = append(hits, rank.Hit{Doc: after})
			}
		}
		records, err := fetch(snap, []index.View{v}, hits)
		if err != nil {
			return err
		}
		turns, err = c.present(snap, slices.DeleteFunc(records, func(r *store.Record) bool { return !c.sees(r) })...)
		return err
	})
	return turns, err
}
