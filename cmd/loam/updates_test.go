package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
)

// toldLines returns the lines of a hook's answer that hold memories.
func toldLines(told string) []string {
	return regexp.MustCompile(`(?m)^- \[.*`).FindAllString(told, -1)
}

func withoutAuthors(told string) string {
	return regexp.MustCompile(`, by "[^"]*"`).ReplaceAllString(told, "")
}

func TestHooksGiveAnOutdatedFactOnlyWithTheNewerOne(t *testing.T) {
	c := newCoder(t)
	write(t, c.home, "facts.jsonl",
		`{"id": "111111111111", "at": "2026-01-05T12:00:00Z", "text": "The build pipeline runs on CircleCI"}
{"id": "222222222222", "at": "2026-02-05T12:00:00Z", "text": "The build pipeline moved to GitHub Actions"}`)
	run[struct{}](t, c.home, "import", "facts.jsonl", "--scope", "repo/shop")
	want := []string{
		`- [222222222222] 2026-02-05: "The build pipeline moved to GitHub Actions"`,
		`- [111111111111] 2026-01-05, probably replaced by 222222222222: "The build pipeline runs on CircleCI"`,
	}
	equal(t, toldLines(c.hook("UserPromptSubmit", "s1", args{"prompt": "what runs on CircleCI?"})), want)
	equal(t, toldLines(withoutAuthors(c.hook("SessionStart", "s2", args{"source": "startup"}))), want)
}

func TestAHookDoesNotPassAnUndatedImportOffAsTheNewerFact(t *testing.T) {
	c := newCoder(t)
	decided := c.remember("Staging listens on port 9090", "--at", "2025-06-01")
	write(t, c.home, "old.jsonl", `{"id": "111111111111", "text": "Staging listens on port 8080"}`)
	run[struct{}](t, c.home, "import", "old.jsonl", "--scope", "repo/shop")
	told := toldLines(withoutAuthors(c.hook("SessionStart", "s1", args{"source": "startup"})))
	equal(t, len(told), 2)
	equal(t, told[0], "- ["+decided+"] 2025-06-01, may conflict with 111111111111 (the dates do not tell which is newer): "+
		`"Staging listens on port 9090"`)
}

func TestNearDuplicatesTakeOnePlaceInAHook(t *testing.T) {
	c := newCoder(t)
	for _, text := range []string{"User prefers dark mode", "The user likes dark mode", "The user wants dark mode"} {
		c.remember(text)
	}
	equal(t, len(toldLines(c.hook("UserPromptSubmit", "s1", args{"prompt": "does the user prefer dark mode?"}))), 1)
	equal(t, len(toldLines(c.hook("SessionStart", "s2", args{"source": "startup"}))), 1)
}

func TestAContextHoldsBothFactsOfAnUpdate(t *testing.T) {
	c := newCoder(t)
	c.remember("The build pipeline runs on CircleCI", "--at", "2026-01-05")
	newer := c.remember("The build pipeline moved to GitHub Actions", "--at", "2026-02-05")
	context := c.raw("", "conversation", "context", "--query", "CircleCI", "--scope", "repo/shop", "--session", "s", "--json")
	for _, want := range []string{"(probably replaced by " + newer + "): The build pipeline runs on CircleCI", "GitHub Actions"} {
		if !strings.Contains(context, want) {
			t.Errorf("%s lacks %q", context, want)
		}
	}
}

func TestAnAgentSettlesWhatItsNewFactSeemsToReplace(t *testing.T) {
	t.Parallel()
	for _, flags := range [][]string{nil, {"--server", serve(t, "inmem:").URL}} {
		home := t.TempDir()
		session := connect(t, command(home, binary, append(flags, "mcp", "--scope", "team")...), "")
		remember := func(text string) answer { return call(t, session, "remember", args{"text": text}) }
		settle := func(action, id, by string) memory.Memory {
			return call(t, session, "revise", args{"action": action, "ids": []string{id}, "by": by, "reason": "I checked"}).Memory
		}

		old := remember("Staging listens on port 8080").Memory.ID
		moved := remember("Staging listens on port 9090")
		equal(t, moved.Next, `This seems to replace `+old+`. If so, call revise with action "supersede", ids ["`+old+`"] and by "`+
			moved.Memory.ID+`". If both hold, use the action "dismiss" instead.`)
		equal(t, settle("supersede", old, moved.Memory.ID).ID, moved.Memory.ID)

		second := remember("Staging listens on port 9443").Memory.ID
		equal(t, settle("dismiss", moved.Memory.ID, second).ID, moved.Memory.ID)
		run[struct{}](t, home, append(flags, "upkeep")...)
		equal(t, len(call(t, session, "recall", args{"query": "staging"}).Results), 2)
		equal(t, run[loam.Review](t, home, append(flags, "review", "--scope", "team")...).Items, []loam.ReviewItem{})
	}
}

func TestInspectGivesAnOutdatedFactWithTheNewerOne(t *testing.T) {
	c := newCoder(t)
	old := c.remember("Staging listens on port 8080", "--at", "2026-01-05")
	newer := c.remember("Staging listens on port 9090", "--at", "2026-02-05")
	session := connect(t, command(c.home, binary, "mcp", "--scope", "repo/shop"), "")
	inspected := call(t, session, "inspect", args{"id": old})
	equal(t, inspected.Memory.Newer, []string{newer})
	equal(t, len(inspected.Related), 1)
	equal(t, inspected.Related[0].Text, "Staging listens on port 9090")
}

func TestAnAgentIsWarnedBeforeItEndsAFactForTheWholeTeam(t *testing.T) {
	t.Parallel()
	session := connect(t, command(t.TempDir(), binary, "mcp", "--scope", "repo/shop"), "")
	old := call(t, session, "remember", args{"text": "The CI runs on Jenkins", "scope": "/"}).Memory.ID
	advice := call(t, session, "remember", args{"text": "The CI runs on Buildkite"}).Next
	if want := old + " is in the wider scope /, so superseding it ends it outside repo/shop too."; !strings.Contains(advice, want) {
		t.Errorf("%q lacks %q", advice, want)
	}
}
