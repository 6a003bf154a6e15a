package anchor

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/serve/api"
	"github.com/loam-memory/loam/memory"
)

const (
	// checkTime is how long a read waits for its check, and anchorTime how long a write waits for its anchors.
	checkTime  = time.Second
	anchorTime = 5 * time.Second
	// staleFactor is what a stale fact keeps of its score.
	staleFactor = 0.5
)

// An Engine is a store or a server, as it is used from a checkout: what it writes is anchored, and what it reads is checked.
// A draft or a revision may come with anchors that hold its cites.
type Engine struct {
	api.Engine
	Checkout *Checkout
}

// In returns an engine as it is used from a checkout, or as it is if that is nil.
func In(c *Checkout, engine api.Engine) api.Engine {
	if c == nil {
		return engine
	}
	return Engine{Engine: engine, Checkout: c}
}

// Cites returns what a draft or a revision needs in order to cite some places. The checkout may be nil.
// A ref that names lines of a file counts as a cite too.
func Cites(ctx context.Context, c *Checkout, kind memory.Kind, ref string, cites []string) (*memory.Anchors, error) {
	if kind != "" && kind != memory.Fact {
		ref = ""
	}
	if c == nil {
		if len(cites) > 0 {
			return nil, core.Invalid("a cite needs a git checkout, and there is none here; name the file in the text instead")
		}
		return nil, nil
	}
	items, err := c.Cite(ctx, cites...)
	if fromRef, noFile := c.Cite(ctx, ref); ref != "" && noFile == nil {
		if _, first, _ := splitCite(ref); first == 0 {
			fromRef[0].Hash = "" // it says where the fact came from, and not that all of the file matters
		}
		items = append(items, fromRef...)
	}
	if err != nil || len(items) == 0 {
		return nil, err
	}
	return &memory.Anchors{Items: items}, nil
}

func (e Engine) anchor(ctx context.Context, text string, cites []memory.Anchor) *memory.Anchors {
	ctx, cancel := context.WithTimeout(ctx, anchorTime)
	defer cancel()
	return e.Checkout.Anchor(ctx, text, cites...)
}

func (c *Checkout) checkBriefly(ctx context.Context, memories ...*memory.Memory) {
	ctx, cancel := context.WithTimeout(ctx, checkTime)
	defer cancel()
	c.Check(ctx, memories...)
}

func pointersTo(memories []memory.Memory) []*memory.Memory {
	pointers := make([]*memory.Memory, len(memories))
	for i := range memories {
		pointers[i] = &memories[i]
	}
	return pointers
}

// Remember anchors a fact. If it is known already, the cites go to the fact that is stored.
func (e Engine) Remember(ctx context.Context, caller memory.Caller, d loam.Draft) (loam.Remembered, error) {
	cites := itemsOf(d.Anchors)
	if d.Kind == "" || d.Kind == memory.Fact {
		d.Anchors = e.anchor(ctx, d.Text, cites)
	}
	stored, err := e.Engine.Remember(ctx, caller, d)
	if err != nil || stored.Outcome != loam.Duplicate || len(cites) == 0 {
		return stored, err
	}
	caller.RequestID = "" // that was the first write's
	changed, err := e.Set(ctx, caller, loam.Changes{Anchors: d.Anchors, Reason: "cited again"}, stored.Memory.ID)
	if err == nil {
		stored.Memory = changed[0]
	}
	return stored, err
}

// revise anchors a revision afresh. Unless it has cites of its own, it takes its sources'.
func (e Engine) revise(ctx context.Context, caller memory.Caller, rev loam.Revision, sources ...string) loam.Revision {
	cites := itemsOf(rev.Anchors)
	for _, id := range sources[:min(len(sources), memory.MaxAnchors)] {
		source, err := e.Engine.Get(ctx, caller, id)
		if err != nil || source.Kind != memory.Fact || !e.Checkout.isHomeOf(ctx, source.Anchors) {
			return rev // the engine says what is wrong, or passes on the anchors of another repository
		}
		if rev.Anchors == nil {
			cites = append(cites, e.Checkout.Recite(ctx, source.Anchors)...)
		}
	}
	rev.Anchors = e.anchor(ctx, rev.Text, cites)
	return rev
}

// Supersede anchors the new fact.
func (e Engine) Supersede(ctx context.Context, caller memory.Caller, id string, next loam.Revision) (loam.Remembered, error) {
	return e.Engine.Supersede(ctx, caller, id, e.revise(ctx, caller, next, id))
}

