package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/loam-memory/loam/bench/internal/must"
)

//go:embed with_tantivy.py
var tantivyScript string

// tantivy is the peer for recall by words. It runs in a Python process, which times its own searches.
type tantivy struct {
	process   *exec.Cmd
	questions io.WriteCloser
	answers   *json.Decoder
}

// startTantivy indexes a corpus in a folder, unless that exists.
func startTantivy(python, corpus, folder string) *tantivy {
	cmd := exec.Command(python, "-c", tantivyScript, corpus, folder)
	cmd.Stderr = os.Stderr
	p := &tantivy{process: cmd, questions: must.Get(cmd.StdinPipe()), answers: json.NewDecoder(must.Get(cmd.StdoutPipe()))}
	must.Do(cmd.Start())
	return p
}

// top returns the ten best texts that have any of the words, and how long they took to find.
func (p *tantivy) top(words []string) ([]string, time.Duration) {
	must.Get(fmt.Fprintln(p.questions, strings.Join(words, " ")))
	var answer struct {
		Texts []string
		Time  time.Duration
	}
	must.Do(p.answers.Decode(&answer))
	return answer.Texts, answer.Time
}

func (p *tantivy) stop() {
	must.Do(p.questions.Close())
	must.Do(p.process.Wait())
}
