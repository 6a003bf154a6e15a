// Package cachefile writes files that can be made again if they are lost.
package cachefile

import (
	"bytes"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// Write replaces a file in one step, and makes its folder if there is none.
// A new file or folder can be read only by its owner.
func Write(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(data))
}
