package hub

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// FindToken returns the user's token from where the hub's own client looks for it: the environment,
// and then the file that `hf auth login` saves. It returns "" if there is none.
func FindToken() (string, error) {
	if token := strings.TrimSpace(cmp.Or(os.Getenv("HF_TOKEN"), os.Getenv("HUGGING_FACE_HUB_TOKEN"))); token != "" {
		return token, nil
	}
	disabled := slices.Contains([]string{"1", "ON", "YES", "TRUE"}, strings.ToUpper(os.Getenv("HF_HUB_DISABLE_IMPLICIT_TOKEN")))
	path := savedTokenPath()
	if disabled || path == "" {
		return "", nil
	}
	saved, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("cannot read the hub's saved token: %w", err)
	}
	return strings.TrimSpace(strings.TrimPrefix(string(saved), "\ufeff")), nil
}

// savedTokenPath returns "" if the path is in the home folder, and there is none.
func savedTokenPath() string {
	cache := cmp.Or(os.Getenv("XDG_CACHE_HOME"), "~/.cache")
	hubHome := cmp.Or(os.Getenv("HF_HOME"), cache+"/huggingface")
	path := cmp.Or(os.Getenv("HF_TOKEN_PATH"), hubHome+"/token")
	rest, inHome := strings.CutPrefix(filepath.ToSlash(path), "~/")
	if !inHome {
		return os.ExpandEnv(path)
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, os.ExpandEnv(rest))
}
