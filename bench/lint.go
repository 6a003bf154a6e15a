package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/bench/internal/must"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/promote"
)

// runLint times two passes of a real "loam lint" over the same docs, each with new facts to
// propose. A pass does not use the memories' own vectors, so the memories are not embedded.
func (t *trial) runLint(pages int, model string) {
	t.measureImport()
	defer t.fts.db.Close()
	docs := filepath.Join(t.dir, "docs")
	must.Do(os.Mkdir(docs, 0o700))
	for i := range pages {
		var page strings.Builder
		for section := range 3 {
			fmt.Fprintf(&page, "## Part %d\n\n%s %s\n\n", section, t.corpus.text(), t.corpus.text())
		}
		must.Do(os.WriteFile(filepath.Join(docs, fmt.Sprint(i, ".md")), []byte(page.String()), 0o600))
	}
	for _, args := range []string{"init -q", "add .", "-c user.name=bench -c user.email=bench@localhost commit -qm docs"} {
		must.Get(exec.Command("git", append([]string{"-C", docs}, strings.Fields(args)...)...).Output())
	}

	t.model = model
	var passes [2]process
	for i := range passes {
		engine := t.open("loam.db")
		for range 5 {
			id := must.Get(engine.Remember(t.ctx, caller, loam.Draft{Scope: scope, Text: t.corpus.text(), Importance: 4})).Memory.ID
			for use := range 5 {
				must.Get(engine.MarkUsed(t.ctx, memory.Caller{Tenant: caller.Tenant, Agent: fmt.Sprint(use)}, id))
			}
		}
		must.Do(engine.Close())
		passes[i] = t.runLoam("lint", "--docs", docs)
		var report promote.Report
		must.Do(json.Unmarshal(passes[i].Output, &report))
		if len(report.Proposed) == 0 || len(report.Warnings) > 0 {
			panic(fmt.Sprintf("pass %d proposed %d facts, and warned %q", i+1, len(report.Proposed), report.Warnings))
		}
	}
	fmt.Printf("\nOver %d memories and %d pages, the first pass takes %s and the second %s: %.3f of it.\n",
		t.size, pages, duration(passes[0].Time), duration(passes[1].Time), float64(passes[1].Time)/float64(passes[0].Time))
}
