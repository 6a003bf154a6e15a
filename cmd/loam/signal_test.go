//go:build unix

package main

import (
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestACommandThatWaitsForInputStopsOnSIGTERM(t *testing.T) {
	for _, args := range [][]string{{"import", "-", "--format", "markdown"}, {"import", "-"}, {"erase", "-", "--yes"}} {
		t.Run(strings.Join(args, " "), func(t *testing.T) {
			t.Parallel()
			var stderr strings.Builder
			cmd := command(t.TempDir(), binary, args...)
			cmd.Stderr = &stderr
			stdin, err := cmd.StdinPipe()
			equal(t, err, nil)
			equal(t, cmd.Start(), nil)
			hung := time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() })
			defer hung.Stop()

			// This is more than a pipe holds, so the command is reading once the write returns.
			_, err = stdin.Write([]byte(strings.Repeat("\n", 100_000)))
			equal(t, err, nil)
			equal(t, cmd.Process.Signal(syscall.SIGTERM), nil)
			_ = cmd.Wait()
			equal(t, []any{cmd.ProcessState.ExitCode(), stderr.String()}, []any{1, "loam: interrupted\n"})
		})
	}
}
