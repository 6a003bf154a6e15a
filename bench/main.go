// Command bench measures Loam beside SQLite's FTS5, in one run on one corpus.
// docs/benchmarks.md gives the method and the figures.
//
//	go run ./bench -n 100000,1000000
//	go run ./bench -team 10000
//	go run ./bench -model FOLDER
//	go run ./bench -turns 10000
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"strconv"
	"strings"
	"time"

	"github.com/loam-memory/loam/bench/internal/must"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) > 1 && os.Args[1] == launchArg {
		launch(os.Args[2:])
		return
	}
	sizes := flag.String("n", "100000", "numbers of memories, with commas between; later ones are compared with the first")
	file := flag.String("corpus", "", "JSON Lines `file` whose texts to use, repeated as needed (default: generated text)")
	queries := flag.Int("queries", 300, "queries in each measurement")
	profile := flag.String("cpuprofile", "", "write a CPU profile of this process to `file`")
	users := flag.Int("team", 0, "measure PostgreSQL and the server instead, with this `number` of users; needs PostgreSQL installed")
	nodes := flag.Int("nodes", 0, "measure instead what each of this `number` of nodes costs PostgreSQL; needs Linux")
	model := flag.String("model", "", "measure recall by meaning instead, with the model in this `folder`")
	vectors := flag.String("vectors", "", "with -model, keep the corpus's vectors in this `file`, so that later runs are quick")
	pages := flag.Int("pages", 0, "with -model, measure lint instead, over this `number` of pages of docs")
	page := flag.Bool("web", false, "measure the search and review pages instead")
	turns := flag.Int("turns", 0, "measure a conversation instead, at this `number` of turns")
	evidence := flag.String("evidence", "",
		"measure instead how much evidence a context holds, on the memories.jsonl and questions.jsonl in this `folder`")
	growth := flag.Int("growth", 0, "measure instead how history, pages and Markdown grow, from this `size` to ten times it")
	erasures := flag.Int("erasures", 0, "measure erasure instead, with this `number` of erasures for each row")
	python := flag.String("tantivy", "", "measure recall by words beside Tantivy instead, with this `python`, which has it installed")
	keep := flag.String("keep", "", "with -tantivy, keep the stores in this `folder`, so that later runs are quick")
	flag.Parse()
	if *profile != "" {
		must.Do(pprof.StartCPUProfile(must.Get(os.Create(*profile))))
		defer pprof.StopCPUProfile()
	}

	dir := must.Get(os.MkdirTemp("", "loam-bench-"))
	defer os.RemoveAll(dir)
	binary := filepath.Join(dir, "loam.exe") // Windows needs the suffix, and other systems ignore it
	build := exec.Command("go", "build", "-o", binary, "github.com/loam-memory/loam/cmd/loam")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	build.Stderr = os.Stderr
	must.Do(build.Run())

	fmt.Printf("%s %s/%s, %d CPUs\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	var first *results
	var firstReview, firstErasure time.Duration
	words := wordsTrial{python: *python, texts: *file, keep: *keep}
	for size := range strings.SplitSeq(*sizes, ",") {
		t := trial{
			ctx: context.Background(), binary: binary, dir: must.Get(os.MkdirTemp(dir, "")),
			size: must.Get(strconv.Atoi(size)), queries: *queries, corpus: newCorpus(*file),
		}
		switch {
		case *python != "":
			words.run(t)
		case *users > 0:
			(&team{trial: t}).run(*users)
		case *nodes > 0:
			(&team{trial: t}).runNodes(*nodes)
		case *erasures > 0:
			firstErasure = cmp.Or(firstErasure, t.runErasure(*erasures, firstErasure))
		case *growth > 0:
			t.runGrowth(*growth)
		case *page:
			firstReview = cmp.Or(firstReview, t.runWeb(firstReview))
		case *pages > 0:
			t.runLint(*pages, must.Get(filepath.Abs(*model)))
		case *model != "":
			t.runWithModel(must.Get(filepath.Abs(*model)), *vectors)
		case *turns > 0:
			t.runConversation(*turns)
		case *evidence != "":
			t.runEvidence(*evidence)
		default:
			r := t.run()
			r.print(r.rows(), first)
			first = cmp.Or(first, r)
		}
		must.Do(os.RemoveAll(t.dir))
	}
}
