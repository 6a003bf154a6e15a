//go:build !linux

package main

import (
	"errors"
	"os/exec"
)

func keepMountsPrivate() error { return errors.ErrUnsupported }

func mountSmallDisk(string, int) (func(int), error) { return nil, errors.ErrUnsupported }

func unmount(string) {}

func runAsNobody(*exec.Cmd) { skip("root ignores modes") }
