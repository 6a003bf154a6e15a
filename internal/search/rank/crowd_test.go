package rank_test

import (
	"cmp"
	"fmt"
	"log/slog"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/internal/search/meaning"
	"github.com/loam-memory/loam/internal/search/rank"
	"github.com/loam-memory/loam/internal/search/vector"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
	"github.com/loam-memory/loam/store/inmem"
)

// newLargeShard returns a library with so many passages on no subject that ranking measures only some.
func newLargeShard(t *testing.T) *library {
	l := &library{T: t, chatter: &chatter{Rand: rand.New(rand.NewPCG(5, 6))}, store: inmem.New()}
	l.put(4200, memory.Memory{Kind: memory.Episode, Text: "padding"}, func() [][]float32 {
		return slices.Repeat([][]float32{l.near(make([]float32, dims))}, 32)
	})
	return l
}

// put writes n copies of a memory, each with passages of its own. It returns the number of the first doc.
func (l *library) put(n int, m memory.Memory, passages func() [][]float32) (first int) {
	first = l.made
	var records []*store.Record
	for range n {
		l.made++
		m.ID, m.Scope, m.Status, m.At, m.RecordedAt = fmt.Sprint(l.made), "a", cmp.Or(m.Status, memory.Active), firstDay, firstDay
		records = append(records, &store.Record{Memory: m})
	}
	l.commit(store.Batch{Put: records})
	var vectors []store.Vector
	for _, r := range records {
		vectors = append(vectors, store.Vector{Shard: r.Shard(), Seq: r.Seq, Model: space.Name, Data: vector.Encode(passages())})
	}
	l.commit(store.Batch{Vectors: vectors})
	return first
}

// towards returns one passage that has the given cosine with a vector of all ones.
func (l *library) towards(cosine float64) func() [][]float32 {
	return func() [][]float32 {
		across := l.near(make([]float32, dims/2)) // each value comes again with the other sign, so it is at right angles to all ones
		var squares float64
		for _, x := range across {
			squares += float64(x * x)
		}
		along, scale := float32(cosine), float32(math.Sqrt((1-cosine*cosine)*dims/2/squares))
		var v []float32
		for _, x := range across {
			v = append(v, along+scale*x, along-scale*x)
		}
		return [][]float32{v}
	}
}

// ask matches a query whose vector is all ones among the active memories, and returns the best with a status.
func (l *library) ask(text string, status memory.Status, k int) (docs []int) {
	l.Helper()
	cache := index.NewCache(l.store, "", 1<<30, slog.New(slog.DiscardHandler))
	defer cache.Close()
	everyShard := func(snap store.Snapshot) ([]store.Head, error) { return snap.Heads(nil, nil) }
	err := cache.Read(l.Context(), "t", space.Source, everyShard, func(_ store.Snapshot, views []index.View) error {
		f := index.Filter{Now: firstDay, Statuses: []memory.Status{memory.Active}}
		embedded := meaning.Query{Space: space, Vector: vector.NewQuery(l.towards(1)()[0])}
		matches := rank.Match(rank.Query{Text: text, Now: f.Now, Among: f, Meaning: embedded, Limit: k}, views)
		defer matches.Release()
		if matches.Measured() == len(views[0].Docs) {
			l.Error("every cosine was measured")
		}
		f.Statuses = []memory.Status{status}
		for _, h := range matches.Top(f, k, 0) {
			docs = append(docs, h.Doc)
		}
		return nil
	})
	if err != nil {
		l.Fatal(err)
	}
	return docs
}

func TestCloserTurnsHideNoFactInALargeShard(t *testing.T) {
	l := newLargeShard(t)
	l.put(400, memory.Memory{Kind: memory.Episode, Text: "chat"}, l.towards(0.8))
	learned := l.put(1, memory.Memory{Kind: memory.Fact, Text: "habit", Tags: []string{rank.LearnedTag}}, l.towards(0.75))
	superseded := l.put(1, memory.Memory{Kind: memory.Fact, Text: "former", Status: memory.Superseded}, l.towards(0.75))

	if got := l.ask("question", memory.Active, 1); !slices.Equal(got, []int{learned}) {
		t.Errorf("the best is %v, want the learned fact, %d", got, learned)
	}
	if got := l.ask("question", memory.Superseded, 1); !slices.Equal(got, []int{superseded}) {
		t.Errorf("the best superseded is %v, want %d", got, superseded)
	}
}

func TestAMemoryThatTheModelCannotReadRanksByItsWordsInALargeShard(t *testing.T) {
	l := newLargeShard(t)
	l.put(1, memory.Memory{Kind: memory.Episode, Text: "chat"}, l.towards(0.8))
	l.put(400, memory.Memory{Kind: memory.Episode, Text: "kiwi"}, l.towards(0))
	unread := l.put(1, memory.Memory{Kind: memory.Episode, Text: "kiwi lorem ipsum"}, func() [][]float32 { return nil })

	if got := l.ask("kiwi", memory.Active, 2); !slices.Contains(got, unread) {
		t.Errorf("the best are %v, want %d among them", got, unread)
	}
}

func TestALargeShardGivesAsManyResultsAsAreWanted(t *testing.T) {
	l := newLargeShard(t)
	l.put(600, memory.Memory{Kind: memory.Episode, Text: "chat"}, l.towards(0.8))

	if got := l.ask("question", memory.Active, 500); len(got) != 500 {
		t.Errorf("got %d results", len(got))
	}
}
