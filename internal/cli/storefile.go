package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/loam-memory/loam/internal/core/storemark"
)

// recordIfStoreEmptied records that the store's file has been truncated to nothing, if it has.
// It must run before any command opens the file, which would make a new, empty store of it.
func recordIfStoreEmptied(s *settings) {
	path := s.Store
	if rest, ok := strings.CutPrefix(path, "sqlite:"); ok {
		path = strings.TrimPrefix(rest, "//")
	} else if !s.storeIsPath() {
		return
	}
	if path, err := filepath.Abs(path); err == nil && s.home != "" {
		storemark.For(s.cacheDir(), path).BeforeOpen()
	}
}

// storeIsMissing reports whether the store is a file that does not exist yet.
func storeIsMissing(s *settings) bool {
	_, err := os.Stat(s.Store)
	return s.storeIsPath() && errors.Is(err, fs.ErrNotExist)
}

// requireStore keeps a mistyped path from passing for an empty store. The action is a verb, such as "export".
func requireStore(s *settings, action string) error {
	if storeIsMissing(s) {
		return fmt.Errorf("there is no store to %s at %s", action, s.Store)
	}
	return nil
}
