package said

import (
	"slices"
	"strings"

	"github.com/loam-memory/loam/internal/search/text"
)

// KindOf returns the kind of a stored fact, going by how it opens.
func KindOf(fact string) Kind {
	fact = startOf(fact)
	if forms().aboutTheUser.MatchString(simplify(fact)) {
		return Personal
	}
	if OpensWithInstruction(fact) {
		return Instruction
	}
	if found := Durable(fact); len(found) > 0 && found[0].Kind == Personal {
		return Personal
	}
	return Other
}

// OpensWithInstruction reports whether a stored fact is a standing instruction. Many facts describe
// something and then say "must" or "never", and those are not.
func OpensWithInstruction(fact string) bool {
	fact = startOf(fact)
	if !hasEarlyCue(fact) {
		return false
	}
	statements := Durable(fact)
	if len(statements) == 0 || statements[0].Kind != Instruction {
		return false
	}
	start := strings.Index(strings.ToLower(fact), strings.ToLower(statements[0].Text))
	return 0 <= start && start <= len("from now on, please ")
}

// startOf returns as much of a fact as one statement can take.
func startOf(fact string) string {
	return text.Opening(fact, mostBytes)
}

// instructionCues are words of which an instruction has one near its start.
var instructionCues = strings.Fields("always never don't don’t dont not no from please must should avoid prefer stop " +
	"when whenever every use keep going future call address refer ask")

// hasEarlyCue is a quick first test of whether a fact opens with an instruction. The full one is too slow for every fact.
func hasEarlyCue(fact string) bool {
	words := strings.Fields(strings.ToLower(fact))
	return slices.ContainsFunc(words[:min(len(words), 4)], func(word string) bool {
		return slices.Contains(instructionCues, strings.Trim(word, ",:"))
	})
}
