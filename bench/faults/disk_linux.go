package main

import (
	"fmt"
	"os/exec"
	"runtime"
	"syscall"
)

// keepMountsPrivate has this goroutine's mounts seen only by it and the processes that it starts.
// They end with the goroutine, whatever becomes of the program.
func keepMountsPrivate() error {
	runtime.LockOSThread()
	if err := syscall.Unshare(syscall.CLONE_NEWNS); err != nil {
		return err
	}
	return syscall.Mount("", "/", "", syscall.MS_REC|syscall.MS_PRIVATE, "")
}

// mountSmallDisk puts a private tmpfs on dir.
func mountSmallDisk(dir string, size int) (resize func(int), _ error) {
	if err := keepMountsPrivate(); err != nil {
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
