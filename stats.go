package loam

import (
	"context"

	"github.com/loam-memory/loam/internal/index"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
	"github.com/loam-memory/loam/store"
)

// Stats counts the unexpired memories that a caller may read, in every scope and
// of every status.
type Stats struct {
	Memories int `json:"memories"`
	// Private counts those of them that are the caller's own.
	Private int `json:"private"`
	// Hits counts their reported uses.
	Hits int `json:"hits"`
	// Model is the embedder's, if there is one. Backlog counts the memories that it has
	// yet to embed.
	Model    string                `json:"model,omitempty"`
	Backlog  int                   `json:"backlog"`
	ByKind   map[memory.Kind]int   `json:"by_kind"`
	ByStatus map[memory.Status]int `json:"by_status"`
	ByScope  map[string]int        `json:"by_scope"`
	// Weeks is those of the last 52 in which something happened, oldest first.
	Weeks           []Week          `json:"weeks,omitempty"`
	TimeToPromotion TimeToPromotion `json:"time_to_promotion,omitzero"`
}

// Stats counts what the caller may read.
func (e *Engine) Stats(ctx context.Context, caller memory.Caller) (Stats, error) {
	c, err := e.begin(ctx, caller, "count", memory.Reader)
	if err != nil {
		return Stats{}, err
	}
	defer c.end()
	s := Stats{ByKind: map[memory.Kind]int{}, ByStatus: map[memory.Status]int{}, ByScope: map[string]int{}}
	if e.opts.Embedder != nil {
		s.Model = e.opts.Embedder.Model().ID
	}
	model, err := c.model()
	if err != nil {
		return s, err
	}
	kinds, statuses := memory.Kinds(), memory.Statuses()
	err = c.search(Filter{Scope: policy.RootScope, Subtree: true, All: true}, model, func(snap store.Snapshot, views []index.View, f index.Filter) error {
		t := newTrend(f.Now)
		for _, v := range views {
			hits, err := snap.Hits(v.Shard)
			if err != nil {
				return err
			}
			passes := v.Matcher(f)
			for doc, d := range v.Docs {
				if !passes.Match(doc) {
					continue
				}
				s.Memories++
				t.of(v.RecordedAt(doc)).Written++
				for archived := range v.Became(doc, index.Archived) {
					t.of(archived).Archived++
				}
				s.Hits += hits[int64(v.Details[doc].Seq)]
				s.ByKind[kinds[d.Kind]]++
				s.ByStatus[statuses[d.Status]]++
				s.ByScope[v.Shard.Scope]++
				if v.Shard.Owner != (memory.Owner{}) {
					s.Private++
				}
				if s.Model != "" && (model == "" || v.Marks[doc].Traits&index.Embedded == 0) {
					s.Backlog++
				}
			}
		}
		s.TimeToPromotion, err = c.promotions(snap, t)
		s.Weeks = t.sorted()
		return err
	})
	return s, err
}
