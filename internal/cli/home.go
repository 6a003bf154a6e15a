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

// findHome returns Loam's own folder, which holds the store, the caches and the config file.
func findHome() (string, error) {
	if dir := os.Getenv("LOAM_HOME"); dir != "" {
		return filepath.Abs(expandHome(dir))
	}
	data := os.Getenv("XDG_DATA_HOME")
	if runtime.GOOS == "windows" {
		data = os.Getenv("LOCALAPPDATA")
	}
	if filepath.IsAbs(data) {
		return filepath.Join(data, "loam"), nil
	}
	userHome, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("cannot find a folder for the store (%w); set LOAM_HOME", err)
	}
	if runtime.GOOS == "darwin" {
		return filepath.Join(userHome, "Library", "Application Support", "loam"), nil
	}
	return filepath.Join(userHome, ".local", "share", "loam"), nil
}

// expandHome replaces a leading "~/" with the user's home folder, for a path that did not come through a shell.
func expandHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if dir, err := os.UserHomeDir(); err == nil {
			return filepath.Join(dir, rest)
		}
	}
	return path
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// loginName returns the name of the process's user, without a Windows domain.
func loginName() string {
	if u, err := user.Current(); err == nil && u.Username != "" {
		return u.Username[strings.LastIndexByte(u.Username, '\\')+1:]
	}
	return cmp.Or(os.Getenv("USER"), os.Getenv("USERNAME"), fmt.Sprint("uid", os.Getuid()))
}
