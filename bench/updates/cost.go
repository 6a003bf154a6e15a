package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/bench/internal/must"
)

// reportCost times the job on one scope of each size, apart from the time that embedding takes.
func reportCost(setups []setup, sizes string) {
	fmt.Println("| | Facts | Storing them | Finding updates | For each fact | Growth for each fact |\n|---|---|---|---|---|---|")
	for _, s := range setups {
		var first time.Duration
		for size := range strings.SplitSeq(sizes, ",") {
			n := must.Get(strconv.Atoi(size))
			storing, finding := s.measureCost(n)
			each := finding / time.Duration(n)
			if first == 0 {
				first = each
			}
			fmt.Printf("| %s | %d | %.1f s | %.1f s | %d µs | %.2f× |\n",
				s.name, n, storing.Seconds(), finding.Seconds(), each.Microseconds(), float64(each)/float64(first))
		}
	}
}

func (s setup) measureCost(n int) (storing, finding time.Duration) {
	e := s.open()
	defer e.Close()
	drafts := spliced(n)
	began := time.Now()
	for batch := range slices.Chunk(drafts, 1000) {
		must.Get(e.RememberAll(ctx, caller, batch))
	}
	if s.embedder != nil {
		must.Get(e.Embed(ctx, caller, loam.EmbedOptions{}))
	}
	storing = time.Since(began)
	done := must.Get(e.Upkeep(ctx, caller, loam.UpkeepOptions{}))
	finding = time.Since(began) - storing
	if !slices.ContainsFunc(done.Jobs, func(j loam.JobStatus) bool { return j.Name == "updates" && j.Done >= n*99/100 }) {
		panic(fmt.Sprintf("of %d facts, upkeep did %+v", n, done.Jobs))
	}
	return storing, finding
}

// spliced returns n facts, each the start of one tuning fact and the end of another. So every fact has
// many that are much like it, which is the costly case.
func spliced(n int) []loam.Draft {
	sources := readSet(filepath.Join("bench", "updates", "tuning")).drafts()
	random := rand.New(rand.NewPCG(1, 2))
	pick := func() []string { return strings.Fields(sources[random.IntN(len(sources))].Text) }
	start := time.Now().Add(-time.Duration(n) * time.Minute)
	seen := map[string]bool{}
	var drafts []loam.Draft
	for len(drafts) < n {
		a, b := pick(), pick()
		text := strings.Join(slices.Concat(a[:len(a)/2], b[len(b)/2:]), " ")
		if !seen[text] {
			seen[text] = true
			drafts = append(drafts, loam.Draft{Scope: "bench", Text: text, At: start.Add(time.Duration(len(drafts)) * time.Minute)})
		}
	}
	return drafts
}
