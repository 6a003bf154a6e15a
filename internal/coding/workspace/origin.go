package workspace

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// Top returns the nearest folder at or above the absolute path dir that has a .git entry, or "". It does not run git.
func Top(dir string) string {
	for {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}

// Origin returns the path of the origin remote of dir's repository, or "" if it has none.
// It is the same for every clone, whichever protocol and letter case that was made with.
func Origin(ctx context.Context, dir string) string {
	url, _ := git(ctx, dir, "config", "--get", "remote.origin.url") // fails if it is not set
	path := strings.ToLower(strings.TrimSpace(url))
	if _, rest, ok := strings.Cut(path, "://"); ok {
		_, path, _ = strings.Cut(rest[strings.LastIndexByte(rest, '@')+1:], "/")
	} else if _, rest, ok := strings.Cut(path, ":"); ok {
		path = rest
	}
	return strings.TrimSuffix(strings.Trim(path, "/"), ".git")
}
