package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/bench/internal/must"
)

// mostForTantivy is the largest size at which Tantivy is measured too.
const mostForTantivy = 1_000_000

// A wordsTrial measures warm recall by words at one size after another, beside Tantivy. It never holds
// the corpus, so this process's peak memory is that of an engine which answers recalls.
type wordsTrial struct {
	python string
	texts  string        // the file of texts to use, if any
	keep   string        // if set, the folder in which stores are kept for later runs
	last   time.Duration // the median at the size before
}

func (w *wordsTrial) run(t trial) {
	if w.keep != "" {
		t.dir = filepath.Join(w.keep, strconv.Itoa(t.size))
		must.Do(os.MkdirAll(t.dir, 0o700))
	}
	corpusFile := filepath.Join(t.dir, "corpus.jsonl")
	if _, err := os.Stat(filepath.Join(t.dir, "loam.db")); err != nil {
		t.importCorpus(corpusFile)
	}
	var peer *tantivy
	if t.size <= mostForTantivy {
		peer = startTantivy(w.python, corpusFile, filepath.Join(t.dir, "tantivy"))
		defer peer.stop()
	}
	t.corpus = newCorpus(w.texts) // so that every size has the same questions
	for range min(t.size, sampledTexts) {
		t.corpus.next()
	}
	question, _ := t.corpus.question()
	t.coldRecall(question) // which builds the index, if the import has not
	times := t.takeTurns(peer)

	if w.last == 0 {
		fmt.Print("\n| Memories | Loam, p50 | p95 | Tantivy, p50 | p95 | Ratio, p50 | Growth | Loam's peak memory |\n")
		fmt.Print("|--:|--:|--:|--:|--:|--:|--:|--:|\n")
	}
	median := percentile(times.loam, 50)
	fmt.Printf("| %d | %s | %s |", t.size, duration(median), duration(percentile(times.loam, 95)))
	if peer != nil {
		theirs := percentile(times.baseline, 50)
		fmt.Printf(" %s | %s | %.2f× the time |", duration(theirs), duration(percentile(times.baseline, 95)), float64(median)/float64(theirs))
	} else {
		fmt.Print(" | | |")
	}
	fmt.Printf(" %.1f× | %.0f MB |\n", float64(median)/float64(cmp.Or(w.last, median)), float64(ownPeakMemory())/1e6)
	w.last = median
	debug.FreeOSMemory()
}

// importCorpus writes the corpus to a file, one memory at a time, and imports that.
func (t *trial) importCorpus(path string) {
	file := must.Get(os.Create(path))
	out := bufio.NewWriter(file)
	for range t.size {
		must.Do(json.NewEncoder(out).Encode(t.corpus.next()))
	}
	must.Do(out.Flush())
	must.Do(file.Close())
	t.importFile(path)
}

// takeTurns asks each question of Loam, and then of the peer if there is one.
func (t *trial) takeTurns(peer *tantivy) (times pair) {
	const warmUp = 100
	engine := t.open("loam.db")
	defer engine.Close()
	for i := range warmUp + t.queries {
		question, words := t.corpus.question()
		var answer loam.Recalled
		mine := timed(func() {
			answer = must.Get(engine.Recall(t.ctx, caller, loam.Query{Text: question, Filter: loam.Filter{Scope: scope}}))
		})
		var texts []string
		var theirs time.Duration
		if peer != nil {
			texts, theirs = peer.top(words)
		}
		if len(answer.Results) == 0 || peer != nil && (len(texts) == 0 || len(answer.Results) < len(texts)) {
			panic(fmt.Sprintf("%q has %d results, and in Tantivy %d", question, len(answer.Results), len(texts)))
		}
		if i >= warmUp {
			times.loam = append(times.loam, mine)
			times.baseline = append(times.baseline, theirs)
		}
	}
	return times
}
