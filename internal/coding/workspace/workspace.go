// Package workspace works out which scope a folder's memories belong to.
package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/policy"
)

const scopeSetting = "loam.scope"

// A Workspace is the home of a folder. Outside any repository, that is the personal one.
type Workspace struct {
	core.Home

	// derivedIn is the folder whose repository gave Scope, if it is not yet pinned there.
	derivedIn string
}

// Find returns the workspace of dir. Its scope is git's loam.scope setting, else
// repo/<owner>/<name> from the origin remote, else repo/<folder>. It fails in
// a repository that git cannot read, since any guess would misplace memories.
func Find(ctx context.Context, dir string) (Workspace, error) {
	settings := map[string]string{}
	listed, _ := git(ctx, dir, "config", "--null", "--get-regexp", `^(loam\.scope|remote\.origin\.url)$`) // fails if there are none
	for entry := range strings.SplitSeq(listed, "\x00") {
		name, value, _ := strings.Cut(entry, "\n")
		settings[name] = value
	}
	if scope := policy.NormalizeScope(settings[scopeSetting]); scope != "" {
		return Workspace{Home: core.HomeIn(scope)}, nil
	}
	// Every worktree of a repository has the same common folder.
	common, err := git(ctx, dir, "rev-parse", "--path-format=absolute", "--git-common-dir")
	if err != nil {
		if exit, ok := errors.AsType[*exec.ExitError](err); ok {
			err = errors.New(strings.TrimSpace(string(exit.Stderr)))
		}
		if strings.Contains(err.Error(), "not a git repository") || !InRepository(dir) {
			return Workspace{Home: core.HomeIn()}, nil
		}
		return Workspace{}, fmt.Errorf("cannot ask git for this repository's scope, so set --scope or LOAM_SCOPE: %w", err)
	}
	if filepath.Base(common) == ".git" {
		common = filepath.Dir(common)
	}
	name := cmp.Or(remoteName(settings["remote.origin.url"]), strings.TrimSuffix(filepath.Base(common), ".git"))
	return Workspace{Home: core.HomeIn(policy.NormalizeScope("repo/" + name)), derivedIn: dir}, nil
}

// Captures reports whether what is said in dir may be stored, by git's loam.capture setting.
// Any git config file can turn capture off. If it is off by default, only the repository's own file can turn it on.
func Captures(ctx context.Context, dir string, byDefault bool) bool {
	found, _ := git(ctx, dir, "config", "--show-scope", "--get", "loam.capture") // fails if it is not set
	where, value, set := strings.Cut(found, "\t")
	if !set {
		return byDefault
	}
	return IsOn(value) && (byDefault || where == "local" || where == "worktree")
}

// IsOn reports whether the value of a setting means on. An unknown value means off.
func IsOn(value string) bool {
	return slices.Contains([]string{"true", "on", "yes", "1"}, strings.ToLower(value))
}

// InRepository reports whether dir or a folder above it has a .git entry. It does not run git.
func InRepository(dir string) bool {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return false
	}
	for {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return true
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return false
		}
		dir = parent
	}
}

// remoteName returns "owner/name" from a remote's URL, and never its host or credentials.
func remoteName(url string) string {
	path := strings.ReplaceAll(strings.TrimSpace(url), `\`, "/")
	if _, rest, ok := strings.Cut(path, "://"); ok {
		_, path, _ = strings.Cut(rest[strings.LastIndexByte(rest, '@')+1:], "/")
	} else if host, rest, ok := strings.Cut(path, ":"); ok && !strings.Contains(host, "/") {
		path = rest
	}
	path, _, _ = strings.Cut(path, "?")
	segments := slices.DeleteFunc(strings.Split(path, "/"), func(s string) bool {
		return slices.Contains([]string{"", ".", "..", "~", ".git", "_git"}, s)
	})
	return strings.TrimSuffix(strings.Join(segments[max(0, len(segments)-2):], "/"), ".git")
}

// Pin saves a derived scope in the repository's git config, so that a renamed
// remote or a moved folder keeps its memories. It returns what to tell the user,
// or "" if there was nothing to do.
func (w *Workspace) Pin(ctx context.Context) string {
	dir := w.derivedIn
	if dir == "" {
		return ""
	}
	w.derivedIn = ""
	if _, err := git(ctx, dir, "config", "--local", scopeSetting, w.Scope); err != nil {
		if now, err := Find(ctx, dir); err == nil && now.derivedIn == "" {
			return "" // another process got there first
		}
		return fmt.Sprintf("could not pin this repository's scope, %s, as %s in its git config", w.Scope, scopeSetting)
	}
	return fmt.Sprintf("pinned this repository's scope as %s (git config %s)", w.Scope, scopeSetting)
}

func git(ctx context.Context, dir string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "LC_ALL=C")
	out, err := cmd.Output()
	return strings.TrimRight(string(out), "\r\n"), err
}
