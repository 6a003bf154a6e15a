package loam

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/meter"
	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/internal/search/rank"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A Listing asks for one page of memories.
type Listing struct {
	Filter
	// Limit is the size of the page; the default is 50. A server gives a shorter page of very large memories.
	Limit int
	// Cursor is the Next of the page before, or empty for the first.
	Cursor string
}

// A Page is some memories, newest first by At.
type Page struct {
	Memories []memory.Memory `json:"memories"`
	// Next is the cursor of the next page, or empty if this is the last.
	Next string `json:"next,omitempty"`
	// Damaged counts the memories in the scopes read that are known to be damaged in the
	// store, and so are on no page.
	Damaged int `json:"damaged,omitempty"`
}

// List pages through the memories that pass a filter. Writes between pages never
// make it repeat a memory, or skip one that passes throughout.
func (e *Engine) List(ctx context.Context, caller memory.Caller, l Listing) (Page, error) {
	c, err := e.kernel.Begin(ctx, caller, "list", memory.Reader)
	if err != nil {
		return Page{}, err
	}
	defer c.End()
	limit, err := core.CleanLimit(l.Limit, 50)
	if err != nil {
		return Page{}, err
	}
	last, err := parseCursor(l.Cursor)
	if err != nil {
		return Page{}, err
	}
	return meter.ReadWhatFits(limit, func(most int) (Page, error) { return listPage(c, l.Filter, most, last) })
}

// listPage returns up to limit memories that come after last, or from the newest if last is nil.
func listPage(c *core.Call, filter Filter, limit int, last *cursor) (Page, error) {
	var page Page
	err := search(c, filter, noVectors, func(snap store.Snapshot, views []index.View, f index.Filter) error {
		page = Page{}
		cursorAt := func(view, doc int) cursor {
			d := &views[view].Details[doc]
			return cursor{At: d.At, Shard: &views[view].Shard, Seq: d.Seq}
		}
		hits := rank.By(views, f, limit+1, func(view, doc int) float32 {
			if last != nil && !cursorAt(view, doc).before(last) {
				return -1
			}
			return 0
		})
		if len(hits) > limit {
			hits = hits[:limit]
			page.Next = cursorAt(hits[limit-1].View, hits[limit-1].Doc).String()
		}
		records, err := core.Fetch(snap, views, hits)
		if err != nil {
			return err
		}
		page.Memories, err = c.PresentMarked(snap, records, inViews(c, views))
		return err
	})
	page.Damaged = c.CountDamaged()
	return page, err
}

// A cursor is a memory's place in the order of a list, which nothing can change.
type cursor struct {
	At    int64
	Shard *store.Shard
	Seq   uint32
}

func (c cursor) before(d *cursor) bool {
	if c.At != d.At {
		return c.At < d.At
	}
	return cmp.Or(c.Shard.Compare(*d.Shard), cmp.Compare(c.Seq, d.Seq)) < 0
}

func (c cursor) String() string {
	data, _ := json.Marshal([]any{c.At, c.Seq, c.Shard.Scope, c.Shard.Owner.User, c.Shard.Owner.Session})
	return base64.RawURLEncoding.EncodeToString(data)
}

func parseCursor(s string) (*cursor, error) {
	if s == "" {
		return nil, nil
	}
	c := &cursor{Shard: &store.Shard{}}
	data, err := base64.RawURLEncoding.DecodeString(s)
	fields := []any{&c.At, &c.Seq, &c.Shard.Scope, &c.Shard.Owner.User, &c.Shard.Owner.Session}
	if err != nil || json.Unmarshal(data, &fields) != nil || c.String() != s {
		return nil, core.Invalid("the cursor is not one that a list gave; pass the next of the page before, whole")
	}
	return c, nil
}
