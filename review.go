package loam

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/meter"
	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A ReviewQuery asks what waits for a decision in a scope and its ancestors.
type ReviewQuery struct {
	// Scope is required unless the caller is confined to one. Subtree adds its descendants.
	Scope   string
	Subtree bool
	// Limit is the most items to return; the default is 50. Very large facts make for fewer.
	Limit int
}

// A Review is some items that wait for a decision, or that have just had one.
type Review struct {
	Items []ReviewItem `json:"items"`
	// More says that other items wait too.
	More bool `json:"more,omitempty"`
}

// A ReviewItem is one thing to decide.
type ReviewItem struct {
	// ID is the ids of its memories, joined by a hyphen.
	ID   string     `json:"id"`
	Kind ReviewKind `json:"kind"`
	// Memories is the fact that accepting the item would end, and then any that would replace it.
	Memories []memory.Memory `json:"memories"`
	Reason   string          `json:"reason"`
	// Model names the language model whose verdict this is. Without one, a rule guessed.
	Model string `json:"model,omitempty"`
}

// A waitingItem is an item whose facts have not been prepared for the caller, which only counting it does not need.
type waitingItem struct {
	kind          ReviewKind
	facts         []*store.Record
	reason, model string
	since         time.Time
}

func (w waitingItem) id() string { return strings.Join(core.IDs(w.facts), "-") }

// ReviewKind says what an item is about.
type ReviewKind string

// The kinds of item.
const (
	ReviewUpdate    ReviewKind = "update"    // the second fact probably replaces the first
	ReviewDuplicate ReviewKind = "duplicate" // they probably say the same
	ReviewConflict  ReviewKind = "conflict"  // they probably disagree, and their dates do not tell which is newer
	ReviewContested ReviewKind = "contested" // someone has disputed the fact
	ReviewShare     ReviewKind = "share"     // it is an instruction that was learned, which its owner may want to share
	ReviewRemoved   ReviewKind = "removed"   // the page that it was imported from no longer says it
)

// Review lists what waits for a decision, latest first: likely updates, likely duplicates, contested facts,
// removed lines and learned instructions. It holds only facts that the caller may read, its private ones included.
func (e *Engine) Review(ctx context.Context, caller memory.Caller, q ReviewQuery) (Review, error) {
	c, err := e.kernel.Begin(ctx, caller, "review", memory.Reader)
	if err != nil {
		return Review{}, err
	}
	defer c.End()
	limit, err := core.CleanLimit(q.Limit, 50)
	if err != nil {
		return Review{}, err
	}
	review, err := meter.ReadWhatFits(limit, func(most int) (Review, error) { return readReview(c, q, most) })
	if err != nil {
		return Review{}, err
	}
	return review, nil
}

func readReview(c *core.Call, q ReviewQuery, limit int) (review Review, err error) {
	err = withWaitingItems(c, q, limit+1, func(snap store.Snapshot, waiting []waitingItem) (err error) {
		review = Review{Items: make([]ReviewItem, min(len(waiting), limit)), More: len(waiting) > limit}
		for i := range review.Items {
			if review.Items[i], err = presentItem(c, snap, waiting[i]); err != nil {
				return err
			}
		}
		return nil
	})
	return review, err
}

// withWaitingItems calls use with the items that wait, latest first. It stops looking for each kind once it has enough.
func withWaitingItems(c *core.Call, q ReviewQuery, enough int, use func(store.Snapshot, []waitingItem) error) error {
	contested := Filter{Scope: q.Scope, Subtree: q.Subtree, Kinds: []memory.Kind{memory.Fact}, Statuses: []memory.Status{memory.Contested}}
	return search(c, contested, noVectors, func(snap store.Snapshot, views []index.View, f index.Filter) error {
		marked, err := markedItems(c, snap, views, enough)
		if err != nil {
			return err
		}
		disputed, err := contestedItems(snap, views, f, enough)
		if err != nil {
			return err
		}
		offers, err := shareItems(c, snap, views, enough)
		if err != nil {
			return err
		}
		removed, err := removedItems(c, snap, views, enough)
		if err != nil {
			return err
		}
		items := slices.Concat(marked, disputed, offers, removed)
		slices.SortFunc(items, func(a, b waitingItem) int { return cmp.Or(b.since.Compare(a.since), cmp.Compare(a.id(), b.id())) })
		return use(snap, items)
	})
}

