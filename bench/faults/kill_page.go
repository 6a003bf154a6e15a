package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/go-cmp/cmp"

	"github.com/loam-memory/loam/memory"
)

// A page is a Markdown list, and a model of the facts that importing each edition of it has made.
type page struct {
	lines  []string
	serial int
	facts  map[string]pageFact // by text
}

type pageFact struct {
	Status  memory.Status
	Changes int
	// Replaces is the text of the line that it was changed from.
	Replaces string
}

// killPageImport edits a page again and again, and kills the imports that prune it. An import must take all
// of an edition or none.
func killPageImport(s *site) string {
	const editionsPerStore = 8
	k := s.newKiller()
	path := filepath.Join(s.root, "notes.md")
	var p page
	applied := 0
	for k.wantsMore() || k.finished < 2 {
		if k.finished%editionsPerStore == 0 {
			s.startAfresh()
			s.mustRun("upkeep") // so that there is a store to export
			p = page{facts: map[string]pageFact{}}
		}
		before := maps.Clone(p.facts)
		s.edit(&p)
		check(os.WriteFile(path, []byte("- "+strings.Join(p.lines, "\n- ")+"\n"), 0o600))
		for wasKilled := true; wasKilled; {
			_, wasKilled = k.runOnce(s.command("loam", "import", path, "--prune", "--embedder", "none"))
			stored := readPageFacts(s.mustRun("export"))
			if wasKilled && maps.Equal(stored, before) {
				continue
			}
			diff := cmp.Diff(p.facts, stored)
			require(diff == "", "an import took neither all nor none of a page (-all +stored):\n%.3000s", diff)
			if wasKilled {
				applied++
			}
			before = stored
		}
		complaint := s.doctor()
		require(complaint == "", "after an import: %s", complaint)
	}
	return fmt.Sprintf("%s; after %d kills the edition was there whole, and after the rest not at all", k.tally(), applied)
}

// edit removes some of the first lines of a page, changes some in the middle, and adds some at the end. Every other
// line stays, so no new line is in the place of a removed one.
func (s *site) edit(p *page) {
	var lines []string
	for i, line := range p.lines {
		fact := p.facts[line]
		switch {
		case i%2 == 1 || s.random.IntN(2) == 0:
			lines = append(lines, line)
		case i < len(p.lines)/2:
			p.facts[line] = pageFact{memory.Archived, fact.Changes + 2, fact.Replaces} // noted as removed, and then archived
		default:
			p.serial++
			changed := fmt.Sprint(line[:strings.LastIndex(line, " ")+1], p.serial)
			p.facts[line] = pageFact{memory.Superseded, fact.Changes + 1, fact.Replaces}
			p.facts[changed] = pageFact{memory.Active, 1, line}
			lines = append(lines, changed)
		}
	}
	for range 20 {
		p.serial++
		added := fmt.Sprintf("w0n%06dx keeps its a%[1]d and its b%[1]d in c%[1]d for %[1]d", p.serial)
		p.facts[added] = pageFact{Status: memory.Active, Changes: 1}
		lines = append(lines, added)
	}
	p.lines = lines
}

func readPageFacts(export string) map[string]pageFact {
	rows := readRows(export)
	texts := map[string]string{}
	for _, r := range rows {
		texts[r.ID] = r.Text
	}
	facts := map[string]pageFact{}
	for _, r := range rows {
		fact := pageFact{Status: r.Status, Changes: len(r.History)}
		for _, l := range r.Links {
			fact.Replaces += texts[l.To]
		}
		facts[r.Text] = fact
	}
	require(len(facts) == len(rows), "a line is stored twice")
	return facts
}
