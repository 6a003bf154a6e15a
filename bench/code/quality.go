package main

import (
	"fmt"
	"os"
	"path"

	"github.com/loam-memory/loam/internal/coding/anchor"
	"github.com/loam-memory/loam/memory"
)

// An outcome is a fact, and whether Loam marked it in the new release.
type outcome struct {
	fact
	marked bool
}

func reportQuality(scratch string, projects []project, most int, seed uint64, misses bool) {
	fmt.Println("| Marked | Gone or moved | Still holds | Names nothing |\n|---|---|---|---|")
	var all []outcome
	for _, p := range projects {
		outcomes := measure(newFolder(scratch), p, most, seed)
		printRow(fmt.Sprintf("%s %s to %s", path.Base(p.name), p.old, p.new), outcomes)
		all = append(all, outcomes...)
	}
	printRow("All", all)
	byKind := map[*kind][]outcome{}
	for _, o := range all {
		byKind[o.kind] = append(byKind[o.kind], o)
	}
	for _, k := range kinds {
		printRow(k.name, byKind[k])
	}
	for _, o := range all {
		if misses && o.marked != (o.label == goneOrMoved) {
			fmt.Fprintf(os.Stderr, "marked %t: %s\n", o.marked, o.text)
		}
	}
}

// measure stores facts in a checkout of a project's old release, and checks them once the new one is committed.
func measure(scratch string, p project, most int, seed uint64) []outcome {
	oldRoot := p.language.fetch(newFolder(scratch), p.name, p.old)
	newRoot := p.language.fetch(newFolder(scratch), p.name, p.new)
	read := func(root string) release {
		return describe(filesUnder(root), p.language.parse(scratch, root), commandsOf(root))
	}
	facts := stateFacts(read(oldRoot), read(newRoot), most, seed)

	repository := newRepository(scratch)
	commitRelease(repository, oldRoot, p.old)
	checkout := anchor.Open(repository, "", func() string { return "repo/bench" })
	var memories []*memory.Memory
	for _, f := range facts {
		anchors := checkout.Anchor(ctx, f.text)
		memories = append(memories, &memory.Memory{Kind: memory.Fact, Status: memory.Active, Text: f.text, Anchors: anchors})
	}
	commitRelease(repository, newRoot, p.new)
	checkout.Check(ctx, memories...)
	var outcomes []outcome
	for i, m := range memories {
		outcomes = append(outcomes, outcome{facts[i], len(m.Stale) > 0})
	}
	return outcomes
}

func printRow(name string, outcomes []outcome) {
	total, marked := map[label]int{}, map[label]int{}
	for _, o := range outcomes {
		total[o.label]++
		if o.marked {
			marked[o.label]++
		}
	}
	fmt.Printf("| %s |", name)
	for _, l := range []label{goneOrMoved, holds, namesNothing} {
		if total[l] > 0 {
			fmt.Printf(" %.1f%% of %d", 100*float64(marked[l])/float64(total[l]), total[l])
		}
		fmt.Print(" |")
	}
	fmt.Println()
}
