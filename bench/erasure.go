package main

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/bench/internal/must"
)

// writerPause is the time between one commit of the other writer and its next.
const writerPause = time.Millisecond

// runErasure measures the given number of erasures in each of several ways, each of one fact.
// It returns the median in a running process, which later trials get as first.
func (t *trial) runErasure(erasures int, first time.Duration) time.Duration {
	file, _ := t.writeCorpus()
	t.runLoam("import", file)
	t.engine = t.open("loam.db")
	victims := slices.Collect(slices.Chunk(t.facts(4*erasures), erasures))
	recall := func() {
		question, _ := t.corpus.question()
		must.Get(t.engine.Recall(t.ctx, caller, loam.Query{Text: question, Filter: loam.Filter{Scope: scope}}))
	}

	var erase, before, after, process []time.Duration
	recall()
	for _, id := range victims[0] {
		before = append(before, timed(recall))
		erase = append(erase, timed(func() { t.erase(id) }))
		after = append(after, timed(recall))
	}
	median := percentile(erase, 50)
	rows := []row{
		{name: "Erasing one memory, p50", time: median, baseline: first, against: "at the first size"},
		compare("The next recall", pair{after, before}, 50, "the one before"),
	}
	rows = append(rows, t.measureWaits("A writer in the same engine", t.engine, victims[1])...)
	other := t.open("loam.db")
	rows = append(rows, t.measureWaits("A writer in another engine", other, victims[2])...)
	must.Do(other.Close())
	must.Do(t.engine.Close())
	for _, id := range victims[3] {
		process = append(process, t.runLoam("erase", "--yes", id).Time)
	}
	rows = append(rows, row{name: "`loam erase` process, p50", time: percentile(process, 50)})

	fmt.Printf("\n%d memories, %d erasures for each row\n\n", t.size, erasures)
	printRows(rows, nil)
	return median
}

func (t *trial) erase(id string) {
	if must.Get(t.engine.Erase(t.ctx, caller, loam.Erasure{IDs: []string{id}})).Erased != 1 {
		panic(id + " was not erased")
	}
}

// measureWaits finds the writer's slowest commit during each erasure. As a control, the writer
// then goes on for as long again with no erasure, which also gives the ordinary commit.
func (t *trial) measureWaits(name string, writer *loam.Engine, victims []string) []row {
	var longest, longestAlone, ordinary []time.Duration
	for _, id := range victims {
		var took time.Duration
		during := t.commitsDuring(writer, func() { took = timed(func() { t.erase(id) }) })
		alone := t.commitsDuring(writer, func() { time.Sleep(took) })
		longest = append(longest, slices.Max(during))
		longestAlone = append(longestAlone, slices.Max(alone))
		ordinary = append(ordinary, alone...)
	}
	beside := func(what string, wait time.Duration) row {
		return row{name: name + ": " + what, time: wait, baseline: percentile(ordinary, 50), against: "ordinary commit"}
	}
	return []row{
		beside("longest wait in an erasure, p50", percentile(longest, 50)),
		beside("longest wait in any erasure", slices.Max(longest)),
		beside("longest wait with no erasure", slices.Max(longestAlone)),
	}
}

// commitsDuring has writer remember facts in the benchmark's scope while work runs, and times each.
func (t *trial) commitsDuring(writer *loam.Engine, work func()) (commits []time.Duration) {
	var done atomic.Bool
	var writing sync.WaitGroup
	writing.Go(func() {
		for len(commits) == 0 || !done.Load() {
			text := t.corpus.next().Text
			commits = append(commits, timed(func() { t.remember(writer, text) }))
			time.Sleep(writerPause)
		}
	})
	work()
	done.Store(true)
	writing.Wait()
	return commits
}
