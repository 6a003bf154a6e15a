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

// work is a writer's process. It performs the ops on its input, and replies to each.
func work() (status int) {
	out := json.NewEncoder(os.Stdout)
	if err := together(func() {
		t, closeAll := paths{home: os.Getenv("LOAM_HOME"), store: os.Getenv("LOAM_STORE"), model: os.Getenv("LOAM_EMBEDDER")}.open(nil)
		defer closeAll()
		for in := json.NewDecoder(os.Stdin); in.More(); {
			var o op
			check(in.Decode(&o))
			check(out.Encode(reply{IDs: must(t.perform(o))}))
		}
	}); err != nil {
		_ = out.Encode(reply{Error: err.Error()}) // or nobody is listening
		return 1
	}
	return 0
}

// A writer is such a process, seen from outside.
type writer struct {
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    *json.Decoder
	stderr strings.Builder
}

var errGone = errors.New("the writer has gone")

func (s *site) startWriter() *writer {
	w := &writer{cmd: s.command("writer")}
	w.in, w.out, w.cmd.Stderr = must(w.cmd.StdinPipe()), json.NewDecoder(must(w.cmd.StdoutPipe())), &w.stderr
	check(w.cmd.Start())
	return w
}

func (w *writer) send(o op) ([]string, error) {
	timer := time.AfterFunc(hang, w.kill)
	_ = json.NewEncoder(w.in).Encode(o) // if it has gone, its reply or the lack of one says why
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
	if err := w.cmd.Wait(); w.stderr.Len() > 0 {
		panic(fmt.Errorf("a writer crashed: %w\n%.3000s", err, w.stderr.String()))
	}
}
