package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/loam-memory/loam"
)

// The events in testdata/events came from the real clients. To record them again, run .ci/check-clients with
// LOAM_TEST_RECORD=1.
func TestRecordedEventsBriefAndCapture(t *testing.T) {
	for _, client := range []string{"claude-code", "codex", "gemini", "copilot", "opencode"} {
		t.Run(client, func(t *testing.T) {
			c := newCoder(t)
			fact := c.remember("We deploy on Thursdays")
			events, err := os.ReadFile(filepath.Join("testdata", "events", client+".jsonl"))
			equal(t, err, nil)

			briefings := 0
			for line := range strings.Lines(string(events)) {
				answer := c.raw(c.localEvent(client, line), "hook", "--client", client)
				if strings.Contains(answer, fact) {
					briefings++
				}
			}
			equal(t, c.troubles(), "")
			equal(t, briefings, 1)

			var captured []string
			for _, m := range run[loam.Page](t, c.home, "list", "--scope", "repo/shop", "--kind", "episode").Memories {
				captured = append(captured, m.Agent+": "+m.Text)
			}
			equal(t, captured, []string{client + ": I will write the test first.", client + ": From now on, write the test first."})
		})
	}
}

// localEvent moves a recorded event into the scratch home. For Copilot, whose reply is only in its transcript, it puts
// the recorded transcript where the event says.
func (c *coder) localEvent(client, recorded string) string {
	c.Helper()
	event := strings.ReplaceAll(recorded, "/home/ana", filepath.ToSlash(c.home))
	var fields struct {
		Transcript string `json:"transcript_path"`
	}
	equal(c.T, json.Unmarshal([]byte(event), &fields), nil)
	if client == "copilot" && fields.Transcript != "" {
		transcript, err := os.ReadFile(filepath.Join("testdata", "events", "copilot-transcript.jsonl"))
		equal(c.T, err, nil)
		equal(c.T, os.MkdirAll(filepath.Dir(fields.Transcript), 0o700), nil)
		equal(c.T, os.WriteFile(fields.Transcript, transcript, 0o600), nil)
	}
	return event
}
