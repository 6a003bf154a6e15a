// Package said finds, with no language model, the plainly durable statements in what a user typed:
// standing instructions, corrections, requests to remember, and statements about themselves.
//
// A wrong fact costs more than a missed one. So a clause is taken only if it fits one of a few
// forms, and has no sign of being about the present moment. The forms are English.
package said

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Kind says what a statement is about.
type Kind string

// The kinds. The first two are also tags, and so are stored.
const (
	Instruction Kind = "instruction" // a standing rule for the agent
	Personal    Kind = "personal"    // the user's circumstances, or what they like
	Other       Kind = "other"       // a correction, or something that they asked to have remembered
)

// A Statement is a part of one sentence, in the user's own words.
type Statement struct {
	Text string
	Kind Kind
}

const (
	// A message with more statements than this is more likely a document than something said.
	mostStatements = 8
	// mostBytes bounds one statement.
	mostBytes = 300
)

// Durable returns the durable statements of a message, in order.
func Durable(message string) []Statement {
	var found []Statement
	var before opening
	for _, s := range sentences(OwnWords(message)) {
		statement, opened := s.statement(before)
		before = opened
		if statement.Text != "" && !slices.Contains(found, statement) {
			found = append(found, statement)
		}
	}
	if len(found) > mostStatements {
		return nil
	}
	return found
}

// MayState reports whether a message has any words of the user's own that are not a question or small talk.
func MayState(message string) bool {
	return slices.ContainsFunc(sentences(OwnWords(message)), func(s sentence) bool {
		return slices.ContainsFunc(s.clauses, func(c clause) bool { return !c.asks && strings.Contains(c.simple, " ") })
	})
}

// An opening is what the first words of a sentence say of the words that follow.
type opening struct {
	corrects  bool // as "no," does
	requests  bool // as "remember that" does
	instructs bool // as "from now on," does
	afterRule bool // the sentence before was a standing instruction
}

// statement returns the sentence's durable part, if it has one. A sentence that is no more than an
// opening, such as "No.", returns that for the next one.
func (s sentence) statement(before opening) (Statement, opening) {
	opened := before
	opened.instructs = opened.instructs || before.afterRule && addsProhibition(simplify(s.text))
	clauses := s.clauses
	saysMore := false
	for i, c := range clauses {
		opened.corrects = opened.corrects || c.corrects
		opened.requests = opened.requests || c.requests
		if c.simple == "" {
			continue
		}
		if c.asks {
			saysMore = true
			opened = opening{}
			continue
		}
		if forms().supposes.MatchString(c.simple) {
			break
		}
		if kind := kindOf(clauses[i:], opened); kind != "" {
			return Statement{Text: s.quote(clauses, i, kind), Kind: kind}, opening{afterRule: kind == Instruction}
		}
		opened.instructs = opened.instructs || forms().fromNowOn.MatchString(c.simple)
		if !forms().qualifies.MatchString(c.simple) {
			saysMore = true
			opened = opening{corrects: opened.corrects}
		}
	}
	if saysMore {
		return Statement{}, opening{}
	}
	return Statement{}, opened
}

// addsProhibition reports whether a sentence is like "Also, don't touch the vendor folder". Alone, that may be
// about the task in hand. After a standing instruction, it is one more.
func addsProhibition(sentence string) bool {
	f := forms()
	return f.alsoForbids.MatchString(sentence) && !f.reassures.MatchString(sentence) && !f.aboutNow.MatchString(sentence)
}

// kindOf returns the kind of the statement that starts with the first of some clauses, or "" if none does.
func kindOf(clauses []clause, opened opening) Kind {
	f, c := forms(), clauses[0].simple
	rest := c
	if len(clauses) > 1 && !clauses[1].asks {
		rest += ", " + clauses[1].raw
	}
	isAboutNow := f.aboutNow.MatchString(c) || f.leansOnContext.MatchString(c)
	switch {
	case isAboutNow || len(c) > mostBytes || !strings.Contains(c, " "):
		return ""
	case f.instruction.MatchString(c) && !f.noInstruction.MatchString(c),
		opened.instructs && !f.qualifies.MatchString(c),
		f.standingCase.MatchString(c) && f.command.MatchString(rest),
		f.order.MatchString(c) && f.generally.MatchString(rest):
		return Instruction
	case f.personal.MatchString(c) && !f.passing.MatchString(c):
		return Personal
	case opened.requests && strings.Count(c, " ") >= 2 && !f.noRequest.MatchString(c),
		f.teamFact.MatchString(c) && !f.teamTask.MatchString(c),
		opened.corrects && f.correction.MatchString(rest) && !f.teamTask.MatchString(c) && !f.passing.MatchString(c):
		if f.aboutOwn.MatchString(c) {
			return Personal
		}
		return Other
	}
	return ""
}

// quote returns the statement that starts at a clause. It takes in a clause before that says when it
// applies, and the clauses after, up to one that is about the task in hand.
func (s sentence) quote(clauses []clause, first int, kind Kind) string {
	f := forms()
	last := first
	for last+1 < len(clauses) && clauses[last+1].end-clauses[first].start <= mostBytes {
		next := clauses[last+1].simple
		isTask := f.aboutNow.MatchString(next) || kind != Instruction && f.task.MatchString(next) && !f.instruction.MatchString(next)
		if isTask || clauses[last+1].asks {
			break
		}
		last++
	}
	for last > first && clauses[last].simple == "" {
		last--
	}
	for first > 0 && f.qualifies.MatchString(clauses[first-1].simple) && clauses[last].end-clauses[first-1].start <= 2*mostBytes {
		first--
	}
	text := strings.TrimRight(s.text[clauses[first].start:clauses[last].end], " .!?,;:")
	return capitalise(text)
}

// capitalise gives a text a capital, unless it opens with an identifier or a command's name.
func capitalise(text string) string {
	word, _, _ := strings.Cut(text, " ")
	if !forms().plainOpening.MatchString(simplify(word)) {
		return text
	}
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}
