package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
)

// A reply acknowledges an op, unless it has an error.
type reply struct {
	IDs   []string
	Error string
}

// runWriter is the main function of a writer process. It performs the ops on its input, and replies
// to each.
func runWriter() (status int) {
	out := json.NewEncoder(os.Stdout)
	if err := runConcurrently(func() {
		t, closeAll := pathsFromEnvironment().open(nil)
		defer closeAll()
		for in := json.NewDecoder(os.Stdin); in.More(); {
			var o op
			check(in.Decode(&o))
			check(out.Encode(reply{IDs: must(t.perform(o))}))
		}
	}); err != nil {
		_ = out.Encode(reply{Error: err.Error()}) // this fails only if the parent has gone
		return 1
	}
	return 0
}

// A writer is the parent's handle on a writer process.
type writer struct {
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    *json.Decoder
	stderr strings.Builder
}

var errGone = errors.New("the writer has gone")

func (s *site) startWriter() *writer {
	w := &writer{cmd: s.command("writer")}
	w.in = must(w.cmd.StdinPipe())
	w.out = json.NewDecoder(must(w.cmd.StdoutPipe()))
	w.cmd.Stderr = &w.stderr
	check(w.cmd.Start())
	return w
}

func (w *writer) send(o op) ([]string, error) {
	timer := time.AfterFunc(hangTimeout, w.kill)
	_ = json.NewEncoder(w.in).Encode(o) // if the writer has died, reading its reply reports that
	var r reply
	err := w.out.Decode(&r)
	switch {
	case !timer.Stop():
		return nil, errors.New("the writer hung")
	case err != nil:
		return nil, errGone
	case r.Error != "":
		return nil, errors.New(r.Error)
	}
	return r.IDs, nil
}

func (w *writer) kill() { _ = w.cmd.Process.Kill() }

// end kills the writer if it is still there. It must not have crashed.
func (w *writer) end() {
	w.kill()
	err := w.cmd.Wait()
	if w.stderr.Len() > 0 {
		panic(fmt.Errorf("a writer crashed: %w\n%.3000s", err, w.stderr.String()))
	}
}
