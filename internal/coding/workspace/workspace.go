// Package workspace works out which scope a folder's memories belong to.
package workspace

import (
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

	// Doubt, if set, tells the user why Scope may be the wrong one, and how to settle it.
	Doubt string

	// dir is a folder in the repository, and remote is its origin. Both are empty if git did not give the scope.
	dir, remote string
	// derived is the repository that gave Scope, if it is not yet pinned there.
	derived *repository
	claims  Claims
}

// Find returns the workspace of dir. Its scope is git's loam.scope setting, or else a name from the
// origin remote or the folder, which [Workspace.Settle] must confirm. It fails in a repository
// that git cannot read, since any guess would misplace memories.
func Find(ctx context.Context, dir string) (Workspace, error) {
	settings := map[string]string{}
	listed, _ := git(ctx, dir, "config", "--null", "--get-regexp", `^(loam\.scope|remote\.origin\.url)$`) // fails if there are none
	for entry := range strings.SplitSeq(listed, "\x00") {
		name, value, _ := strings.Cut(entry, "\n")
		settings[name] = value
	}
	remote := settings["remote.origin.url"]
	if scope := policy.NormalizeScope(settings[scopeSetting]); scope != "" {
		return Workspace{Home: core.HomeIn(scope), dir: dir, remote: remote}, nil
	}
	repo, err := readRepository(ctx, dir, remote)
	if err != nil {
		if exit, ok := errors.AsType[*exec.ExitError](err); ok {
			err = errors.New(strings.TrimSpace(string(exit.Stderr)))
		}
		if strings.Contains(err.Error(), "not a git repository") || !InRepository(dir) {
			return Workspace{Home: core.HomeIn()}, nil
		}
		return Workspace{}, fmt.Errorf("cannot ask git for this repository's scope, so set --scope or LOAM_SCOPE: %w", err)
	}
	return Workspace{Home: core.HomeIn(repo.usualScope), dir: dir, remote: remote, derived: &repo}, nil
}

// Dir returns a folder in the repository, or "" if git did not give the scope.
func (w *Workspace) Dir() string { return w.dir }

// Unpinned reports whether the workspace is a repository whose scope can still change.
func (w *Workspace) Unpinned() bool { return w.derived != nil }

// Refresh returns the workspace as git has it now. Another process may have pinned it.
func (w *Workspace) Refresh(ctx context.Context) (Workspace, error) { return Find(ctx, w.dir) }

// IsCalled reports whether another tool would call this repository by a name, such as "shop" or "acme/shop".
func (w *Workspace) IsCalled(name string) bool {
	names := []string{w.Scope, remoteName(w.remote)}
	if top := Top(w.dir); w.dir != "" && top != "" {
		names = append(names, filepath.Base(top))
	}
	return slices.ContainsFunc(names, func(known string) bool {
		return strings.HasSuffix(strings.ToLower("/"+known), strings.ToLower("/"+name))
	})
}

// Surviving returns dir, or if dir was removed from a repository, the nearest folder above it that is still there.
// A repository at the home folder does not count: it holds dotfiles, and what was removed below it was another project.
func Surviving(dir string) string {
	above := dir
	for {
		_, err := os.Stat(above)
		if !errors.Is(err, os.ErrNotExist) || above == filepath.Dir(above) {
			break
		}
		above = filepath.Dir(above)
	}
	home, _ := os.UserHomeDir()
	if top := Top(above); top == "" || top == filepath.Clean(home) {
		return dir
	}
	return above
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
func InRepository(dir string) bool { return Top(dir) != "" }

// Top returns the nearest folder at or above dir that has a .git entry, or "". It does not run git.
func Top(dir string) string {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return ""
	}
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

// Pin saves a derived scope in the repository's git config, so that a renamed
// remote or a moved folder keeps its memories. It returns what to tell the user,
// or "" if there was nothing to do.
func (w *Workspace) Pin(ctx context.Context) string {
	if !w.Unpinned() {
		w.ClaimPinned(ctx)
		return ""
	}
	w.claims.take(w.Scope, w.derived.id)
	w.derived = nil
	if now, err := w.Refresh(ctx); err == nil && !now.Unpinned() {
		return "" // it was pinned meanwhile, and a pinned scope never changes
	}
	if _, err := git(ctx, w.dir, "config", "--local", scopeSetting, w.Scope); err != nil {
		if now, err := w.Refresh(ctx); err == nil && !now.Unpinned() {
			return "" // another process got there first
		}
		return fmt.Sprintf("could not pin this repository's scope, %s, as %s in its git config", w.Scope, scopeSetting)
	}
	return fmt.Sprintf("pinned this repository's scope as %s (git config %s)", w.Scope, scopeSetting)
}

// ClaimPinned records the owner of a scope that the first release pinned. It runs git only if the scope has no owner.
func (w *Workspace) ClaimPinned(ctx context.Context) {
	if w.Unpinned() || w.dir == "" || w.claims == "" || w.claims.owner(w.Scope) != "" {
		return
	}
	// A scope that is not the repository's own name was chosen by hand, perhaps to share another's memories.
	if name := remoteName(w.remote); name != "" && !strings.EqualFold(repoScope(name), w.Scope) {
		return
	}
	if repo, err := readRepository(ctx, w.dir, w.remote); err == nil && strings.EqualFold(repo.firstScope, w.Scope) {
		w.claims.take(w.Scope, repo.id)
	}
}

func git(ctx context.Context, dir string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "LC_ALL=C")
	out, err := cmd.Output()
	return strings.TrimRight(string(out), "\r\n"), err
}
