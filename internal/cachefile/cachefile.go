// Package cachefile writes files that carry a checksum, and can be made again.
package cachefile

import (
	"errors"
	"os"
	"path/filepath"
)

// Write replaces a file in one step, and makes its folder if there is none.
// It does not sync, since the checksum shows what a crash has torn.
func Write(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	f, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*.part")
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	_, err = f.Write(data)
	if err = errors.Join(err, f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), path)
}
