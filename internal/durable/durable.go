// Package durable makes changes to folders outlast a power cut. Syncing a file keeps its bytes. That it was
// created, renamed or deleted is kept only once its folder has been synced.
package durable

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
)

// SyncFolder keeps the names that are in a folder now, and keeps the deleted ones from coming back.
// It does nothing if the folder is missing or may not be listed, or if its file system cannot sync one.
func SyncFolder(dir string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	f, err := os.Open(dir)
	if err == nil {
		err = errors.Join(f.Sync(), f.Close())
	}
	for _, harmless := range []error{fs.ErrNotExist, fs.ErrPermission, errors.ErrUnsupported, syscall.EINVAL, syscall.EBADF, syscall.EROFS} {
		if errors.Is(err, harmless) {
			return nil
		}
	}
	return err
}

// SyncPath keeps the name of a new file or folder, and those of the folders above it, any of which may be new too.
func SyncPath(path string) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	for dir := filepath.Dir(path); dir != path; path, dir = dir, filepath.Dir(dir) {
		if err := SyncFolder(dir); err != nil {
			return err
		}
	}
	return nil
}
