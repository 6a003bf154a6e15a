package briefing

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// ProcedureWords holds, for each thing that is done in every repository, the English words for it.
var ProcedureWords = []string{
	"build builds building compile",
	"test tests testing pytest",
	"release releases releasing deploy deploys publish",
	"lint linter pushing committing",
}

var (
	// command matches text in backticks that has an argument, or a well-known tool with its argument.
	command = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("`[^` ]+ [^`]+`|\\./[\\w./-]+( [\\w-]+)?|\\b(pytest|tox)\\b|" +
			`\b(make|just|go|cargo|npm|pnpm|yarn|bun|uv|poetry|mvn|gradle|bazel|cmake|dotnet|mix|rake|docker) ` +
			`(run [\w:-]+|(build|test|check|lint|release|deploy|publish|install|compose)\b)`)
	})
	// plainWord matches a word, and leaves the parts of a path or an identifier together.
	plainWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[a-z]+([/_][a-z]+)*`) })
)

// procedures returns the candidates that best say how to build, test, release and check: the best for
// each, and then a second for each that also has a command.
func procedures(candidates []*Candidate) []*Candidate {
	signs := make([]procedureSigns, len(candidates))
	for i, c := range candidates {
		signs[i] = signsOf(c.Memories[0].Text, c.Memories[0].Key)
	}
	var found []*Candidate
	for _, needsCommand := range []bool{false, true} {
		for _, words := range ProcedureWords {
			names := strings.Fields(words)
			var best *Candidate
			bestScore := 1
			for i, c := range candidates {
				if needsCommand && len(signs[i].commands) == 0 {
					continue
				}
				if score := signs[i].score(names); score > bestScore && !slices.Contains(found, c) {
					best = c
					bestScore = score
				}
			}
			if best != nil {
				found = append(found, best)
			}
		}
	}
	return found
}

// procedureSigns are the words of a fact that can show it to be a procedure.
type procedureSigns struct {
	key, firstSentence, commands []string
}

func signsOf(fact, key string) procedureSigns {
	words := func(s string) []string { return plainWord().FindAllString(strings.ToLower(s), -1) }
	fact = opening(fact)
	first, _, _ := strings.Cut(fact, ". ")
	commands := strings.Join(command().FindAllString(fact, -1), " ")
	return procedureSigns{key: words(key), firstSentence: words(first), commands: words(commands)}
}

// score says how plainly a fact tells how to do what has one of the names. It is 2 or more if the fact
// opens with the name, or gives a command for it.
func (s procedureSigns) score(names []string) int {
	hasName := func(words []string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(names, word) })
	}
	score := 0
	if hasName(s.key) || hasName(s.firstSentence[:min(len(s.firstSentence), 3)]) {
		score += 2
	}
	if hasName(s.commands) {
		score++
	}
	if len(s.commands) > 0 && (hasName(s.firstSentence) || hasName(s.commands)) {
		score += 2
	}
	// "Run the tests with" is about all of them, and "S3 tests are" about a few.
	for _, word := range s.firstSentence {
		if slices.Contains(names, word) {
			return score + 2
		}
		isTool := len(s.commands) > 0 && word == s.commands[0]
		if !isTool && !slices.Contains(leadingWords, word) {
			break
		}
	}
	return score
}

var leadingWords = strings.Fields("to run the all we you unit use always")
