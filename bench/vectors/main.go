// Command vectors times Loam's vector search beside FAISS and USearch.
//
//	go run ./bench/vectors -model DIR -texts FILE -queries FILE -python PATH
//
// The files have a text on each line. The Python must have faiss-cpu, usearch and numpy. The vectors and the
// peers' indexes are kept in the folder -dir, so only the first run is slow. Empty it to use other texts.
package main

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/binary"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam/bench/internal/must"
	"github.com/loam-memory/loam/embedding"
	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/internal/search/vector"
)

//go:embed peer.py
var peerScript string

const (
	// target is the share of the exact top ten that the peers are tuned to keep.
	target = "0.98"
	// passes is how often each query is timed. Its least time counts, here and in peer.py.
	passes = 3
)

func main() {
	model := flag.String("model", "", "the folder of an embedding model")
	texts := flag.String("texts", "", "a file of texts to embed")
	questions := flag.String("queries", "", "a file of queries, none of which is among the texts")
	n := flag.Int("n", 1_000_000, "how many vectors to search; those beyond the texts are made up")
	dir := flag.String("dir", "bin/vectors", "where to keep the vectors and the peers' indexes")
	python := flag.String("python", "python3", "a Python with the peers installed")
	peers := flag.String("peers", "PQ96x4fs,RFlat", "the peers' indexes, as peer.py names them")
	flag.Parse()
	log.SetFlags(0)

	must.Do(os.MkdirAll(*dir, 0o700))
	embedded := cached(filepath.Join(*dir, "texts.f32"), func() []float32 { return embedLines(*model, *texts, embedding.Passage) })
	queries := cached(filepath.Join(*dir, "queries.f32"), func() []float32 { return embedLines(*model, *questions, embedding.Query) })
	centre := vector.CentreOf(embedded)
	for _, v := range slices.Concat(embedded, queries) {
		centre.Remove(v)
	}
	embedded = embedded[:min(len(embedded), *n)]
	stem, queriesPath := filepath.Join(*dir, fmt.Sprint(*n)), filepath.Join(*dir, "centred-queries.f32")
	cached(queriesPath, func() []float32 { return slices.Concat(queries...) })
	vectors := cached(stem+".f32", func() []float32 { return extend(embedded, *n) })

	start := time.Now()
	tables := build(vectors)
	fmt.Printf("%d vectors, of which %d are real, and %d queries. Loam's tables took %.1f s to build.\n\n",
		*n, len(embedded), len(queries), time.Since(start).Seconds())
	fmt.Println("| Search | Of the exact top ten | Mean | p50 | p95 |\n|---|---|---|---|---|")
	peer := exec.Command(*python, append([]string{"-c", peerScript, stem + ".f32", queriesPath, target}, strings.Fields(*peers)...)...)
	peer.Stdout, peer.Stderr = os.Stdout, os.Stderr
	must.Do(peer.Run())

	exact := make([][10]uint32, len(queries))
	must.Do(binary.Read(bytes.NewReader(must.Get(os.ReadFile(stem+".exact"))), binary.NativeEndian, exact))
	var search vector.Search
	measure("Loam", queries, exact, func(q *vector.Query) []vector.Neighbour {
		search.Start(q, tables)
		return search.Nearest(10, anyOwner)
	})
	measure("Loam, with every cosine", queries[:min(len(queries), 50)], exact, func(q *vector.Query) []vector.Neighbour {
		return scan(q, tables)
	})
}

func anyOwner(uint32) bool { return true }

// scan returns the ten closest rows, having worked out every cosine.
func scan(q *vector.Query, tables []*vector.Table) (best []vector.Neighbour) {
	for _, t := range tables {
		for owner, cosine := range t.Cosines(q) {
			if len(best) < 10 || cosine > best[9].Cosine {
				best = append(best[:min(len(best), 9)], vector.Neighbour{Owner: owner, Cosine: cosine})
				slices.SortFunc(best, func(a, b vector.Neighbour) int { return cmp.Compare(b.Cosine, a.Cosine) })
			}
		}
	}
	return best
}

// build puts the vectors in tables, as an index does.
func build(vectors [][]float32) (tables []*vector.Table) {
	var owner uint32
	for segment := range slices.Chunk(vectors, index.SegmentSize) {
		t := new(vector.Table)
		for _, v := range segment {
			t.Add(owner, vector.Encode([][]float32{v}), nil)
			owner++
		}
		tables = append(tables, t)
	}
	return tables
}

// measure prints a search's row of the table.
func measure(name string, queries [][]float32, exact [][10]uint32, search func(*vector.Query) []vector.Neighbour) {
	times := slices.Repeat([]time.Duration{time.Hour}, len(queries))
	kept := 0
	for range passes {
		for i, q := range queries {
			start := time.Now()
			found := search(vector.NewQuery(q))
			times[i] = min(times[i], time.Since(start))
			for _, n := range found {
				if slices.Contains(exact[i][:], n.Owner) {
					kept++
				}
			}
		}
	}
	var total time.Duration
	for _, t := range times {
		total += t
	}
	slices.Sort(times)
	fmt.Printf("| %s | %.3f |", name, float64(kept)/float64(passes*10*len(queries)))
	for _, t := range []time.Duration{total / time.Duration(len(times)), times[len(times)/2], times[len(times)*95/100]} {
		fmt.Printf(" %.3f ms |", 1000*t.Seconds())
	}
	fmt.Println()
}
