package main

import (
	"fmt"
	"os/exec"
	"runtime"
	"syscall"
)

// mountSmallDisk puts a tmpfs on dir, for this goroutine and the processes that it starts.
// The mount ends with the goroutine, whatever becomes of the program.
func mountSmallDisk(dir string, size int) (resize func(int), _ error) {
	runtime.LockOSThread()
	if err := syscall.Unshare(syscall.CLONE_NEWNS); err != nil {
		return nil, err
	}
	if err := syscall.Mount("", "/", "", syscall.MS_REC|syscall.MS_PRIVATE, ""); err != nil {
		return nil, err
	}
	mount := func(flags uintptr, size int) error {
		return syscall.Mount("tmpfs", dir, "tmpfs", flags, fmt.Sprint("size=", size))
	}
	return func(size int) { check(mount(syscall.MS_REMOUNT, size)) }, mount(0, size)
}

func unmount(dir string) { _ = syscall.Unmount(dir, syscall.MNT_DETACH) }

func runAsNobody(cmd *exec.Cmd) {
	// The user nobody may not be allowed into the program's own folder.
	cmd.Path = "/proc/self/exe"
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
}
