// Command replay plays weeks of made-up conversation into Loam, and measures what Loam learns from it and
// what an agent is told afterwards. docs/benchmarks.md gives the method and the figures. Run it from the
// root of the repository.
//
//	go run ./bench/replay -model FOLDER
//	go run ./bench/replay -model FOLDER -set tuning -misses
package main

import (
	"context"
	"flag"
	"log"
	"os"
	"path/filepath"
	"time"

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

// scope holds everything, since each world has a store of its own.
const scope = "replay"

// A setup is Loam with a model, or with none, and what has been measured of it.
type setup struct {
	name     string
	embedder embedding.Embedder
	dir      string
	*tally
}

func main() {
	log.SetFlags(0)
	model := flag.String("model", "", "also measure with the model in this `folder`")
	set := flag.String("set", "held", "the `folder` of worlds in bench/replay: held or tuning")
	misses := flag.Bool("misses", false, "print each case of the tuning set that Loam gets wrong")
	flag.Parse()
	if *misses && *set != "tuning" {
		log.Fatal("-misses needs -set tuning: worlds that have been read are no longer held back")
	}
	worlds := readWorlds(filepath.Join("bench", "replay", *set))

	dir := must.Get(os.MkdirTemp("", "loam-bench-"))
	defer os.RemoveAll(dir)
	setups := []setup{{name: "No model", dir: dir}}
	if *model != "" {
		embedder := must.Get(local.Open(*model, local.Options{CacheDir: filepath.Join(dir, "models")}))
		defer embedder.Close()
		setups = []setup{{name: "The model", embedder: embedder, dir: dir}, setups[0]}
	}
	for i := range setups {
		s := &setups[i]
		s.tally = newTally(s.name, *misses)
		for _, w := range worlds {
			if w.isProject {
				s.measureProject(w)
			} else {
				s.measureAssistant(w)
			}
		}
		s.measureNotes()
	}
	printTable(setups)
}

// open returns an engine on a new store, whose clock stands at now. It runs no job until it is told to.
func (s setup) open(now time.Time) *loam.Engine {
	path := filepath.Join(must.Get(os.MkdirTemp(s.dir, "")), "loam.db")
	return must.Get(loam.Open(ctx, path, loam.Options{Embedder: s.embedder, EmbedOnDemand: true, Now: func() time.Time { return now }}))
}

func upkeep(e *loam.Engine) { must.Get(e.Upkeep(ctx, caller, loam.UpkeepOptions{})) }

func inSession(session string) memory.Caller {
	c := caller
	c.Session = session
	return c
}
