package briefing

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/loam-memory/loam/internal/search/vector"
	"github.com/loam-memory/loam/memory"
)

func equal(t *testing.T, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// candidatesOf returns facts of one token each, of which each is a little less salient than the last.
func candidatesOf(texts ...string) (all []*Candidate) {
	for i, text := range texts {
		all = append(all, &Candidate{Memories: []memory.Memory{{Text: text, Salience: 0.4 - 0.02*float64(i)}}, Tokens: 1})
	}
	return all
}

func chosen(candidates []*Candidate, budget int) (texts []string) {
	_, others := Choose(candidates, budget)
	for _, m := range others {
		texts = append(texts, m.Text)
	}
	return texts
}

func TestFactsAreSpreadOverTopicsByWords(t *testing.T) {
	all := candidatesOf("Invoices are sent monthly", "Invoices have a number", "Late invoices cost extra", "Photos live in a bucket")
	equal(t, chosen(all, 2), []string{"Invoices are sent monthly", "Photos live in a bucket"})
}

func TestFactsAreSpreadOverTopicsByMeaning(t *testing.T) {
	all := candidatesOf("Invoices are sent monthly", "Bills carry VAT", "Photos live in a bucket")
	equal(t, chosen(all, 2), []string{"Invoices are sent monthly", "Bills carry VAT"})
	table := &vector.Table{}
	for i, v := range [][]float32{{1, 0}, {1, 1}, {0, 1}} {
		table.Add(uint32(i), vector.Encode([][]float32{v}), nil)
		all[i].Meaning = &Meaning{Table: table, Row: i}
	}
	equal(t, chosen(all, 2), []string{"Invoices are sent monthly", "Photos live in a bucket"})
}

func TestHowToTestComesBeforeOtherFactsAboutTests(t *testing.T) {
	for _, want := range []string{
		"Run the tests with `cargo nextest run`", "`pnpm test` runs the unit suite", "Use go test ./... before pushing",
		"To test, start the database and run pytest", "Tests: ./scripts/check.sh",
	} {
		all := candidatesOf("Lunch is free", "tests/golden holds old repositories", "The login test is flaky",
			"S3 tests are ignored. `cargo xtask s3-test` runs them", want)
		equal(t, chosen(all, 1), []string{want})
	}
}

func TestARecapQuotesTheWorkAndNoPleasantries(t *testing.T) {
	const week = "The view ran one query for each departure. A single join cuts the load time from six seconds to 200 ms."
	type parts struct{ Task, LastRequest, Outcome, WorkLeft string }
	for _, test := range []struct {
		turns []string
		want  parts
	}{
		{[]string{"hi", "Hello!", "thanks, bye", "Bye!"}, parts{}},
		{[]string{"Morning. Fix the login redirect"}, parts{Task: "Fix the login redirect"}},
		{
			[]string{"Fix the login redirect", "Fixed. Two tests still fail.", "now repair the tests", "All 40 pass. Let me know if you need more.",
				"Thanks. I have a cold, so that is all for today.", "Get well soon."},
			parts{Task: "Fix the login redirect", Outcome: "Fixed. | All 40 pass."},
		},
		{
			[]string{"Fix the login redirect", "Fixed.", "now speed up the week view", week},
			parts{Task: "Fix the login redirect", LastRequest: "now speed up the week view", Outcome: week},
		},
		{
			[]string{"Port the parser", "The lexer is ported.\n\nRemaining:\n- the grammar\n- error messages\n\nIt builds.", "ta", "You're welcome."},
			parts{Task: "Port the parser", Outcome: "The lexer is ported. It builds.", WorkLeft: "Remaining: - the grammar - error messages"},
		},
		{
			[]string{"Chart the takings", "Drawn.", "👍", "It is in draft #658.", "we'll do the legend tomorrow, bye", "Good night!"},
			parts{Task: "Chart the takings", Outcome: "Drawn. | It is in draft #658.", WorkLeft: "we'll do the legend tomorrow, bye"},
		},
	} {
		var turns []memory.Memory
		for i, text := range test.turns {
			turns = append(turns, memory.Memory{Kind: memory.Episode, Speaker: []string{"user", "assistant"}[i%2], Text: text})
		}
		textOf := func(m *memory.Memory) string {
			if m == nil {
				return ""
			}
			return m.Text
		}
		r := Summarise(turns)
		got := parts{Task: textOf(r.Task), LastRequest: textOf(r.LastRequest)}
		var outcome []string
		for _, m := range r.Outcome {
			outcome = append(outcome, m.Text)
		}
		got.Outcome = strings.Join(outcome, " | ")
		for _, m := range r.WorkLeft {
			got.WorkLeft += m.Text
		}
		equal(t, got, test.want)
	}
}

func TestAFactIsAnInstructionOnlyIfItOpensWithOne(t *testing.T) {
	for fact, want := range map[string]bool{
		"Never edit a merged migration":                                               true,
		"From now on, write every script in POSIX sh":                                 true,
		"Background jobs are retried five times. Handlers must never send mail twice": false,
	} {
		equal(t, isInstruction(memory.Memory{Text: fact}), want)
	}
}
