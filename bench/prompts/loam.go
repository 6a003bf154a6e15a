package main

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"os"
	"os/exec"
	"regexp"

	"github.com/loam-memory/loam/bench/internal/must"
)

// A loam is a binary with a home folder of its own.
type loam struct {
	binary, home, model string
	// refs holds each note's ref, by its id.
	refs map[string]string
}

type note struct{ ID, Ref string }

func (l *loam) run(input []byte, args ...string) []byte {
	cmd := exec.Command(l.binary, args...)
	cmd.Dir = l.home
	cmd.Env = []string{"HOME=" + l.home, "LOAM_HOME=" + l.home, "LOAM_USER=bench", "LOAM_EMBEDDER=" + l.model}
	cmd.Stdin = bytes.NewReader(input)
	cmd.Stderr = os.Stderr
	return must.Get(cmd.Output())
}

// store imports and embeds a file of notes.
func (l *loam) store(path string) {
	l.run(nil, "import", path)
	if l.model != "none" {
		l.run(nil, "model", "embed")
	}
	l.refs = map[string]string{}
	for line := range bytes.Lines(l.run(nil, "export")) {
		var n note
		must.Do(json.Unmarshal(line, &n))
		l.refs[n.ID] = n.Ref
	}
}

// topFive returns the refs of a query's best five results.
func (l *loam) topFive(scope, query string) (refs []string) {
	var answer struct{ Results []note }
	must.Do(json.Unmarshal(l.run(nil, "--json", "--scope", scope, "recall", "--limit", "5", "--", query), &answer))
	for _, r := range answer.Results {
		refs = append(refs, r.Ref)
	}
	return refs
}

var toldID = regexp.MustCompile(`- \[([0-9a-z]{12})\]`)

// hook returns the refs of the notes that an agent is told of, when a prompt opens a conversation.
func (l *loam) hook(scope, prompt string) (refs []string) {
	event := map[string]string{"hook_event_name": "UserPromptSubmit", "session_id": rand.Text(), "cwd": l.home, "prompt": prompt}
	for _, line := range toldID.FindAllSubmatch(l.run(must.Get(json.Marshal(event)), "--scope", scope, "hook"), -1) {
		refs = append(refs, l.refs[string(line[1])])
	}
	return refs
}
