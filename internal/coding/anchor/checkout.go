// Package anchor ties facts to the code that they name, and checks them against a checkout.
//
// [Checkout.Anchor] notes what a text names that really exists: paths, identifiers and scripts. Each anchor
// has the file where it was found, so [Checkout.Check] usually reads just that file, and runs git only for an
// anchor that fails there. It has no parser for any language.
//
// Anchors may come from other people. Files are read through an [os.Root], so no path or link leads out of
// the checkout, and git is given names only as fixed strings and literal paths.
package anchor

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/loam-memory/loam/internal/coding/workspace"
	"github.com/loam-memory/loam/memory"
)

// A Checkout is a repository's working tree. It keeps nothing between calls, and is safe for concurrent use.
type Checkout struct {
	// dir is where the user is, and top is the top of the working tree.
	dir, top string
	// head is the commit that facts are checked against, or "HEAD".
	head     string
	cacheDir string
	scope    func() string
}

// Open returns the checkout that holds dir, or nil if there is none. It runs no git command.
// Slow answers are kept in cacheDir, unless that is empty. scope gives the repository's scope, if that is
// ever needed: a fact that has no anchors is checked only if it is in that scope or below.
func Open(dir, cacheDir string, scope func() string) *Checkout {
	dir, err := filepath.Abs(dir)
	top := workspace.Top(dir)
	if err != nil || top == "" {
		return nil
	}
	return &Checkout{dir: dir, top: top, head: "HEAD", cacheDir: cacheDir, scope: sync.OnceValue(scope)}
}

// Relative returns a path from the top of the checkout. A relative one is taken from where the user is if
// something is there, and otherwise from the top. It returns false for a path that is outside.
func (c *Checkout) Relative(path string) (string, bool) {
	if !filepath.IsAbs(path) {
		from := c.dir
		if _, err := os.Lstat(filepath.Join(from, path)); err != nil {
			from = c.top
		}
		path = filepath.Join(from, path)
	}
	relative, err := filepath.Rel(c.top, path)
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}

// git runs a command that only reads. The repository's settings cannot have it start other programs.
func (c *Checkout) git(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor=false", "--no-optional-locks"}, args...)...)
	cmd.Dir = c.top
	cmd.Env = append(os.Environ(), "LC_ALL=C", "GIT_LITERAL_PATHSPECS=1", "GIT_NO_LAZY_FETCH=1")
	cmd.WaitDelay = 100 * time.Millisecond
	out, err := cmd.Output()
	return string(out), err
}

// id identifies the repository: by its remote, or if it has none, by where it is.
func (c *Checkout) id(ctx context.Context) string {
	if origin := workspace.Origin(ctx, c.top); origin != "" {
		return origin
	}
	common, _ := c.git(ctx, "rev-parse", "--path-format=absolute", "--git-common-dir") // the caller has run git before
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(common)))
}

var commitID = regexp.MustCompile(`^[0-9a-f]{40,64}$`)

// has reports whether the repository holds a commit, which may be any text.
func (c *Checkout) has(ctx context.Context, commit string) bool {
	if !commitID.MatchString(commit) {
		return false
	}
	_, err := c.git(ctx, "cat-file", "-e", commit+"^{commit}")
	return err == nil
}

// isHomeOf reports whether anchors, which may be nil, were made in this repository or in none.
func (c *Checkout) isHomeOf(ctx context.Context, anchors *memory.Anchors) bool {
	return anchors == nil || c.has(ctx, anchors.Commit) || anchors.Repository == c.id(ctx)
}

// commitAt returns the commit that the present branch was at, at a time, or "" if it had none. Git's times
// are whole seconds, so a commit of the same second counts only if it is the first.
func (c *Checkout) commitAt(ctx context.Context, at time.Time) string {
	until := func(second int64) string { return fmt.Sprintf("--min-age=%d", second) }
	commit, _ := c.git(ctx, "rev-list", "-1", "--first-parent", until(at.Unix()-1), c.head, "--") // fails with no commits
	if commit == "" {
		commit, _ = c.git(ctx, "rev-list", "-1", "--first-parent", "--max-parents=0", until(at.Unix()), c.head, "--")
	}
	return strings.TrimSpace(commit)
}

// isElsewhere reports whether a commit is known not to be among those that led to the checkout.
// In a shallow clone, one that is missing may just be older than the clone.
func (c *Checkout) isElsewhere(ctx context.Context, commit string) bool {
	if !commitID.MatchString(commit) {
		return false
	}
	if _, err := c.git(ctx, "merge-base", "--is-ancestor", commit, c.head); err == nil {
		return false
	}
	shallow, err := c.git(ctx, "rev-parse", "--is-shallow-repository")
	return err == nil && strings.TrimSpace(shallow) == "false"
}
