// Command prompts measures, in several languages, how often a prompt is given the note that it needs, and
// how often one that needs nothing is given anything. It runs a loam binary, so releases can be compared.
// docs/benchmarks.md gives the method and the figures. Run it from the root of the repository.
//
//	go run ./bench/prompts -loam bin/loam -model FOLDER
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"

	"github.com/loam-memory/loam/bench/internal/must"
)

// A prompt is sent in a scope, and needs the note in Refs or, if there is none, nothing.
type prompt struct {
	Scope, Query, Group string
	Refs                []string
}

// otherLanguages are the scopes that are not in English.
var otherLanguages = []string{"de", "es", "zh"}

func (p prompt) language() string {
	if slices.Contains(otherLanguages, p.Scope) {
		return p.Scope
	}
	return "en"
}

func main() {
	log.SetFlags(0)
	binary := flag.String("loam", "bin/loam", "the `binary` to measure")
	model := flag.String("model", "none", "the `folder` of the model")
	set := flag.String("set", "held", "the `folder` of data in bench/prompts: held or tuning")
	flag.Parse()

	data := filepath.Join("bench", "prompts", *set)
	home := must.Get(os.MkdirTemp("", "loam-bench-"))
	defer os.RemoveAll(home)
	l := loam{binary: must.Get(filepath.Abs(*binary)), home: home, model: *model}
	l.store(must.Get(filepath.Abs(filepath.Join(data, "notes.jsonl"))))

	prompts := must.ReadLines[prompt](filepath.Join(data, "prompts.jsonl"))
	english := prompts[slices.IndexFunc(prompts, func(p prompt) bool { return p.language() == "en" })].Scope
	shares := map[string]*share{}
	count := func(p prompt, measure string, isTrue bool) {
		row := fmt.Sprintf("%s | %s | %s", p.language(), p.Group, measure)
		if shares[row] == nil {
			shares[row] = new(share)
		}
		shares[row].add(isTrue)
	}
	for _, p := range prompts {
		told := l.hook(p.Scope, p.Query)
		if len(p.Refs) > 0 {
			count(p, "recall@5", slices.Contains(l.topFive(p.Scope, p.Query), p.Refs[0]))
			count(p, "the hook gives its note", slices.Contains(told, p.Refs[0]))
			continue
		}
		count(p, "the hook gives anything", len(told) > 0)
		if p.language() != "en" && p.Group == "unrelated" {
			count(p, "the hook gives anything from English notes", len(l.hook(english, p.Query)) > 0)
		}
	}
	printTable(shares)
}
