//go:build !linux

package sqlite

import "io/fs"

// isSurelyAt is a shortcut that only Linux needs.
func isSurelyAt(fs.FileInfo, string) bool { return false }
