package replica_test

import (
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/replica"
	"github.com/loam-memory/loam/internal/testkit/pgtest"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
	_ "github.com/loam-memory/loam/store/inmem"
	_ "github.com/loam-memory/loam/store/postgres"
	_ "github.com/loam-memory/loam/store/sqlite"
)

func TestMain(m *testing.M) { pgtest.Main{M: m}.Run() }

const apiScope = "repo/acme/api"

var apiShard = store.Shard{Scope: apiScope}

// A teamClock is the true time, which moves only when told to.
type teamClock struct{ passed atomic.Int64 }

func (c *teamClock) pass(d time.Duration) { c.passed.Add(int64(d)) }

func (c *teamClock) now() time.Time {
	return time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC).Add(time.Duration(c.passed.Load()))
}

// A peer is one person's store.
type peer struct {
	*testing.T
	*loam.Engine
	who   memory.Caller
	clock *teamClock
	heard map[*peer]replica.Cursor
}

func newPeer(t *testing.T, url, user string, clock *teamClock, skew time.Duration) *peer {
	p := &peer{T: t, who: memory.Caller{Tenant: "acme", User: user}, clock: clock, heard: map[*peer]replica.Cursor{}}
	engine, err := loam.Open(t.Context(), url, loam.Options{EmbedOnDemand: true, Now: func() time.Time { return clock.now().Add(skew) }})
	p.ok(err)
	p.Engine = engine
	t.Cleanup(func() { p.ok(engine.Close()) })
	return p
}

func (p *peer) ok(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *peer) call(do func(*core.Call) error) {
	p.Helper()
	c, err := core.Of(p.Engine).Begin(p.Context(), p.who, "sync", memory.Writer)
	p.ok(err)
	defer c.End()
	p.ok(do(c))
}

func (p *peer) changes(after replica.Cursor) (page replica.Page) {
	p.call(func(c *core.Call) (err error) {
		page, err = replica.Changes(c, apiShard, after, 1<<30)
		return err
	})
	return page
}

func (p *peer) merge(copies []replica.Copy, rules replica.Rules) (merged replica.Merged) {
	p.Helper()
	p.call(func(c *core.Call) (err error) {
		merged, err = replica.Merge(c, copies, rules)
		return err
	})
	return merged
}

// pull merges all that another peer has to tell since the last pull.
func (p *peer) pull(from *peer) replica.Merged {
	page := from.changes(p.heard[from])
	p.heard[from] = page.Next
	return p.merge(page.Copies, replica.Rules{})
}

// records returns what the peer stores, by id.
func (p *peer) records() map[string]*store.Record {
	records := map[string]*store.Record{}
	p.call(func(c *core.Call) error {
		return c.View(func(snap store.Snapshot) error {
			return core.Scan(snap, core.EveryShard, func(r *store.Record) error {
				records[r.ID] = r
				return nil
			})
		})
	})
	return records
}

func (p *peer) checkHealth() {
	p.Helper()
	checkup, err := p.Check(p.Context(), p.who)
	p.ok(err)
	if len(checkup.Problems) > 0 {
		p.Fatalf("the doctor found in %s's store: %v", p.who.User, checkup.Problems)
	}
}

// conflicts returns the ids of the conflicts that the peer's review lists.
func (p *peer) conflicts() []string {
	review, err := p.Review(p.Context(), p.who, loam.ReviewQuery{Scope: apiScope})
	p.ok(err)
	var ids []string
	for _, item := range review.Items {
		if item.Kind == loam.ReviewConflict {
			ids = append(ids, item.ID)
		}
	}
	slices.Sort(ids)
	return ids
}

// syncAll has the peers pull from each other until none has anything to tell.
func syncAll(peers ...*peer) {
	const mostRounds = 8
	for range mostRounds {
		changed := 0
		for _, p := range peers {
			for _, from := range peers {
				if from != p {
					changed += len(p.pull(from).Changed)
				}
			}
		}
		if changed == 0 {
			return
		}
	}
	peers[0].Fatalf("the stores still had changes to exchange after %d rounds", mostRounds)
}

// archive archives a memory that is current, as retention does.
func (p *peer) archive(id string) error {
	return core.Of(p.Engine).Do(p.Context(), p.who, "archive", memory.Writer, func(ed *core.Editor) error {
		_, err := ed.Archive([]string{id}, func(r *store.Record) string {
			if r.Status.Current() {
				return "unused"
			}
			return ""
		})
		return err
	})
}
