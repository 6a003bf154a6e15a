package loam

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A ReviewQuery asks what waits for a decision in a scope and its ancestors.
type ReviewQuery struct {
	// Scope is required unless the caller is confined to one. Subtree adds its descendants.
	Scope   string
	Subtree bool
	// Limit is the most items to return; the default is 50.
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

	since time.Time
}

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
	items := []ReviewItem{}
	contested := Filter{Scope: q.Scope, Subtree: q.Subtree, Kinds: []memory.Kind{memory.Fact}, Statuses: []memory.Status{memory.Contested}}
	err = search(c, contested, noVectors, func(snap store.Snapshot, views []index.View, f index.Filter) error {
		marked, err := markedItems(c, snap, views, limit+1)
		if err != nil {
			return err
		}
		disputed, err := contestedItems(c, snap, views, f, limit+1)
		if err != nil {
			return err
		}
		offers, err := shareItems(c, snap, views, limit+1)
		if err != nil {
			return err
		}
		removed, err := removedItems(c, snap, views, limit+1)
		items = append(items[:0], slices.Concat(marked, disputed, offers, removed)...)
		return err
	})
	if err != nil {
		return Review{}, err
	}
	slices.SortFunc(items, func(a, b ReviewItem) int { return cmp.Or(b.since.Compare(a.since), cmp.Compare(a.ID, b.ID)) })
	return Review{Items: items[:min(len(items), limit)], More: len(items) > limit}, nil
}

// markedItems returns items for the latest marks between facts of the views. It stops once it has enough.
func markedItems(c *core.Call, snap store.Snapshot, views []index.View, enough int) ([]ReviewItem, error) {
	ids, err := markedFacts(snap, views)
	if err != nil {
		return nil, err
	}
	readable := inViews(c, views)
	var items []ReviewItem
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
		pairs = append(clashes, slices.DeleteFunc(pairs, func(p core.Pair) bool { return p.Apart })...)
		for _, p := range pairs {
			ending, staying, listed := proposal(p)
			ids := [2]string{min(p.Fact.ID, p.OtherFact.ID), max(p.Fact.ID, p.OtherFact.ID)}
			if !listed || isListed[ids] {
				continue
			}
			isListed[ids] = true
			item, err := newItem(c, snap, reviewKind(p.Kind), ending, staying)
			if err != nil {
				return nil, err
			}
			item.Reason = p.Reason
			item.Model = p.Model
			item.since = p.Time
			items = append(items, item)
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

// markedFacts returns the ids of the views' facts that have a mark to show, the latest marked first.
func markedFacts(snap store.Snapshot, views []index.View) ([]string, error) {
	states, err := state.Marks.All(snap)
	if err != nil {
		return nil, err
	}
	shards := shardsOf(views)
	var ids []string
	latest := map[string]time.Time{}
	for _, s := range states {
		marks := core.DecodeMarks(s)
		for _, m := range marks.Marks {
			if m.Kind.IsShown() && shards[store.Shard{Scope: marks.Scope, Owner: s.Owner}] && m.Time.After(latest[s.Key]) {
				latest[s.Key] = m.Time
			}
		}
		if !latest[s.Key].IsZero() {
			ids = append(ids, s.Key)
		}
	}
	slices.SortStableFunc(ids, func(a, b string) int { return latest[b].Compare(latest[a]) })
	return ids, nil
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

func contestedItems(c *core.Call, snap store.Snapshot, views []index.View, f index.Filter, most int) ([]ReviewItem, error) {
	records, err := core.FetchLatest(snap, views, f, most)
	if err != nil {
		return nil, err
	}
	items := make([]ReviewItem, len(records))
	for i, r := range records {
		if items[i], err = newItem(c, snap, ReviewContested, r); err != nil {
			return nil, err
		}
		items[i].Reason = "contested"
		if contests := items[i].Memories[0].Contests; len(contests) > 0 {
			last := contests[len(contests)-1]
			items[i].Reason = strings.TrimSuffix("contested by "+last.By+": "+last.Reason, ": ")
		}
		items[i].since = core.LastChanged(r)
	}
	return items, nil
}

func newItem(c *core.Call, snap store.Snapshot, kind ReviewKind, records ...*store.Record) (ReviewItem, error) {
	memories, err := c.Present(snap, records...)
	return ReviewItem{ID: strings.Join(core.IDs(records), "-"), Kind: kind, Memories: memories}, err
}
