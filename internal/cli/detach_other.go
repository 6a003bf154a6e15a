//go:build !unix

package cli

import "os/exec"

// detach does nothing here, where a process outlives its parent anyway.
func detach(*exec.Cmd) {}
