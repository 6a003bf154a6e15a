// Package inmem is a store that lives in the process and ends with it, for tests
// and throw-away use. Importing it registers the URL "inmem:".
package inmem

import (
	"context"
	"sync"
	"time"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

func init() {
	store.Register("inmem", func(context.Context, string) (store.Store, error) { return New(), nil })
}

// New returns an empty store. Its commits wait for its views to end.
func New() store.Store {
	return &db{id: memory.NewID(), created: time.Now().Truncate(time.Second), tenants: map[string]*tenant{}}
}

type db struct {
	id      string
	created time.Time
	mu      sync.RWMutex
	tenants map[string]*tenant // nil once closed
}

// A tenant is one tenant's data, and a [store.Snapshot] of it while the lock is held.
type tenant struct {
	shards map[store.Shard]*shard
	rows   map[string]*row
	states map[[2]string]store.State

	byMention map[int64]map[*row]bool
}

type shard struct {
	head     store.Position
	known    map[store.Position]bool
	rows     map[int64]*row
	feed     []*row   // a row for each write, so some more than once
	vectors  []vector // in the order written
	byDigest map[int64][]*row
	byKey    map[string][]*row

	// These are the journal.
	forgotten map[store.Position]bool
	erased    []store.JournalEntry
	used      []usePosition
}

type row struct {
	record  *store.Record
	changed int64 // the position of the last write
	uses    map[string]memory.Use
	models  []string // those that it has a vector of

	mentions []int64 // its keys in byMention
}

type vector struct {
	store.Vector
	written int64
}

var errClosed = memory.Errorf(memory.ErrClosed, "the store is closed")

func (d *db) ID() string { return d.id }

func (d *db) Created() time.Time { return d.created }

func (d *db) View(ctx context.Context, name string, read func(store.Snapshot) error) error {
	d.mu.RLock()
	defer d.mu.RUnlock()
	t, err := d.tenant(ctx, name)
	if err != nil {
		return err
	}
	return read(t)
}

func (d *db) Commit(ctx context.Context, name string, b *store.Batch) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	t, err := d.tenant(ctx, name)
	if err != nil {
		return err
	}
	d.tenants[name] = t
	return t.commit(b)
}

func (d *db) Close() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.tenants = nil
	return nil
}

// tenant returns the named tenant, or an empty one that is not yet kept.
func (d *db) tenant(ctx context.Context, name string) (*tenant, error) {
	if d.tenants == nil {
		return nil, errClosed
	}
	t := d.tenants[name]
	if t == nil {
		t = &tenant{
			shards: map[store.Shard]*shard{}, rows: map[string]*row{}, states: map[[2]string]store.State{},
			byMention: map[int64]map[*row]bool{},
		}
	}
	return t, ctx.Err()
}
