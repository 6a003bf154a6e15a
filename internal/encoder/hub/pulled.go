package hub

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// beside returns the path of one of the hidden files that a pull keeps next to a model's folder.
func beside(dir, extension string) string {
	return filepath.Join(filepath.Dir(dir), "."+filepath.Base(dir)+extension)
}

// IsPulled reports whether [Pull] made the folder dir. A folder or a link that someone put there has no lock file.
func IsPulled(dir string) bool {
	info, err := os.Lstat(dir)
	if err != nil || !info.IsDir() {
		return false
	}
	_, err = os.Stat(beside(dir, ".lock"))
	return err == nil
}

// Pulled lists the models that were pulled to root/owner/name, in order of name.
func Pulled(root string) []string {
	var names []string
	found, _ := fs.Glob(os.DirFS(root), "*/*") // only a bad pattern is an error
	for _, name := range found {
		if ValidName(name) && IsPulled(filepath.Join(root, name)) {
			names = append(names, name)
		}
	}
	return names
}

// Remove deletes a pulled model, and any unfinished download of it. It leaves any other folder alone.
func Remove(ctx context.Context, dir string) error {
	if !IsPulled(dir) {
		return nil
	}
	unlock, err := lock(ctx, beside(dir, ".lock"))
	if err != nil {
		return err
	}
	defer unlock()
	if err := errors.Join(os.RemoveAll(dir), os.RemoveAll(beside(dir, ".partial"))); err != nil {
		return err
	}
	_ = os.Remove(beside(dir, ".lock")) // Windows refuses while it is open
	return nil
}
