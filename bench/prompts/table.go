package main

import (
	"fmt"
	"maps"
	"slices"
)

// A share counts the cases that a measure was true of, and all the cases.
type share struct{ yes, all int }

func (s *share) add(isTrue bool) {
	s.all++
	if isTrue {
		s.yes++
	}
}

func printTable(shares map[string]*share) {
	fmt.Println("| Language | Prompts | Measure | Share |\n|---|---|---|---|")
	for _, row := range slices.Sorted(maps.Keys(shares)) {
		s := shares[row]
		fmt.Printf("| %s | %.1f%% of %d |\n", row, 100*float64(s.yes)/float64(s.all), s.all)
	}
}