// Fork anchors the variant.
func (e Engine) Fork(ctx context.Context, caller memory.Caller, id string, variant loam.Revision) (loam.Remembered, error) {
	return e.Engine.Fork(ctx, caller, id, e.revise(ctx, caller, variant, id))
}

// Merge anchors the merged fact.
func (e Engine) Merge(ctx context.Context, caller memory.Caller, ids []string, merged loam.Revision) (loam.Remembered, error) {
	return e.Engine.Merge(ctx, caller, ids, e.revise(ctx, caller, merged, ids...))
}

// Get checks the memory.
func (e Engine) Get(ctx context.Context, caller memory.Caller, id string) (memory.Memory, error) {
	m, err := e.Engine.Get(ctx, caller, id)
	e.Checkout.checkBriefly(ctx, &m)
	return m, err
}

// Brief checks the facts, puts the stale ones last in their part of the briefing, and counts them as waiting for review.
func (e Engine) Brief(ctx context.Context, caller memory.Caller, q loam.BriefQuery) (loam.Briefing, error) {
	b, err := e.Engine.Brief(ctx, caller, q)
	if err != nil {
		return b, err
	}
	ctx, cancel := context.WithTimeout(ctx, checkTime)
	defer cancel()
	e.Checkout.Check(ctx, pointersTo(b.Memories)...)
	e.countStale(ctx, caller, q.Scope, &b)
	for _, part := range [][]memory.Memory{b.Memories[:b.Standing], b.Memories[b.Standing:]} {
		groups := core.Groups(slices.Clone(part), func(m memory.Memory) memory.Memory { return m })
		slices.SortStableFunc(groups, func(x, y []memory.Memory) int { return min(1, len(x[0].Stale)) - min(1, len(y[0].Stale)) })
		copy(part, slices.Concat(groups...))
	}
	return b, nil
}

// List takes a file's path as [Engine.Recall] does. It follows no move, and leaves checking to [CheckPage].
func (e Engine) List(ctx context.Context, caller memory.Caller, l loam.Listing) (loam.Page, error) {
	if err := e.placeFile(&l.Filter); err != nil {
		return loam.Page{}, err
	}
	return e.Engine.List(ctx, caller, l)
}

// CheckPage checks what a filter has listed, for a page that is to be shown. The checkout may be nil.
func CheckPage(ctx context.Context, c *Checkout, f loam.Filter, page loam.Page) {
	if c != nil && !isOfAnotherTime(f) {
		c.checkBriefly(ctx, pointersTo(page.Memories)...)
	}
}

// isOfAnotherTime reports whether f asks about a time of which the code of today says nothing.
func isOfAnotherTime(f loam.Filter) bool { return !f.AsOf.IsZero() || !f.KnownAt.IsZero() }

// Recall checks the results, and ranks the stale ones lower.
func (e Engine) Recall(ctx context.Context, caller memory.Caller, q loam.Query) (loam.Recalled, error) {
	if err := e.placeFile(&q.Filter); err != nil {
		return loam.Recalled{}, err
	}
	answer, err := e.Engine.Recall(ctx, caller, q)
	if err == nil && q.File != "" {
		answer.Results, err = e.withUnanchored(ctx, caller, q, answer.Results)
	}
	if err == nil && q.File != "" {
		answer.Results, err = e.withMoved(ctx, caller, q, answer.Results)
	}
	if isOfAnotherTime(q.Filter) {
		return answer, err
	}
	var whole []*memory.Memory
	for i := range answer.Results {
		if r := &answer.Results[i]; !r.Cut || r.Anchors != nil {
			whole = append(whole, &r.Memory)
		}
	}
	e.Checkout.checkBriefly(ctx, whole...)
	if slices.ContainsFunc(whole, func(m *memory.Memory) bool { return m.Stale != nil }) {
		answer.Results = lowerStale(answer.Results)
	}
	return answer, err
}

// lowerStale ranks a group of results lower if its first fact is stale.
func lowerStale(results []loam.Result) []loam.Result {
	groups := core.Groups(results, func(r loam.Result) memory.Memory { return r.Memory })
	for _, group := range groups {
		if group[0].Stale == nil {
			continue
		}
		for i := range group {
			if group[i].Signals != nil {
				group[i].Signals["stale"] = group[i].Score * (staleFactor - 1)
			}
			group[i].Score *= staleFactor
		}
	}
	slices.SortStableFunc(groups, func(a, b []loam.Result) int { return cmp.Compare(b[0].Score, a[0].Score) })
	return slices.Concat(groups...)
}
