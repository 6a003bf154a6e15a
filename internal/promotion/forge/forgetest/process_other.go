//go:build !linux

package forgetest

import (
	"os"
	"syscall"
)

func confine(...string) (*syscall.SysProcAttr, error) { return nil, nil }

func kill(p *os.Process) { _ = p.Kill() }
