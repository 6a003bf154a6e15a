// Command updates measures how well Loam finds the facts that newer ones replace, and what that costs.
// docs/benchmarks.md gives the method and the figures. Run it from the root of the repository.
//
//	go run ./bench/updates -model FOLDER
//	go run ./bench/updates -model FOLDER -set tuning -misses
//	go run ./bench/updates -model FOLDER -facts 10000,100000
//	go run ./bench/updates -model FOLDER -overhead
package main

import (
	"context"
	"flag"
	"log"
	"os"
	"path/filepath"
	"runtime/pprof"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/bench/internal/must"
	"github.com/loam-memory/loam/embedding"
	"github.com/loam-memory/loam/embedding/local"
	"github.com/loam-memory/loam/memory"
	_ "github.com/loam-memory/loam/store/sqlite"
)

var (
	ctx    = context.Background()
	caller = memory.Caller{Tenant: "default", User: "bench", Agent: "bench"}
)

// A setup is Loam with a model, or with none.
type setup struct {
	name     string
	embedder embedding.Embedder
	dir      string
}

func main() {
	log.SetFlags(0)
	model := flag.String("model", "", "also measure with the model in this `folder`")
	set := flag.String("set", "held", "the `folder` of pairs in bench/updates: held or tuning")
	misses := flag.Bool("misses", false, "print each tuning pair that Loam gets wrong")
	sizes := flag.String("facts", "", "measure the cost instead, at these `numbers` of facts, with commas between")
	overhead := flag.Bool("overhead", false, "measure instead what marks add to recall and remember")
	profile := flag.String("cpuprofile", "", "write a CPU profile to `file`")
	flag.Parse()
	if *misses && *set != "tuning" {
		log.Fatal("-misses needs -set tuning: pairs that have been read are no longer held back")
	}
	if *profile != "" {
		must.Do(pprof.StartCPUProfile(must.Get(os.Create(*profile))))
		defer pprof.StopCPUProfile()
	}

	dir := must.Get(os.MkdirTemp("", "loam-bench-"))
	defer os.RemoveAll(dir)
	setups := []setup{{name: "No model", dir: dir}}
	if *model != "" {
		embedder := must.Get(local.Open(*model, local.Options{CacheDir: filepath.Join(dir, "models")}))
		defer embedder.Close()
		setups = []setup{{name: "The model", embedder: embedder, dir: dir}, setups[0]}
	}
	pairs := readSet(filepath.Join("bench", "updates", *set))
	switch {
	case *sizes != "":
		reportCost(setups, *sizes)
	case *overhead:
		reportOverhead(setups, pairs)
	default:
		reportQuality(setups, pairs, *misses)
	}
}

// open returns an engine on a new store. It runs no job until it is told to.
func (s setup) open() *loam.Engine { return s.openWith(loam.Options{EmbedOnDemand: true}) }

func (s setup) openWith(opts loam.Options) *loam.Engine {
	opts.Embedder = s.embedder
	path := filepath.Join(must.Get(os.MkdirTemp(s.dir, "")), "loam.db")
	return must.Get(loam.Open(ctx, path, opts))
}
