// Command sync measures how the time of a sync grows with the store, with real processes.
// docs/benchmarks.md gives the method and the figures.
//
//	go run ./bench/sync
//	go run ./bench/sync -through folder
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/loam-memory/loam/bench/internal/must"
)

// The targets.
const (
	mostGrowth    = 2.0  // the time of ten changes in the large store, over that in the small one
	mostIdleBytes = 5000 // on the wire in both directions, for a sync with nothing to do
)

func main() {
	log.SetFlags(0)
	through := flag.String("through", "server", "what to sync through: server or folder")
	facts := flag.Int("facts", 100_000, "the `number` of facts in the large store; the small one has a tenth")
	rounds := flag.Int("rounds", 9, "the `number` of times that each sync is timed")
	flag.Parse()
	if *through != "server" && *through != "folder" {
		log.Fatalf("cannot sync through %q; name server or folder", *through)
	}
	if *rounds < 1 || *facts/10 < *rounds*factsPerRound {
		log.Fatalf("there must be a round, and at least %d facts for each", 10*factsPerRound)
	}
	if !run(*through, *facts, *rounds) {
		log.Fatal("a target was missed")
	}
}

// run prints the figures, and reports whether they meet the targets.
func run(through string, facts, rounds int) bool {
	dir := must.Get(os.MkdirTemp("", "loam-bench-"))
	defer os.RemoveAll(dir)
	binary := filepath.Join(dir, "loam.exe") // Windows needs the suffix, and other systems ignore it
	build := exec.Command("go", "build", "-o", binary, "github.com/loam-memory/loam/cmd/loam")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	build.Stderr = os.Stderr
	must.Do(build.Run())

	small := &team{binary: binary, dir: filepath.Join(dir, "small"), facts: facts / 10}
	large := &team{binary: binary, dir: filepath.Join(dir, "large"), facts: facts}
	teams := []*team{small, large}
	for _, t := range teams {
		if through == "server" {
			stop := t.serve()
			defer stop()
		}
		t.fill()
	}
	for round := range rounds {
		for _, t := range teams { // in turn, so that both meet the same load on the machine
			t.measure(round)
		}
	}

	fmt.Printf("| Through a %s | %d facts | %d facts | Ratio |\n|---|---|---|---|\n", through, small.facts, large.facts)
	sendGrowth := printRow("Sending ten changes", small.sending, large.sending)
	receiveGrowth := printRow("Receiving them", small.receiving, large.receiving)
	printRow("Nothing to do", small.idle, large.idle)
	printRow("The first sync, sending all", small.firstSending, large.firstSending)
	printRow("The first sync, receiving all", small.firstReceiving, large.firstReceiving)
	if through == "server" {
		fmt.Printf("| Bytes on the wire with nothing to do | %d | %d | |\n", small.idleBytes, large.idleBytes)
	}
	return max(sendGrowth, receiveGrowth) <= mostGrowth && large.idleBytes <= mostIdleBytes
}

// printRow prints the medians of two series of times, and returns their ratio.
func printRow(name string, small, large []time.Duration) float64 {
	ratio := float64(median(large)) / float64(median(small))
	fmt.Printf("| %s | %d ms | %d ms | %.2f |\n", name, median(small).Milliseconds(), median(large).Milliseconds(), ratio)
	return ratio
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}
