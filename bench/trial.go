package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/bench/internal/must"
	"github.com/loam-memory/loam/embedding"
	"github.com/loam-memory/loam/memory"
	_ "github.com/loam-memory/loam/store/sqlite"
)

// A trial runs every measurement at one size. Loam and its baseline are measured alternately, so
// that other load on the machine affects both.
type trial struct {
	ctx           context.Context
	binary, dir   string
	size, queries int
	corpus        *corpus
	// embedder and model, which is its folder, are set when measuring recall by meaning.
	embedder embedding.Embedder
	model    string

	fts    *fts
	engine *loam.Engine
	results
}

var caller = memory.Caller{Tenant: "default", User: "bench", Agent: "bench"}

func (t *trial) run() *results {
	t.measureImport()
	defer t.fts.db.Close()
	runtime.GC()

	t.engine = t.open("loam.db")
	t.warm = t.measureRecall(func() {})
	t.measureCold()
	t.mixed = t.measureRecall(func() {
		text := t.corpus.next().Text
		t.remember(t.engine, text)
		t.fts.add(text)
	})
	t.measureWrites()
	t.revised = t.measureRecall(func() {})
	victim := t.facts(1)[0]
	must.Do(t.engine.Close())

	must.Do(os.RemoveAll(filepath.Join(t.dir, "cache")))
	question, _ := t.corpus.question()
	t.uncached = t.coldRecall(question)
	t.erased = t.runLoam("erase", "--yes", victim)
	return &t.results
}

func (t *trial) open(name string) *loam.Engine {
	opts := loam.Options{CacheDir: filepath.Join(t.dir, "cache"), Embedder: t.embedder, EmbedOnDemand: true}
	return must.Get(loam.Open(t.ctx, filepath.Join(t.dir, name), opts))
}

// writeCorpus writes the trial's memories to a file of JSON Lines.
func (t *trial) writeCorpus() (path string, texts []string) {
	file := must.Get(os.Create(filepath.Join(t.dir, "corpus.jsonl")))
	out := bufio.NewWriter(file)
	texts = make([]string, t.size)
	for i := range texts {
		m := t.corpus.next()
		texts[i] = m.Text
		must.Do(json.NewEncoder(out).Encode(m))
	}
	must.Do(out.Flush())
	must.Do(file.Sync())
	must.Do(file.Close())
	return file.Name(), texts
}

// measureImport fills the store and the baseline with the corpus. The baseline must then be closed.
func (t *trial) measureImport() {
	t.memories = t.size
	t.fts = openFTS(filepath.Join(t.dir, "fts.db"))
	file, texts := t.writeCorpus()
	t.ftsInsert = timed(func() { t.fts.add(texts...) })
	must.Get(t.fts.db.Exec("INSERT INTO words (words) VALUES ('optimize')"))
	t.importFile(file)
	t.fileSize = must.Get(os.Stat(filepath.Join(t.dir, "loam.db"))).Size()
}

func (t *trial) importFile(path string) {
	t.imported = t.runLoam("import", path)
	var result loam.Imported
	must.Do(json.Unmarshal(t.imported.Output, &result))
	if result.Created < t.size*99/100 {
		panic(fmt.Sprintf("only %d of %d memories were stored", result.Created, t.size))
	}
}

func (t *trial) measureRecall(between func()) (r pair) {
	const warmUp = 10
	for i := range warmUp + t.queries {
		between()
		question, words := t.corpus.question()
		var answer loam.Recalled
		var texts []string
		mine := timed(func() {
			answer = must.Get(t.engine.Recall(t.ctx, caller, loam.Query{Text: question, Filter: loam.Filter{Scope: scope}}))
		})
		theirs := timed(func() { texts = t.fts.top(words) })
		if answer.Backlog > 0 || answer.WordsOnly != "" {
			panic("a recall did not go by meaning")
		}
		// A model may rule out memories that share only a word or two with the question.
		if len(answer.Results) < len(texts) && t.embedder == nil || len(answer.Results) == 0 {
			panic(fmt.Sprintf("%q has %d results, and in FTS5 %d", question, len(answer.Results), len(texts)))
		}
		if i >= warmUp {
			r.loam = append(r.loam, mine)
			r.baseline = append(r.baseline, theirs)
			t.matched = append(t.matched, t.fts.matches(words))
		}
	}
	return r
}

func (t *trial) measureCold() {
	for range max(1, t.queries/5) {
		question, _ := t.corpus.question()
		p := t.coldRecall(question)
		t.hook = append(t.hook, t.promptHook(question).Time)
		t.cold = append(t.cold, p.Time)
		t.coldMemory = max(t.coldMemory, p.Memory)
	}
}

func (t *trial) promptHook(prompt string) process {
	event := must.Get(json.Marshal(map[string]string{
		"hook_event_name": "UserPromptSubmit", "session_id": prompt, "cwd": t.dir, "prompt": prompt,
	}))
	p := t.runLoamWithInput(event, "hook")
	if trouble, err := os.ReadFile(filepath.Join(t.dir, "hooks.log")); err == nil {
		panic(string(trouble))
	}
	return p
}

func (t *trial) coldRecall(question string) process {
	p := t.runLoam("recall", question)
	var answer loam.Recalled
	must.Do(json.Unmarshal(p.Output, &answer))
	if len(answer.Results) == 0 || answer.Backlog > 0 || answer.WordsOnly != "" {
		panic(fmt.Sprintf("%q has no results, or none by meaning", question))
	}
	return p
}

func (t *trial) remember(engine *loam.Engine, text string) {
	must.Get(engine.Remember(t.ctx, caller, loam.Draft{Scope: scope, Text: text}))
}

func (t *trial) measureWrites() {
	small := t.open("small.db")
	defer small.Close()
	ids := t.facts(2 * t.queries)
	for i := range t.queries {
		text := t.corpus.next().Text
		t.write.loam = append(t.write.loam, timed(func() { t.remember(t.engine, text) }))
		old, next := ids[2*i], loam.Revision{Text: t.corpus.next().Text, Reason: "it changed"}
		t.supersede = append(t.supersede, timed(func() { old = must.Get(t.engine.Supersede(t.ctx, caller, old, next)).Memory.ID }))
		next.Text = t.corpus.next().Text
		t.merge = append(t.merge, timed(func() { old = must.Get(t.engine.Merge(t.ctx, caller, []string{old, ids[2*i+1]}, next)).Memory.ID }))
		t.retract = append(t.retract, timed(func() { must.Get(t.engine.Retract(t.ctx, caller, []string{old}, "a mistake")) }))
		t.write.baseline = append(t.write.baseline, timed(func() { must.Get(t.fts.bare.Exec(text)) }))
		t.writeSmall = append(t.writeSmall, timed(func() { t.remember(small, text) }))
	}
}

// facts returns the ids of n facts from all over the store.
func (t *trial) facts(n int) (ids []string) {
	for len(ids) < n {
		before := start.Add(time.Duration(1+t.corpus.rand.IntN(t.size)) * time.Minute)
		filter := loam.Filter{Scope: scope, Kinds: []memory.Kind{memory.Fact}, Before: before}
		if id := must.Get(t.engine.List(t.ctx, caller, loam.Listing{Filter: filter, Limit: 1})).Memories[0].ID; !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

func timed(f func()) time.Duration {
	began := time.Now()
	f()
	return time.Since(began)
}
