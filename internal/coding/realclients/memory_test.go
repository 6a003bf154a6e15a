//go:build clients

package realclients

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

type stored struct{ ID, Text, Agent string }

// remember stores a memory, and returns its id. Only Loam knows the id, so a request that has it was told by Loam.
func (u *user) remember(text string, flags ...string) string {
	u.Helper()
	var answer struct{ Memory stored }
	u.must(json.Unmarshal([]byte(u.loam(append([]string{"remember", text, "--json"}, flags...)...)), &answer))
	return answer.Memory.ID
}

// list returns memories, oldest first.
func (u *user) list(flags ...string) []stored {
	u.Helper()
	var page struct{ Memories []stored }
	u.must(json.Unmarshal([]byte(u.loam(append([]string{"list", "--json"}, flags...)...)), &page))
	slices.Reverse(page.Memories)
	return page.Memories
}

// episodes returns the agent and text of each episode, oldest first.
func (u *user) episodes() (lines []string) {
	u.Helper()
	for _, episode := range u.list("--kind", "episode") {
		lines = append(lines, episode.Agent+": "+episode.Text)
	}
	return lines
}

func (u *user) expect(request, what, text string, want int) {
	u.Helper()
	if got := strings.Count(request, text); got != want {
		u.Errorf("the model received %s %d times, want %d", what, got, want)
	}
}

func TestWhatOneClientLearnsReachesTheNext(t *testing.T) {
	for i, first := range clients {
		second := clients[(i+1)%len(clients)]
		t.Run(first.name+"-then-"+second.name, func(t *testing.T) {
			u := newUser(t)
			u.setUp(first)
			u.setUp(second)
			fact := u.remember("We deploy on Thursdays")
			// A briefing does not have this message, so only a reminder can bring it.
			message := u.remember("The invoice exporter times out on the staging ledger", "--kind", "episode")

			stopRecording := u.record(first)
			request := u.converse(first, "From now on, write the test first.", "I will write the test first.")[0]
			stopRecording()
			u.expect(request, "the briefing", fact, 1)
			u.expect(request, "a reminder that is not relevant", message, 0)

			learned := u.list("--tag", "instruction")
			if len(learned) != 1 {
				t.Fatalf("learned %q, want one instruction", learned)
			}
			request = u.converse(second, "Why does the invoice exporter time out?", "The ledger has no index.")[0]
			u.expect(request, "the briefing", fact, 1)
			u.expect(request, "the reminder", message, 1)
			u.expect(request, "the instruction", learned[0].ID, 1)
			if !recallTool.MatchString(request) {
				t.Errorf("%s did not offer the tool recall", second.name)
			}

			want := []string{
				first.name + ": From now on, write the test first.",
				first.name + ": I will write the test first.",
				second.name + ": Why does the invoice exporter time out?",
				second.name + ": The ledger has no index.",
			}
			if got := u.episodes()[1:]; !slices.Equal(got, want) {
				t.Errorf("captured %q, want %q", got, want)
			}

			report := u.loam("import", filepath.Join(u.home, first.transcripts))
			if !strings.Contains(report, "Imported 0 memories; 2 duplicates") {
				t.Errorf("importing the captured conversation said %q", report)
			}
		})
	}
}

// recallTool matches the tool's declaration, with whatever prefix a client gives it.
var recallTool = regexp.MustCompile(`"name": ?"[\w-]*recall"`)

func TestALongBriefingArrivesWhole(t *testing.T) {
	for _, c := range clients {
		t.Run(c.name, func(t *testing.T) {
			u := newUser(t)
			u.setUp(c)
			var facts []string
			for _, service := range []string{"billing", "search", "basket", "catalogue", "shipping", "returns", "reviews", "accounts"} {
				fact := strings.Repeat(fmt.Sprintf("The %[1]s service owns the %[1]s tables. ", service), 16) + "That is all of " + service
				u.remember(fact)
				facts = append(facts, fact)
			}
			request := u.converse(c, "Hello", "Hello to you.")[0]
			for i, fact := range facts {
				u.expect(request, fmt.Sprint("fact ", i), fact, 1)
			}
		})
	}
}

func TestClaudeCodeIsToldOfTheFileThatItEdits(t *testing.T) {
	u := newUser(t)
	u.setUp(claudeCode)
	// Without the start hook, only the hook before the edit can tell of the fact.
	var settings map[string]object
	u.must(json.Unmarshal([]byte(u.read(".claude/settings.json")), &settings))
	delete(settings["hooks"], "SessionStart")
	u.write(".claude/settings.json", encode(settings))

	u.write("shop/prices.go", "package shop\n")
	u.run("git", "add", "prices.go")
	fact := u.remember("Amounts in prices.go are in cents")
	file := filepath.Join(u.repo, "prices.go")
	requests := u.converse(claudeCode, "Rename the package", "It is renamed.",
		toolCall{"Read", object{"file_path": file}},
		toolCall{"Edit", object{"file_path": file, "old_string": "shop", "new_string": "store"}})
	if len(requests) != 3 {
		t.Fatalf("got %d requests, want 3", len(requests))
	}
	u.expect(requests[1], "the fact before the edit", fact, 0)
	u.expect(requests[2], "the fact after the edit", fact, 1)
	if got := u.read("shop/prices.go"); got != "package store\n" {
		t.Errorf("the edit left %q", got)
	}
}

// Copilot's reply comes from a transcript that lags, and whose end may still be the turn before.
func TestEachReplyOfAContinuedCopilotConversationIsCaptured(t *testing.T) {
	u := newUser(t)
	u.setUp(copilot)
	u.converse(copilot, "Which port does the shop use?", "It uses port 8080.")
	continued := copilot
	continued.command = []string{"copilot", "--continue", "-p"}
	request := u.converse(continued, "And the admin page?", "That one uses 9090.")[0]
	u.expect(request, "the first reply as its own", `"content":"It uses port 8080."`, 1)

	want := []string{
		"copilot: Which port does the shop use?", "copilot: It uses port 8080.",
		"copilot: And the admin page?", "copilot: That one uses 9090.",
	}
	if got := u.episodes(); !slices.Equal(got, want) {
		t.Errorf("captured %q, want %q", got, want)
	}
}
