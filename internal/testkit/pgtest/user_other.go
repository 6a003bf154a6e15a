//go:build !unix

package pgtest

import (
	"os"
	"os/exec"
)

func unprivileged(*exec.Cmd) {}

func newFolder() (string, error) { return os.MkdirTemp("", folderPrefix) }
