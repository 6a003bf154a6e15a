package rank_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/internal/search/rank"
	"github.com/loam-memory/loam/internal/search/vector"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
	"github.com/loam-memory/loam/store/inmem"
)

var firstDay = time.Date(2024, 3, 1, 0, 0, 0, 0, time.UTC)

// A chatter makes up memories and queries from a small vocabulary, in which a few words are very common.
type chatter struct {
	*rand.Rand
	rank *rand.Zipf
	made int
}

func (c *chatter) pick(from ...string) string { return from[c.IntN(len(from))] }

func (c *chatter) words(n int) string {
	words := make([]string, n)
	for i := range words {
		words[i] = fmt.Sprintf("w%dx", c.rank.Uint64())
		if c.IntN(30) == 0 {
			words[i] = c.pick("Ana", "child", "children", "user")
		}
	}
	return strings.Join(words, " ")
}

func (c *chatter) memory() memory.Memory {
	c.made++
	m := memory.Memory{
		Scope: c.pick("a", "a", "a", "b"), Text: c.words(1 + c.IntN(1+c.IntN(40))), Importance: 1 + c.IntN(min(2+c.made/2100, 5)),
		At: firstDay.Add(time.Duration(c.made) * 10 * time.Minute),
	}
	if c.IntN(50) == 0 {
		m.Tags = []string{c.pick("w7x", "w900x", rank.LearnedTag)}
	}
	if c.IntN(2) == 0 {
		m.Kind, m.Speaker, m.Ref = memory.Episode, c.pick("Ana", "Bo", "user"), fmt.Sprint(c.made)
		m.Session = c.pick("endless", "", fmt.Sprint("s", c.made/60+c.IntN(3)), fmt.Sprint("t", c.made/20))
		m.Text += c.pick(".", "?", " yesterday.")
	}
	return m
}

func (c *chatter) filter(now time.Time) index.Filter {
	filters := []index.Filter{
		{}, {}, {Kinds: []memory.Kind{memory.Episode}}, {Kinds: []memory.Kind{memory.Fact}},
		{Tags: []string{"w900x"}}, {Session: "endless"}, {Before: firstDay.AddDate(0, 0, 3)},
	}
	f := filters[c.IntN(len(filters))]
	f.Now = now
	return f
}

func TestSkippingPostingsChangesNoScore(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	c := &chatter{Rand: r, rank: rand.NewZipf(r, 1.2, 3, 2000)}
	s := inmem.New()
	engine := loam.New(s, loam.Options{})
	defer engine.Close()
	cache := index.NewCache(s, "", 1<<30, slog.New(slog.DiscardHandler))
	defer cache.Close()
	caller := memory.Caller{Tenant: "t", User: "ana"}
	everyShard := func(snap store.Snapshot) ([]store.Head, error) { return snap.Heads(nil, nil) }

	var scored, matching int
	for _, added := range []int{4000, 1, 3000, 30} { // the index grows between rounds of queries
		var file bytes.Buffer
		for range added {
			if err := json.NewEncoder(&file).Encode(c.memory()); err != nil {
				t.Fatal(err)
			}
		}
		if result, err := engine.Import(t.Context(), caller, &file, loam.ImportOptions{}); err != nil || len(result.Rejected) > 0 {
			t.Fatal(result.Rejected, err)
		}
		err := cache.Read(t.Context(), caller.Tenant, vector.Source{}, everyShard, func(_ store.Snapshot, views []index.View) error {
			for range 150 {
				text := c.pick("", "", "when did I ", "Ana ") + c.words(1+c.IntN(9)) + c.pick("", "", "", " on 9 March 2024")
				now := firstDay.AddDate(1, 0, 0)
				q := rank.Query{Text: text, Now: now, User: caller.User, Among: c.filter(now)}
				skipping, all := rank.Match(q, views), rank.MatchAll(q, views)
				for _, f := range []index.Filter{q.Among, c.filter(now)} {
					k, least := 1+c.IntN(120), float32(c.IntN(2)*c.IntN(20))
					if got, want := skipping.Top(f, k, least), all.Top(f, k, least); !slices.Equal(got, want) {
						t.Fatalf("%q, with %+v:\ngot  %v\nwant %v", text, f, got, want)
					}
				}
				scored += skipping.Scored()
				matching += all.Scored()
				skipping.Release()
				all.Release()
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if 2*scored > matching {
		t.Errorf("%d of %d matches were scored, so the test hardly skips any", scored, matching)
	}
}
