// Package briefing decides what an agent is told when a conversation starts: which facts, and what of
// the last conversation. Only [LastConversation] reads the store.
package briefing

import (
	"slices"

	"github.com/loam-memory/loam/internal/learn/said"
	"github.com/loam-memory/loam/memory"
)

// MostItemsCounted is where a briefing stops counting the items that wait for review.
const MostItemsCounted = 20

// A Candidate takes one place in a briefing, and is told whole or not at all. It is one fact, or a
// fact together with those that probably replace it.
type Candidate struct {
	Memories []memory.Memory
	// Tokens is what it costs.
	Tokens int
	// Meaning is the embedding of its first memory, or nil.
	Meaning *Meaning
}

// isPinned reports whether any of the candidate's memories is pinned.
func (c *Candidate) isPinned() bool {
	return slices.ContainsFunc(c.Memories, func(m memory.Memory) bool { return m.Pinned })
}

func (c *Candidate) salience() float64 {
	most := 0.0
	for _, m := range c.Memories {
		most = max(most, m.Salience)
	}
	return most
}

// Choose returns the facts that fit a budget of tokens. standing is the pinned facts and the instructions.
// others is how to build, test and release, and then the rest. The candidates must be in order of salience.
func Choose(candidates []*Candidate, budget int) (standing, others []memory.Memory) {
	c := &choice{left: budget, taken: map[*Candidate]bool{}}
	for _, candidate := range candidates {
		if candidate.isPinned() {
			c.take(candidate, c.left)
		}
	}
	// Instructions pile up, so they leave half of the room for the rest. They get back what the rest does not need.
	reserved := c.left / 2
	instructions := map[*Candidate]bool{}
	for _, candidate := range candidates {
		if isInstruction(candidate.Memories[0]) {
			instructions[candidate] = true
			c.take(candidate, c.left-reserved)
		}
	}
	for _, candidate := range procedures(candidates) {
		c.take(candidate, c.left)
	}
	c.spread(candidates)

	for _, candidate := range c.chosen {
		if candidate.isPinned() || instructions[candidate] {
			standing = append(standing, candidate.Memories...)
		} else {
			others = append(others, candidate.Memories...)
		}
	}
	return standing, others
}

// isInstruction reports whether a fact is tagged as a standing instruction, or opens with one.
func isInstruction(m memory.Memory) bool {
	return slices.Contains(m.Tags, string(said.Instruction)) || said.OpensWithInstruction(m.Text)
}

// A choice is the candidates that have been chosen so far, and the tokens that are left.
type choice struct {
	chosen []*Candidate
	taken  map[*Candidate]bool
	left   int
}

// take chooses a candidate, unless it is chosen already or costs more than most.
func (c *choice) take(candidate *Candidate, most int) {
	if !c.taken[candidate] && candidate.Tokens <= most {
		c.taken[candidate] = true
		c.chosen = append(c.chosen, candidate)
		c.left -= candidate.Tokens
	}
}

// repetitionCost is the salience that a fact loses by being exactly like one that is chosen. Being on
// the same topic then outweighs being new, or one step of importance, but not much use.
const repetitionCost = 0.5

// spread fills what is left of the budget. Each time, it takes the candidate that is the most salient
// once its likeness to the nearest chosen one is counted against it.
func (c *choice) spread(candidates []*Candidate) {
	topics := newTopics(candidates)
	nearest := make([]float64, len(candidates))
	compared := 0
	for {
		for _, chosen := range c.chosen[compared:] {
			topics.raise(nearest, slices.Index(candidates, chosen))
		}
		compared = len(c.chosen)

		var best *Candidate
		var bestWorth float64
		for i, candidate := range candidates {
			worth := candidate.salience() - repetitionCost*nearest[i]
			if (best == nil || worth > bestWorth) && candidate.Tokens <= c.left && !c.taken[candidate] {
				best = candidate
				bestWorth = worth
			}
		}
		if best == nil {
			return
		}
		c.take(best, c.left)
	}
}
