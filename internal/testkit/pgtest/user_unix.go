//go:build unix

package pgtest

import (
	"os"
	"os/exec"
	"syscall"
)

// PostgreSQL refuses to run as root, so root runs it as the user "nobody".
const nobody = 65534

func unprivileged(cmd *exec.Cmd) {
	if os.Geteuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
}

// newFolder returns a temporary folder that the server can use. Under root it is in /tmp,
// because the user "nobody" may be unable to enter root's own TMPDIR.
func newFolder() (string, error) {
	if os.Geteuid() != 0 {
		return os.MkdirTemp("", folderPrefix)
	}
	dir, err := os.MkdirTemp("/tmp", folderPrefix)
	if err != nil {
		return "", err
	}
	return dir, os.Chown(dir, nobody, nobody)
}
