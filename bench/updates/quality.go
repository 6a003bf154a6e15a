package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/bench/internal/must"
	"github.com/loam-memory/loam/internal/coding/hook"
	"github.com/loam-memory/loam/memory"
)

// The measures, in the order in which they are printed.
const (
	newerFirst       = "Updates: the newer fact ranks first"
	olderFirst       = "Updates: the older fact ranks first"
	newerAbove       = "Updates: the newer ranks above the older, where recall finds either"
	askedAbove       = "Compatible pairs: the fact that was asked about ranks above the other, where recall finds either"
	olderAlone       = "Updates: the hook gives the older fact without the newer"
	newerGiven       = "Updates: the hook gives the newer fact"
	updateMarked     = "Updates marked"
	alikeMarked      = "Updates marked, of those whose facts share two content words or more"
	compatibleMarked = "Hard compatible pairs marked"
	duplicateMarked  = "Duplicates marked as such"
	backgroundMarked = "Other facts marked"
	noteMarked       = "Facts of bench/notes marked"
)

var measures = []string{
	newerFirst, olderFirst, newerAbove, askedAbove, olderAlone, newerGiven,
	updateMarked, alikeMarked, compatibleMarked, duplicateMarked, backgroundMarked, noteMarked,
}

// A tally counts, for each measure, the cases that it was true of and all the cases.
type tally map[string]struct{ yes, all int }

func (t tally) add(measure string, isTrue bool) {
	count := t[measure]
	count.all++
	if isTrue {
		count.yes++
	}
	t[measure] = count
}

func reportQuality(setups []setup, pairs set, printMisses bool) {
	var tallies []tally
	var names []string
	for _, s := range setups {
		t := tally{}
		s.measurePairs(pairs, t, printMisses)
		s.measureNotes(t)
		tallies = append(tallies, t)
		names = append(names, s.name)
	}
	fmt.Printf("| | %s |\n|%s\n", strings.Join(names, " | "), strings.Repeat("---|", 1+len(setups)))
	for _, measure := range measures {
		fmt.Printf("| %s |", measure)
		for _, t := range tallies {
			fmt.Printf(" %.1f%% of %d |", 100*float64(t[measure].yes)/float64(t[measure].all), t[measure].all)
		}
		fmt.Println()
	}
}

// A filled engine holds a set's facts, and has compared them.
type filled struct {
	*loam.Engine
	ids map[fact]string
}

func (s setup) fill(with set) filled {
	e := filled{Engine: s.open(), ids: map[fact]string{}}
	drafts := with.drafts()
	for batch := range slices.Chunk(drafts, 500) {
		for i, stored := range must.Get(e.RememberAll(ctx, caller, batch)) {
			e.ids[fact{batch[i].Scope, batch[i].Text}] = stored.Memory.ID
		}
	}
	must.Get(e.Upkeep(ctx, caller, loam.UpkeepOptions{}))
	return e
}

func (e filled) get(f fact) memory.Memory { return must.Get(e.Get(ctx, caller, e.ids[f])) }

// isMarked reports whether a fact is said to be replaced, disputed or repeated by any other.
func (e filled) isMarked(f fact) bool {
	m := e.get(f)
	return len(m.Newer)+len(m.Conflicts)+len(m.Duplicates) > 0
}

func (s setup) measurePairs(pairs set, t tally, printMisses bool) {
	e := s.fill(pairs)
	defer e.Close()
	for i, p := range pairs.pairs {
		old, newID := e.get(fact{p.Scope, p.Old}), e.ids[fact{p.Scope, p.New}]
		replaced, repeated := slices.Contains(old.Newer, newID), slices.Contains(old.Duplicates, newID)
		results := must.Get(e.Recall(ctx, caller, loam.Query{Text: p.Question, Filter: loam.Filter{Scope: p.Scope}})).Results
		oldPlace, newPlace := placeOf(old.ID, results), placeOf(newID, results)
		var miss string
		switch p.Label {
		case "update":
			told := s.promptHook(e.Engine, p, i)
			givesOld, givesNew := strings.Contains(told, "["+old.ID+"]"), strings.Contains(told, "["+newID+"]")
			t.add(newerFirst, newPlace == 1)
			t.add(olderFirst, oldPlace == 1)
			if oldPlace != newPlace {
				t.add(newerAbove, newPlace < oldPlace)
			}
			t.add(olderAlone, givesOld && !givesNew)
			t.add(newerGiven, givesNew)
			t.add(updateMarked, replaced)
			if p.sharedWords() >= 2 {
				t.add(alikeMarked, replaced)
			}
			if oldPlace < newPlace || givesOld && !givesNew {
				miss = fmt.Sprintf("marked %t, places %d and %d, hook %t and %t", replaced, oldPlace, newPlace, givesOld, givesNew)
			}
		case "compatible":
			t.add(compatibleMarked, replaced || repeated)
			if oldPlace != newPlace {
				t.add(askedAbove, oldPlace < newPlace)
			}
			if replaced || repeated {
				miss = "marked"
			}
		case "duplicate":
			t.add(duplicateMarked, repeated)
			if !repeated {
				miss = fmt.Sprintf("marked as an update %t", replaced)
			}
		}
		if printMisses && miss != "" {
			fmt.Printf("%s, %s: %s\n\t%s\n\t%s\n\t%s\n", s.name, p.Label, miss, p.Old, p.New, p.Question)
		}
	}
	for _, f := range pairs.background {
		t.add(backgroundMarked, e.isMarked(f))
	}
}

// placeOf returns the place of a memory among results, counting from 1, or 99 if it is not there.
func placeOf(id string, results []loam.Result) int {
	if i := slices.IndexFunc(results, func(r loam.Result) bool { return r.ID == id }); i >= 0 {
		return i + 1
	}
	return 99
}

func (s setup) measureNotes(t tally) {
	notes := readNotes()
	e := s.fill(notes)
	defer e.Close()
	for _, f := range notes.background {
		t.add(noteMarked, e.isMarked(f))
	}
}

// promptHook returns what an agent is told when a pair's question is the first prompt of a conversation.
func (s setup) promptHook(e *loam.Engine, p pair, n int) string {
	event := hook.Event{Name: "UserPromptSubmit", Session: fmt.Sprint(s.name, n), Prompt: p.Question}
	notes := must.Get(event.OpenNotes(ctx, s.dir))
	defer notes.Close()
	h := hook.Hook{Event: event, Engine: e, Caller: caller, Scope: p.Scope, Notes: notes}
	told, _, err := h.Run(ctx)
	must.Do(err)
	return told
}
