package main

import (
	"slices"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/bench/internal/must"
	"github.com/loam-memory/loam/internal/search/text"
	"github.com/loam-memory/loam/memory"
)

// measureLearning compares the facts that were learned from each turn with the turn's durable quotes.
func (s setup) measureLearning(e *loam.Engine, w world) {
	learned := learnedByTurn(e, w.turns)
	for i, t := range w.turns {
		for _, fact := range learned[i] {
			isDurable := slices.ContainsFunc(t.Durable, func(d durable) bool { return overlap(fact, d.Quote) })
			s.want(learnedDurable, isDurable, fact)
		}
		for _, d := range t.Durable {
			isLearned := slices.ContainsFunc(learned[i], func(fact string) bool { return overlap(fact, d.Quote) })
			s.want(durableLearned, isLearned, d.Kind, d.Quote)
			if d.Kind == "instruction" || d.Kind == "preference" {
				s.count(statedLearned, isLearned)
			}
		}
	}
}

// learnedByTurn returns the texts of the learned facts, by the number of the turn that is their evidence.
func learnedByTurn(e *loam.Engine, turns []turn) map[int][]string {
	filter := loam.Filter{Scope: scope, Tags: []string{"learned"}, All: true}
	page := must.Get(e.List(ctx, caller, loam.Listing{Limit: 1000, Filter: filter}))
	learned := map[int][]string{}
	for _, m := range page.Memories {
		link := slices.IndexFunc(m.Links, func(l memory.Link) bool { return l.Type == memory.DerivedFrom })
		evidence := must.Get(e.Get(ctx, caller, m.Links[link].To))
		i := slices.IndexFunc(turns, func(t turn) bool {
			return t.Session == evidence.Session && t.At.Equal(evidence.At) && overlap(t.User, evidence.Text)
		})
		if i < 0 {
			panic("a fact was learned from no turn")
		}
		learned[i] = append(learned[i], m.Text)
	}
	return learned
}

// overlap reports whether the longer of two texts has 60% of the words of the shorter.
func overlap(a, b string) bool {
	inA, inB := words(a), words(b)
	return max(shareOf(inA, inB), shareOf(inB, inA)) >= 0.6
}

// holds reports whether a text has 80% of a quote's content words. It is stricter than overlap, since
// the text may be any in the store.
func holds(s, quote string) bool { return shareOf(contentWords(quote), contentWords(s)) >= 0.8 }

// says reports whether one of the memories holds a quote.
func says(memories []memory.Memory, quote string) bool {
	return slices.ContainsFunc(memories, func(m memory.Memory) bool { return holds(m.Text, quote) })
}

// shareOf returns the share of the wanted words that are in have.
func shareOf(wanted, have map[string]bool) float64 {
	shared := 0
	for word := range wanted {
		if have[word] {
			shared++
		}
	}
	return float64(shared) / float64(max(1, len(wanted)))
}

func words(s string) map[string]bool {
	set := map[string]bool{}
	for _, term := range text.Terms(s) {
		set[term.Text] = true
	}
	return set
}

func contentWords(s string) map[string]bool {
	set := map[string]bool{}
	for _, term := range text.Terms(s) {
		if term.Class != text.Stop {
			set[term.Text] = true
		}
	}
	return set
}
