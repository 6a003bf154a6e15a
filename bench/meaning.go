package main

import (
	"cmp"
	"context"
	"encoding/gob"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/bench/internal/must"
	"github.com/loam-memory/loam/embedding"
	"github.com/loam-memory/loam/embedding/local"
	"github.com/loam-memory/loam/internal/search/vector"
)

// A recorder wraps an embedder, and keeps the exact vector of each passage. Queries are not cached.
type recorder struct {
	embedding.Embedder
	exact map[string][]float32
}

func (r *recorder) Embed(ctx context.Context, purpose embedding.Purpose, texts []string) ([][]float32, error) {
	if purpose == embedding.Query {
		return r.Embedder.Embed(ctx, purpose, texts)
	}
	missing := slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return r.exact[text] != nil })
	for i, v := range must.Get(r.Embedder.Embed(ctx, purpose, missing)) {
		r.exact[missing[i]] = v
	}
	vectors := make([][]float32, len(texts))
	for i, text := range texts {
		vectors[i] = r.exact[text]
	}
	return vectors, nil
}

// runWithModel measures recall by words and meaning. The passages' vectors are kept in
// the file saved, if one is named, for later runs with the same model.
func (t *trial) runWithModel(dir, saved string) {
	t.measureImport()
	defer t.fts.db.Close()

	model := must.Get(local.Open(dir, local.Options{CacheDir: filepath.Join(t.dir, "cache", "models")}))
	defer model.Close()
	r := &recorder{Embedder: model, exact: map[string][]float32{}}
	if f, err := os.Open(saved); err == nil {
		must.Do(cmp.Or(gob.NewDecoder(f).Decode(&r.exact), f.Close()))
	}
	reused := len(r.exact) > 0
	t.embedder, t.model = r, dir
	t.engine = t.open("loam.db")
	embedded := timed(func() { must.Get(t.engine.Embed(t.ctx, caller, loam.EmbedOptions{})) })
	must.Do(t.engine.Close())
	if saved != "" && !reused {
		f := must.Get(os.Create(saved))
		must.Do(cmp.Or(gob.NewEncoder(f).Encode(r.exact), f.Close()))
	}

	t.engine = t.open("loam.db")
	t.warm = t.measureRecall(func() {})
	t.measureCold()
	var remembered []time.Duration
	for range max(1, t.queries/10) {
		remembered = append(remembered, t.runLoam("remember", t.corpus.next().Text).Time)
	}
	must.Do(t.engine.Close())

	rows := []row{
		compare("Warm recall", t.warm, 50, "FTS5"),
		compare("Warm recall", t.warm, 95, "FTS5"),
		compare("Cold `loam recall` process", pair{t.cold, t.warm.baseline}, 50, "warm FTS5"),
		{name: "Its peak memory", bytes: t.coldMemory},
		compare("Prompt hook process", pair{t.hook, t.cold}, 50, "cold recall"),
		{name: "`loam remember` process, with related facts and its own vector, p50", time: percentile(remembered, 50)},
		{name: "The store's file", bytes: must.Get(os.Stat(filepath.Join(t.dir, "loam.db"))).Size()},
	}
	if !reused {
		rows = append(rows, row{name: "Embedding them all", time: embedded})
	}
	t.print(rows, nil)
	fmt.Printf("\nOf the exact top 10 of %d passages, the stored vectors keep %.3f.\n", len(r.exact), t.keptOfTopTen(r))
}

// keptOfTopTen returns the share of the ten nearest passages by exact vectors that a search over
// the stored, quantised vectors also finds.
func (t *trial) keptOfTopTen(r *recorder) float64 {
	var table vector.Table
	var exact [][]float32
	for _, v := range r.exact {
		table.Add(uint32(len(exact)), vector.Encode([][]float32{v}), nil)
		exact = append(exact, v)
	}
	kept := 0
	for range t.queries {
		question, _ := t.corpus.question()
		q := must.Get(r.Embed(t.ctx, embedding.Query, []string{question}))[0]
		want, got := make([]float64, len(exact)), slices.Repeat([]float32{-1}, len(exact))
		for i, v := range exact {
			want[i] = vector.Cosine(q, v)
		}
		table.Raise(got, vector.NewQuery(q))
		best := topTen(want)
		kept += len(slices.DeleteFunc(topTen(got), func(i int) bool { return !slices.Contains(best, i) }))
	}
	return float64(kept) / float64(10*t.queries)
}

func topTen[T cmp.Ordered](scores []T) (best []int) {
	for i := range scores {
		if len(best) < 10 || scores[i] > scores[best[9]] {
			best = append(best[:min(len(best), 9)], i)
			slices.SortFunc(best, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
		}
	}
	return best
}
