package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/loam-memory/loam"
)

func TestABriefingTellsOfTheFilesThatCapturedPromptsChanged(t *testing.T) {
	c := newCoder(t)
	transcript := filepath.Join(c.home, "s1.jsonl")
	var lines []byte
	add := func(speaker string, content any) {
		line, _ := json.Marshal(args{"type": speaker, "sessionId": "s1", "message": args{"role": speaker, "content": content}})
		lines = append(append(lines, line...), '\n')
		equal(t, os.WriteFile(transcript, lines, 0o600), nil)
	}
	prompt := func(text string) {
		add("user", text)
		c.hook("UserPromptSubmit", "s1", args{"prompt": text})
	}
	use := func(tool, file string, fails bool) {
		add("assistant", []args{{"type": "tool_use", "id": file, "name": tool, "input": args{"file_path": filepath.Join(c.repo, file)}}})
		add("user", []args{{"type": "tool_result", "tool_use_id": file, "is_error": fails, "content": "output"}})
	}
	stop := func(reply string) {
		c.hook("Stop", "s1", args{"transcript_path": transcript, "last_assistant_message": reply})
	}
	c.git("init", "-q", filepath.Join(c.repo, "nested"))

	c.env = []string{"LOAM_CAPTURE=false"}
	prompt("Write the secret plan")
	use("Write", "withheld.md", false)
	c.env = nil
	prompt("Add a retry to the uploader") // interrupted, so it has no Stop
	use("Edit", "src/upload.go", false)
	prompt("Cover it with a test too")
	use("Write", "src/upload_test.go", false)
	use("Read", "only-read.go", false)
	use("Edit", "failed.go", true)
	use("Edit", "../outside.txt", false)
	use("Edit", "nested/other.go", false)
	stop("It retries three times. The docs still need updating.")
	prompt("thanks, bye")
	stop("Bye!")

	told := c.hook("SessionStart", "s2", args{"source": "startup"})
	printed := c.raw("", "brief", "--scope", "repo/shop")
	for _, want := range []string{"Add a retry to the uploader", "It retries three times.", "The docs still need updating.", "src/upload.go"} {
		equal(t, []any{want, strings.Contains(told, want), strings.Contains(printed, want)}, []any{want, true, true})
	}
	equal(t, strings.Contains(strings.ToLower(told), "bye"), false)
	server := serve(t, filepath.Join(c.home, "loam", "loam.db")).URL
	for _, flags := range [][]string{nil, {"--server", server}} {
		b := run[loam.Briefing](t, c.home, append(flags, "brief", "--scope", "repo/shop")...)
		equal(t, b.LastConversation.Files, []string{"src/upload_test.go", "src/upload.go"})
	}
	equal(t, c.hook("SessionStart", "s3", args{"source": "compact"}), "")
}

func TestABriefingNamesAuthorsAndAResumedOneGivesOnlyWhatIsNewAndStanding(t *testing.T) {
	c := newCoder(t)
	shared := c.remember("Invoices are monthly", "--user", "bo", "--at", "2026-01-08")
	c.raw("", "contest", shared, "--by", "the ledger", "--json")
	told := c.hook("SessionStart", "s", args{"source": "startup"})
	equal(t, toldLines(told), []string{`- [` + shared + `] 2026-01-08, by "bo", contested: "Invoices are monthly"`})
	equal(t, strings.Contains(told, "in 'loam review': 1."), true)

	c.remember("Photos live in a bucket")
	own := c.remember("Never force-push", "--private", "--at", "2026-01-09")
	equal(t, toldLines(c.hook("SessionStart", "s", args{"source": "resume"})), []string{`- [` + own + `] 2026-01-09: "Never force-push"`})
	equal(t, len(toldLines(c.hook("SessionStart", "s", args{"source": "compact"}))), 3)
}

func TestABriefingThatFitsItsTokensIsStillHeldToTheClientsLimit(t *testing.T) {
	c := newCoder(t)
	for _, name := range []string{"Invoices", "Photos", "Workers"} {
		c.remember(name + strings.Repeat(" <", 500)) // each is escaped to seven bytes
	}
	equal(t, len(run[loam.Briefing](t, c.home, "brief", "--scope", "repo/shop").Memories), 3)
	told := c.hook("SessionStart", "s", args{"source": "startup"})
	equal(t, []any{len(toldLines(told)), strings.Contains(told, "left out: 1.")}, []any{2, true})
}
