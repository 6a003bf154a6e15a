package main

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/bench/internal/must"
	"github.com/loam-memory/loam/internal/search/claim"
)

// A pair is two facts, of which New was written later, and a question that Old answered.
type pair struct {
	Scope, Old, New, Question string
	// Label is "update", "compatible" or "duplicate".
	Label string
}

// sharedWords counts the content words that both facts have.
func (p pair) sharedWords() (shared int) {
	newTerms := claim.Parse(p.New).Terms()
	for _, term := range claim.Parse(p.Old).Terms() {
		if slices.Contains(newTerms, term) {
			shared++
		}
	}
	return shared
}

// A fact is one that replaces nothing, and that nothing replaces.
type fact struct{ Scope, Text string }

// A set is some pairs, and the other facts that they are placed among.
type set struct {
	pairs      []pair
	background []fact
}

func readSet(dir string) set {
	s := set{pairs: readAll[pair](dir, "pairs*.jsonl"), background: readAll[fact](dir, "background*.jsonl")}
	if len(s.pairs) == 0 {
		panic("there are no pairs in " + dir)
	}
	return s
}

func readNotes() set {
	return set{background: readAll[fact](filepath.Join("bench", "notes"), "memories.jsonl")}
}

func readAll[T any](dir, pattern string) (all []T) {
	for _, path := range must.Get(filepath.Glob(filepath.Join(dir, pattern))) {
		file := must.Get(os.Open(path))
		for lines := json.NewDecoder(file); lines.More(); {
			var line T
			must.Do(lines.Decode(&line))
			all = append(all, line)
		}
		must.Do(file.Close())
	}
	return all
}

// drafts returns all the set's facts in order of date. Each has a random time in one year, the same on
// every run, and a pair's facts are at least a month apart.
func (s set) drafts() []loam.Draft {
	const month = 30 * 24 * time.Hour
	random := rand.New(rand.NewPCG(1, 2))
	within := func(from time.Time, months time.Duration) time.Time {
		return from.Add(time.Duration(random.Int64N(int64(months * month)))).Truncate(time.Second)
	}
	start := time.Now().Add(-13 * month)
	var drafts []loam.Draft
	for _, f := range s.background {
		drafts = append(drafts, loam.Draft{Scope: f.Scope, Text: f.Text, At: within(start, 12)})
	}
	for _, p := range s.pairs {
		old := loam.Draft{Scope: p.Scope, Text: p.Old, At: within(start, 6)}
		drafts = append(drafts, old, loam.Draft{Scope: p.Scope, Text: p.New, At: within(old.At.Add(month), 5)})
	}
	slices.SortStableFunc(drafts, func(a, b loam.Draft) int { return a.At.Compare(b.At) })
	return drafts
}