// markedItems returns items for the latest marks between facts of the views. It stops once it has enough.
func markedItems(c *core.Call, snap store.Snapshot, views []index.View, enough int) ([]waitingItem, error) {
	ids, err := core.MarkedFacts(snap, shardsOf(views))
	if err != nil {
		return nil, err
	}
	readable := inViews(c, views)
	var items []waitingItem
	isListed := map[[2]string]bool{}
	for batch := range slices.Chunk(ids, enough) {
		records, err := snap.ByID(batch...)
		if err != nil {
			return nil, err
		}
		records = slices.DeleteFunc(records, func(r *store.Record) bool { return !readable(r) })
		pairs, err := core.Pairs(snap, records, c.Now(), readable)
		if err != nil {
			return nil, err
		}
		clashes, err := clashesOf(c, snap, records, readable)
		if err != nil {
			return nil, err
		}
		pairs = slices.Concat(clashes, slices.DeleteFunc(pairs, func(p core.Pair) bool { return p.Apart }))
		for _, p := range pairs {
			ending, staying, listed := proposal(p)
			ids := [2]string{min(p.Fact.ID, p.OtherFact.ID), max(p.Fact.ID, p.OtherFact.ID)}
			if !listed || isListed[ids] {
				continue
			}
			isListed[ids] = true
			items = append(items, waitingItem{
				kind: reviewKind(p.Kind), facts: []*store.Record{ending, staying}, reason: p.Reason, model: p.Model, since: p.Time,
			})
		}
		if len(items) >= enough {
			break
		}
	}
	return items, nil
}

// clashesOf returns the conflicts that merges have left in the entries of some records.
func clashesOf(c *core.Call, snap store.Snapshot, records []*store.Record, readable func(*store.Record) bool) ([]core.Pair, error) {
	var all []core.Pair
	for _, r := range records {
		pairs, err := core.Clashes(snap, r, c.Now(), readable)
		if err != nil {
			return nil, err
		}
		all = append(all, pairs...)
	}
	return all, nil
}

func reviewKind(mark core.MarkKind) ReviewKind {
	if mark == core.MarkClash {
		return ReviewConflict
	}
	return ReviewKind(mark)
}

// proposal says which fact of a pair should end, and which should stay. Not every pair is listed.
func proposal(p core.Pair) (ending, staying *store.Record, listed bool) {
	switch p.Kind {
	case core.MarkUpdate, core.MarkClash:
		return p.Fact, p.OtherFact, true
	case core.MarkDuplicate:
		if core.HasFewerReaders(p.OtherFact, p.Fact) {
			return p.OtherFact, p.Fact, true
		}
		return p.Fact, p.OtherFact, true
	case core.MarkConflict: // both facts have the mark, and one of them lists it
		return p.Fact, p.OtherFact, p.Apart || core.YieldsTo(p.Fact, p.OtherFact)
	}
	return nil, nil, false
}

func contestedItems(snap store.Snapshot, views []index.View, f index.Filter, most int) ([]waitingItem, error) {
	records, err := core.FetchLatest(snap, views, f, most)
	if err != nil {
		return nil, err
	}
	items := make([]waitingItem, len(records))
	for i, r := range records {
		items[i] = waitingItem{kind: ReviewContested, facts: []*store.Record{r}, reason: "contested", since: core.LastChanged(r)}
	}
	return items, nil
}

func presentItem(c *core.Call, snap store.Snapshot, w waitingItem) (ReviewItem, error) {
	memories, err := c.Present(snap, w.facts...)
	if err != nil {
		return ReviewItem{}, err
	}
	item := ReviewItem{ID: w.id(), Kind: w.kind, Memories: memories, Reason: w.reason, Model: w.model}
	if contests := memories[0].Contests; w.kind == ReviewContested && len(contests) > 0 {
		last := contests[len(contests)-1]
		item.Reason = strings.TrimSuffix("contested by "+last.By+": "+last.Reason, ": ")
	}
	return item, nil
}
