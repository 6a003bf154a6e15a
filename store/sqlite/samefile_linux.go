package sqlite

import (
	"io/fs"
	"syscall"

	"golang.org/x/sys/unix"
)

// isSurelyAt reports whether the file at path is known to be file, without asking for its times.
// Once those have been read, Linux 6.13 and later give the next write a time of its own, and so
// the next sync has to write the inode as well as the data.
func isSurelyAt(file fs.FileInfo, path string) bool {
	was, ok := file.Sys().(*syscall.Stat_t)
	var is unix.Statx_t
	if !ok || unix.Statx(unix.AT_FDCWD, path, 0, unix.STATX_INO, &is) != nil {
		return false
	}
	return is.Mask&unix.STATX_INO != 0 && is.Ino == was.Ino && unix.Mkdev(is.Dev_major, is.Dev_minor) == uint64(was.Dev) //nolint:unconvert // it is narrower on MIPS
}
