package main

import (
	"cmp"
	_ "embed"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// A subject is what a fact is about: a path, a function, a function in a file, or a command.
type subject struct{ path, function, command string }

// A kind is one of the four sorts of subject, with the sentences that are said of it.
type kind struct {
	name  string
	forms []string
}

var (
	aboutPath = &kind{"A path", []string{
		"Retries are handled in {path}.",
		"`{path}` must be reviewed by two people before a merge",
		"Don't edit {path} by hand, it breaks the release",
		"The slow start comes from the setup code ({path}), not from the network.",
		"When adding an option, update `{path}` too.",
		"{path}: keep the entries sorted",
		"See ./{path} for an example of the style that we want",
		"The workaround for Windows is in \"{path}\"; leave it there.",
	}}
	aboutFunction = &kind{"A function", []string{
		"`{function}` is not safe to call from two threads.",
		"Always go through {function}() rather than doing it inline",
		"The {function} function is the hot spot in profiles.",
		"We agreed to keep `{function}()` free of side effects",
		"{function} swallows errors, so check the log",
		"Empty input is rejected by {function}.",
	}}
	aboutFunctionInFile = &kind{"A function with its file", []string{
		"`{function}` in `{path}` does the validation.",
		"{function}() is defined in {path}",
		"In {path}, {function} must run before anything is written.",
		"The cache is filled by `{function}` ({path})",
		"{path} has the {function} function, which needs more tests",
		"Look at {function} in {path} when the output is out of order.",
	}}
	aboutCommand = &kind{"A make target or npm script", []string{
		"Run `{command}` before you push.",
		"CI runs {command} on every pull request",
		"If the tree looks wrong, try {command}.",
		"\"{command}\" takes about four minutes",
	}}
	kinds = []*kind{aboutPath, aboutFunction, aboutFunctionInFile, aboutCommand}
)

//go:embed nothing.txt
var factsThatNameNothing string

// A release is what the labels are worked out from.
type release struct {
	subjects map[*kind]map[subject]bool // what a fact may be about
	present  map[subject]bool           // also the names that are declared, but not as functions
}

func describe(files []string, sources map[string]source, commands []string) release {
	r := release{subjects: map[*kind]map[subject]bool{}, present: map[subject]bool{}}
	for _, k := range kinds {
		r.subjects[k] = map[subject]bool{}
	}
	add := func(k *kind, s subject) {
		r.subjects[k][s] = true
		r.present[s] = true
	}
	for _, path := range files {
		add(aboutPath, subject{path: path})
	}
	for _, command := range commands {
		add(aboutCommand, subject{command: command})
	}
	for path, found := range sources {
		for _, name := range found.Functions {
			add(aboutFunction, subject{function: name})
			add(aboutFunctionInFile, subject{function: name, path: path})
		}
		for _, name := range found.Others {
			r.present[subject{function: name}] = true
			r.present[subject{function: name, path: path}] = true
		}
	}
	return r
}

// A label says what became of a fact in the new release.
type label int

const (
	goneOrMoved label = iota
	holds
	namesNothing
)

type fact struct {
	text  string
	kind  *kind // nil if the fact names nothing
	label label
}

// stateFacts returns facts about the old release: for each kind, up to most that hold in the new one, and as many that do not.
func stateFacts(old, current release, most int, seed uint64) (facts []fact) {
	random := rand.New(rand.NewPCG(seed, 0))
	for _, k := range kinds {
		subjects := slices.SortedFunc(maps.Keys(old.subjects[k]), func(a, b subject) int {
			return cmp.Or(cmp.Compare(a.path, b.path), cmp.Compare(a.function, b.function), cmp.Compare(a.command, b.command))
		})
		random.Shuffle(len(subjects), func(i, j int) { subjects[i], subjects[j] = subjects[j], subjects[i] })
		taken := map[label]int{}
		for _, s := range subjects {
			outcome := goneOrMoved
			if current.present[s] {
				outcome = holds
			}
			if taken[outcome] == most {
				continue
			}
			form := k.forms[taken[outcome]%len(k.forms)]
			taken[outcome]++
			text := strings.NewReplacer("{path}", s.path, "{function}", s.function, "{command}", s.command).Replace(form)
			facts = append(facts, fact{text, k, outcome})
		}
	}
	for text := range strings.Lines(factsThatNameNothing) {
		facts = append(facts, fact{text: strings.TrimSpace(text), label: namesNothing})
	}
	return facts
}
