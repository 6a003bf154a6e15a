package cli

import (
	"cmp"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"strings"
)

// home returns the folder for the store, caches and config file.
func home() (string, error) {
	if dir := os.Getenv("LOAM_HOME"); dir != "" {
		return filepath.Abs(expandHome(dir))
	}
	data := os.Getenv("XDG_DATA_HOME")
	if runtime.GOOS == "windows" {
		data = os.Getenv("LOCALAPPDATA")
	}
	if !filepath.IsAbs(data) {
		dir, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("cannot find a folder for the store (%w); set LOAM_HOME", err)
		}
		if data = filepath.Join(dir, ".local", "share"); runtime.GOOS == "darwin" {
			data = filepath.Join(dir, "Library", "Application Support")
		}
	}
	return filepath.Join(data, "loam"), nil
}

// expandHome does for "~/" what a shell would have, had the path come through one.
func expandHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if dir, err := os.UserHomeDir(); err == nil {
			return filepath.Join(dir, rest)
		}
	}
	return path
}

func login() string {
	if u, err := user.Current(); err == nil && u.Username != "" {
		return u.Username[strings.LastIndexByte(u.Username, '\\')+1:]
	}
	return cmp.Or(os.Getenv("USER"), os.Getenv("USERNAME"), fmt.Sprint("uid", os.Getuid()))
}
