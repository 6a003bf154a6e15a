package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"time"

	"github.com/loam-memory/loam/bench/internal/must"
)

// A process is one run of the loam binary, from start to exit.
type process struct {
	Time   time.Duration
	Memory int64 // peak resident bytes
	Output []byte
}

const launchArg = "-launch"

// runLoam runs the binary through a fresh copy of this program. Run directly, its peak memory on
// Linux would include that of this process, which holds a whole corpus.
func (t *trial) runLoam(args ...string) process { return t.runLoamWithInput(nil, args...) }

func (t *trial) runLoamWithInput(input []byte, args ...string) (p process) {
	cmd := exec.Command(must.Get(os.Executable()), append([]string{launchArg, t.binary, "--json", "--scope", scope}, args...)...)
	cmd.Env = []string{"LOAM_HOME=" + t.dir, "LOAM_USER=bench", "PATH=" + os.Getenv("PATH"), "LOAM_EMBEDDER=" + t.model}
	cmd.Stderr = os.Stderr
	cmd.Stdin = bytes.NewReader(input)
	must.Do(json.Unmarshal(must.Get(cmd.Output()), &p))
	return p
}

func launch(args []string) {
	var out bytes.Buffer
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stdin = os.Stdin
	cmd.Stdout = &out
	cmd.Stderr = os.Stderr
	took := timed(func() { must.Do(cmd.Run()) })
	must.Do(json.NewEncoder(os.Stdout).Encode(process{Time: took, Memory: peakMemory(cmd.ProcessState), Output: out.Bytes()}))
}

// serve starts a server on the trial's store, and returns its address.
func (t *trial) serve() (address string, stop func()) {
	cmd := exec.Command(t.binary, "serve", "--addr", "127.0.0.1:0", "--json")
	cmd.Env = []string{"LOAM_HOME=" + t.dir, "LOAM_USER=bench"}
	out := must.Get(cmd.StdoutPipe())
	must.Do(cmd.Start())
	var node struct{ URL string }
	must.Do(json.NewDecoder(out).Decode(&node))
	return node.URL, func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait() // it reports the kill
	}
}
