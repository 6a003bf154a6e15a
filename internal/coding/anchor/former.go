package anchor

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
)

const (
	// mostCommitsFollowed is how far back a file's moves are looked for, and mostFormerPaths how many of them count.
	mostCommitsFollowed = 1000
	mostFormerPaths     = 5
)

// formerPaths returns the paths that a file had before it moved, latest first, except any that is in use again.
// It returns none if it cannot tell before the context ends.
func (c *Checkout) formerPaths(ctx context.Context, file string) []string {
	t, err := c.openTree(ctx)
	if err != nil {
		return nil
	}
	defer t.root.Close()
	if info, err := t.root.Lstat(file); err != nil || info.IsDir() {
		return nil
	}
	former, _ := cached(t, fateLife, []any{"former paths", file, t.version()}, func() ([]string, error) {
		old, err := t.pathBeforeUncommittedMove(file)
		if err != nil {
			return nil, err
		}
		if old == "" {
			return t.pathsBeforeCommittedMoves(file)
		}
		earlier, err := t.pathsBeforeCommittedMoves(old)
		return append([]string{old}, earlier...), err
	})
	former = slices.DeleteFunc(former, func(old string) bool {
		exists, err := t.exists(old)
		return exists || err != nil
	})
	return former[:min(len(former), mostFormerPaths)]
}

// pathBeforeUncommittedMove returns the path that a file has in the last commit, or "" if it has not moved since.
func (t *tree) pathBeforeUncommittedMove(file string) (string, error) {
	staged, err := t.renamesSince(t.head)
	if err != nil {
		return "", err
	}
	for from, to := range staged {
		if to == file {
			return from, nil
		}
	}
	tracked, err := t.git(t.ctx, "ls-files", "--", file)
	if tracked != "" || err != nil {
		return "", err
	}
	deleted, err := t.git(t.ctx, "ls-files", "-z", "--deleted")
	for old := range strings.SplitSeq(deleted, "\x00") {
		if path.Base(old) == path.Base(file) && t.namesake(old, t.earlier(t.head)) == file {
			return old, nil
		}
	}
	return "", err
}

// pathsBeforeCommittedMoves follows a file back through the recent commits, to the one that added it.
func (t *tree) pathsBeforeCommittedMoves(file string) ([]string, error) {
	tooOld, err := t.git(t.ctx, "rev-list", "-1", fmt.Sprint("--skip=", mostCommitsFollowed), t.head, "--")
	if err != nil {
		return nil, err
	}
	args := []string{
		"log", "-z", "--follow", "--name-status", "--diff-filter=ACR", "--format=",
		"--no-show-signature", "--no-ext-diff", "--no-textconv", t.head,
	}
	if tooOld != "" {
		args = append(args, "^"+strings.TrimSpace(tooOld))
	}
	out, err := t.git(t.ctx, append(args, "--", file)...)
	var former []string
	for fields := strings.Split(out, "\x00"); len(fields) >= 3; fields = fields[3:] {
		if !strings.HasPrefix(fields[0], "R") { // it was added or copied, so what came before is another file
			break
		}
		former = append(former, fields[1])
	}
	return former, err
}
