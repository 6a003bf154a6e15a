package anchor

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/briefing"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/memory"
)

// Staleness is the checkout's and not the store's, so its items are added to a review here, and settled here.

// ReviewStale is the kind of a stale fact's item.
const ReviewStale loam.ReviewKind = "stale"

// itemSuffix follows a stale fact's id in that of its item.
const itemSuffix = "-stale"

// Stale returns the stale facts that are read at a scope or below it, newest first, except those that describe
// an unmerged branch. If the context ends, the rest are left out.
func (e Engine) Stale(ctx context.Context, caller memory.Caller, scope string) ([]memory.Memory, error) {
	stale := []memory.Memory{}
	facts := loam.Listing{Filter: loam.Filter{Scope: scope, Subtree: true, Kinds: []memory.Kind{memory.Fact}}, Limit: memory.MaxResults}
	for {
		page, err := e.List(ctx, caller, facts)
		if err != nil {
			return stale, err
		}
		e.Checkout.Check(ctx, pointersTo(page.Memories)...)
		stale = append(stale, e.toSettle(ctx, page.Memories)...)
		if page.Next == "" {
			return stale, ctx.Err()
		}
		facts.Cursor = page.Next
	}
}

// toSettle returns those of some checked memories that need settling.
func (e Engine) toSettle(ctx context.Context, memories []memory.Memory) []memory.Memory {
	return slices.DeleteFunc(slices.Clone(memories), func(m memory.Memory) bool { return !e.Checkout.needsSettling(ctx, m) })
}

// mostOmittedChecked is how many facts a briefing may have left out, and still have them checked for its count.
const mostOmittedChecked = 500

// countStale adds the stale facts' items to a checked briefing's count of what waits for review.
// In a large scope, or if the context ends, it counts only the facts that the briefing holds.
func (e Engine) countStale(ctx context.Context, caller memory.Caller, scope string, b *loam.Briefing) {
	stale := e.toSettle(ctx, b.Memories)
	if b.Omitted <= mostOmittedChecked && !b.MoreReview {
		if all, err := e.Stale(ctx, caller, scope); err == nil {
			stale = all
		}
	}
	waiting := b.Review + len(stale)
	b.Review = min(waiting, briefing.MostItemsCounted)
	b.MoreReview = b.MoreReview || waiting > b.Review
}

// Review adds an item for each stale fact.
func (e Engine) Review(ctx context.Context, caller memory.Caller, q loam.ReviewQuery) (loam.Review, error) {
	review, err := e.Engine.Review(ctx, caller, q)
	if err != nil || review.More {
		return review, err
	}
	stale, err := e.Stale(ctx, caller, q.Scope)
	for _, m := range stale {
		if len(review.Items) == cmp.Or(q.Limit, 50) {
			review.More = true
			break
		}
		reason := "accepting retracts it, and dismissing confirms it"
		if text := correctedText(m); text != "" {
			reason = "accepting supersedes it with: " + text
		} else if onlyMoved(m.Stale) {
			reason = "accepting anchors it where its code now is"
		}
		review.Items = append(review.Items, itemOf(m, reason))
	}
	return review, err
}

func itemOf(m memory.Memory, reason string) loam.ReviewItem {
	return loam.ReviewItem{ID: m.ID + itemSuffix, Kind: ReviewStale, Memories: []memory.Memory{m}, Reason: reason}
}

// Accept supersedes each stale fact with its paths corrected, or else retracts it.
func (e Engine) Accept(ctx context.Context, caller memory.Caller, items []string, reason string) (loam.Review, error) {
	return e.settle(ctx, caller, items, reason, e.Engine.Accept, e.correct)
}

// Dismiss confirms each stale fact.
func (e Engine) Dismiss(ctx context.Context, caller memory.Caller, items []string, reason string) (loam.Review, error) {
	return e.settle(ctx, caller, items, reason, e.Engine.Dismiss, e.Confirm)
}

// settle has the engine settle its own items, and then settles the stale ones, each by itself.
func (e Engine) settle(
	ctx context.Context, caller memory.Caller, items []string, reason string,
	others func(context.Context, memory.Caller, []string, string) (loam.Review, error),
	stale func(ctx context.Context, caller memory.Caller, id, reason string) (memory.Memory, error),
) (settled loam.Review, err error) {
	rest := slices.DeleteFunc(slices.Clone(items), func(item string) bool { return strings.HasSuffix(item, itemSuffix) })
	if len(rest) > 0 || len(items) == 0 {
		if settled, err = others(ctx, caller, rest, reason); err != nil {
			return settled, err
		}
	}
	for _, item := range items {
		id, isStale := strings.CutSuffix(item, itemSuffix)
		if !isStale {
			continue
		}
		m, err := stale(ctx, caller, id, reason)
		if err != nil {
			return settled, err
		}
		settled.Items = append(settled.Items, loam.ReviewItem{ID: item, Kind: ReviewStale, Memories: []memory.Memory{m}, Reason: reason})
	}
	return settled, nil
}

func (e Engine) correct(ctx context.Context, caller memory.Caller, id, reason string) (memory.Memory, error) {
	m, err := e.Engine.Get(ctx, caller, id)
	if err != nil {
		return m, err
	}
	e.Checkout.Check(ctx, &m)
	if m.Stale == nil {
		return m, core.Conflict("%s is not stale in this checkout", m.ID)
	}
	if branch := e.Checkout.unmergedBranch(ctx, m); branch != "" {
		return m, core.Conflict("%s describes the branch %s, which is not merged here; if that work is abandoned, retract the fact", m.ID, branch)
	}
	reason = cmp.Or(reason, Describe(m.Stale, func(name string) string { return name }))
	if text := correctedText(m); text != "" {
		// It is the same fact with its paths mended, and whoever accepts the item has no way to pass these again.
		next, err := e.Supersede(ctx, caller, id, loam.Revision{Text: text, Metadata: m.Metadata, ExpiresAt: m.ExpiresAt, Reason: reason})
		return next.Memory, err
	}
	if onlyMoved(m.Stale) {
		return e.Confirm(ctx, caller, id, reason)
	}
	retracted, err := e.Retract(ctx, caller, []string{id}, reason)
	if err != nil {
		return m, err
	}
	return retracted[0], nil
}

func onlyMoved(stale []memory.Stale) bool {
	return !slices.ContainsFunc(stale, func(s memory.Stale) bool { return s.Why != memory.StaleMoved })
}

// Confirm says that a fact holds for the code as it now is, and anchors it afresh.
func (e Engine) Confirm(ctx context.Context, caller memory.Caller, id, reason string) (memory.Memory, error) {
	m, err := e.Engine.Get(ctx, caller, id)
	if err != nil {
		return m, err
	}
	if !e.Checkout.isHomeOf(ctx, m.Anchors) {
		return m, core.Conflict("%s is anchored in another repository; confirm it there", m.ID)
	}
	anchors := e.Checkout.Anchor(ctx, m.Text, e.Checkout.Recite(ctx, m.Anchors)...)
	if anchors == nil {
		anchors = &memory.Anchors{Repository: e.Checkout.id(ctx)}
	}
	confirmed, err := e.Set(ctx, caller, loam.Changes{Anchors: anchors, Reason: cmp.Or(reason, "it still holds")}, id)
	if err != nil {
		return m, err
	}
	return confirmed[0], nil
}
