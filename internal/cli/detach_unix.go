//go:build unix

package cli

import (
	"os/exec"
	"syscall"
)

// detach has a process survive a signal to its parent's process group.
func detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }
