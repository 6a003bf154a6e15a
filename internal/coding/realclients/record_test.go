//go:build clients

package realclients

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// fixtures is where the quick test of the hook finds each client's events.
const fixtures = "../../../cmd/loam/testdata/events"

// recorder stands in for the binary, and copies each event that the hook is sent.
const recorder = `#!/bin/sh
[ "$1" = hook ] || exec %[1]q "$@"
{ cat; echo; } | tee -a %[2]q | %[1]q "$@"
`

// record saves the client's hook events as fixtures until stop is called, if LOAM_TEST_RECORD is set.
func (u *user) record(c client) (stop func()) {
	if os.Getenv("LOAM_TEST_RECORD") == "" {
		return func() {}
	}
	actual := u.binary() + "-actual"
	u.must(os.Rename(u.binary(), actual))
	u.must(os.WriteFile(u.binary(), fmt.Appendf(nil, recorder, actual, filepath.Join(u.home, "events")), 0o700))
	return func() {
		u.must(os.Rename(actual, u.binary()))
		var events strings.Builder
		for line := range strings.Lines(u.read("events")) {
			if strings.TrimSpace(line) != "" {
				events.WriteString(line)
			}
		}
		u.saveFixture(c.name+".jsonl", events.String())
		if c.name == copilot.name {
			u.saveFixture("copilot-transcript.jsonl", u.copilotMessages())
		}
	}
}

// copilotMessages returns the lines of Copilot's transcript that hold what was said. Its events have no reply.
func (u *user) copilotMessages() string {
	files, err := filepath.Glob(filepath.Join(u.home, ".copilot/session-state/*/events.jsonl"))
	u.must(err)
	if len(files) != 1 {
		u.Fatalf("got the transcripts %q, want one", files)
	}
	transcript, err := os.ReadFile(files[0])
	u.must(err)
	var messages strings.Builder
	for line := range strings.Lines(string(transcript)) {
		var event struct{ Type string }
		u.must(json.Unmarshal([]byte(line), &event))
		if event.Type == "user.message" || event.Type == "assistant.message" {
			messages.WriteString(line)
		}
	}
	return messages.String()
}

// saveFixture writes the text with /home/ana in place of the scratch home.
func (u *user) saveFixture(name, text string) {
	dashed := strings.NewReplacer("/", "-", ".", "-", "_", "-").Replace(u.home)
	neutral := strings.NewReplacer(u.home, "/home/ana", dashed, "-home-ana").Replace(text)
	u.must(os.MkdirAll(fixtures, 0o750))
	u.must(os.WriteFile(filepath.Join(fixtures, name), []byte(neutral), 0o600))
}
