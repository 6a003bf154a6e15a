package setup

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// A fileMode says who may read a file that is written.
type fileMode int

const (
	shared   fileMode = iota // as before, or everyone if it is new
	personal                 // as before, or its owner if it is new
	secret                   // its owner
)

// replace writes a file in one step, through any symbolic links, unless its text is no longer before.
// It makes its own temporary file, because [atomic.WriteFile] can neither set the mode nor check just before the rename.
func replace(file, before, after string, mode fileMode) error {
	file = target(file)
	perm, dirPerm := fs.FileMode(0o600), fs.FileMode(0o700)
	if mode == shared {
		perm, dirPerm = 0o644, 0o755
	}
	if info, err := os.Stat(file); err == nil {
		if info.Mode()&0o200 == 0 {
			return errors.New("it is read-only; make it writable")
		}
		if mode != secret {
			perm = info.Mode().Perm()
		}
	}
	if err := os.MkdirAll(filepath.Dir(file), dirPerm); err != nil {
		return err
	}
	next, err := os.CreateTemp(filepath.Dir(file), ".loam-*")
	if err != nil {
		return err
	}
	defer os.Remove(next.Name())
	_, err = next.WriteString(after)
	if err := cmp.Or(err, next.Chmod(perm), next.Sync(), next.Close()); err != nil {
		return err
	}
	if now, err := contents(file); err != nil || now != before {
		return cmp.Or(err, errors.New("another program changed it meanwhile; run this again"))
	}
	return atomic.ReplaceFile(next.Name(), file)
}

// target follows links, even to a file that does not exist yet.
func target(file string) string {
	for range 40 {
		link, err := os.Readlink(file)
		if err != nil {
			break
		}
		if !filepath.IsAbs(link) {
			dir, _ := filepath.EvalSymlinks(filepath.Dir(file))
			link = filepath.Join(dir, link)
		}
		file = link
	}
	return file
}
