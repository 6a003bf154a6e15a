package main

import (
	"fmt"
	"strings"
)

// The measures, in the order in which they are printed.
const (
	topBefore       = "The needed fact is in recall's top three, before capture"
	topAfter        = "The same, after capture"
	chatOnTop       = "Where only chat has the answer, it is in recall's top three"
	hookFact        = "The hook gives the needed fact"
	eitherFact      = "The hook or the briefing gives the needed fact"
	hookChat        = "The hook gives the answer that only chat has"
	hookSaid        = "The hook or the briefing gives what the user said that a prompt needs"
	hookNoise       = "The hook gives anything for a prompt that needs nothing"
	notesParaphrase = "bench/notes: the hook gives a paraphrase its note"
	notesIdentifier = "bench/notes: the hook gives an identifier its note"
	notesNoise      = "bench/notes: the hook gives anything for an unrelated prompt"
	briefed         = "Facts on how to build, test and release that are in the briefing"
	learnedDurable  = "Learned facts that are durable"
	statedLearned   = "Stated instructions and preferences that are learned"
	durableLearned  = "Durable statements of any kind that are learned"
	inContext       = "A needed preference is in a new conversation's context of 1,000 tokens"
)

var measures = []string{
	topBefore, topAfter, chatOnTop, hookFact, eitherFact, hookChat, hookSaid, hookNoise,
	notesParaphrase, notesIdentifier, notesNoise,
	briefed, learnedDurable, statedLearned, durableLearned, inContext,
}

// A tally counts, for each measure, the cases that it was true of and all the cases.
type tally struct {
	label       string
	printMisses bool
	yes, all    map[string]int
}

func newTally(label string, printMisses bool) *tally {
	return &tally{label: label, printMisses: printMisses, yes: map[string]int{}, all: map[string]int{}}
}

// want counts a case of a measure that should be true. The details describe the case.
func (t *tally) want(measure string, isTrue bool, details ...string) {
	t.count(measure, isTrue)
	if !isTrue {
		t.miss(measure, details)
	}
}

// avoid counts a case of a measure that should be false.
func (t *tally) avoid(measure string, isTrue bool, details ...string) {
	t.count(measure, isTrue)
	if isTrue {
		t.miss(measure, details)
	}
}

func (t *tally) count(measure string, isTrue bool) {
	t.all[measure]++
	if isTrue {
		t.yes[measure]++
	}
}

func (t *tally) miss(measure string, details []string) {
	if t.printMisses {
		fmt.Printf("%s | %s | %q\n", t.label, measure, details)
	}
}

func printTable(setups []setup) {
	fmt.Print("| |")
	for _, s := range setups {
		fmt.Printf(" %s |", s.name)
	}
	fmt.Printf("\n|%s\n", strings.Repeat("---|", 1+len(setups)))
	for _, measure := range measures {
		fmt.Printf("| %s |", measure)
		for _, s := range setups {
			fmt.Printf(" %.1f%% of %d |", 100*float64(s.yes[measure])/float64(s.all[measure]), s.all[measure])
		}
		fmt.Println()
	}
}
