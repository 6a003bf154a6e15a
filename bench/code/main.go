// Command code measures how well Loam marks facts about code that has since changed, and what the check costs.
// It downloads releases with go, pip and npm. docs/benchmarks.md gives the method and the figures.
//
//	go run ./bench/code
//	go run ./bench/code -set tuning -misses
//	go run ./bench/code -hook 50000 -model FOLDER
package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"

	"github.com/loam-memory/loam/bench/internal/must"
)

var ctx = context.Background()

func main() {
	log.SetFlags(0)
	set := flag.String("set", "held", "the `name` of the projects to measure: held or tuning")
	misses := flag.Bool("misses", false, "print each fact about a tuning project that Loam gets wrong")
	most := flag.Int("facts", 48, "the most facts of one kind and label in a project, as a `number`")
	seed := flag.Uint64("seed", 1, "the `number` that decides the sample")
	files := flag.Int("hook", 0, "time the prompt hook instead, in a repository with this `number` of files")
	model := flag.String("model", "", "also time the hook with the model in this `folder`")
	flag.Parse()
	if sets[*set] == nil {
		log.Fatalf("there is no set %q: use held or tuning", *set)
	}
	if *misses && *set != "tuning" {
		log.Fatal("-misses needs -set tuning: projects whose misses have been read are no longer held back")
	}

	scratch := must.Get(os.MkdirTemp("", "loam-bench-"))
	defer os.RemoveAll(scratch)
	if *files > 0 {
		reportHook(scratch, *files, *model)
		return
	}
	reportQuality(scratch, sets[*set], *most, *seed, *misses)
}

func newFolder(parent string) string { return must.Get(os.MkdirTemp(parent, "")) }

// run returns what a program prints when it is run in dir.
func run(dir, program string, args ...string) []byte {
	command := exec.CommandContext(ctx, program, args...)
	command.Dir = dir
	return output(command)
}

func output(command *exec.Cmd) []byte {
	var complaint bytes.Buffer
	command.Stderr = &complaint
	printed, err := command.Output()
	if err != nil {
		panic(fmt.Errorf("%s: %w\n%s%s", command.Path, err, printed, &complaint))
	}
	return printed
}
