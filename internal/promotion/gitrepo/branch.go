package gitrepo

import (
	"cmp"
	"context"
	"strings"

	"github.com/loam-memory/loam/memory"
)

const (
	heads        = "refs/heads/"
	branchPrefix = "loam/"
)

// DefaultBranch returns the branch that proposals are based on, which is never under loam/. For a
// mirror, it is the remote's HEAD. For a checkout, it is the first of these that exists: origin's
// default branch, main, master, and the current branch.
func (r *Repo) DefaultBranch(ctx context.Context) (string, error) {
	var candidates []string
	if r.remote != nil {
		candidates = []string{r.remote.head}
	} else {
		// Errors are ignored, because either ref may be missing or detached. Tip reports any other fault.
		origin, _ := r.git(ctx, "symbolic-ref", "--quiet", "refs/remotes/origin/HEAD")
		current, _ := r.git(ctx, "symbolic-ref", "--quiet", "HEAD")
		candidates = []string{strings.TrimPrefix(origin, "refs/remotes/origin/"), "main", "master", strings.TrimPrefix(current, heads)}
	}
	for _, branch := range candidates {
		if branch == "" || strings.HasPrefix(branch, branchPrefix) {
			continue
		}
		tip, err := r.Tip(ctx, branch)
		if err != nil {
			return "", err
		}
		if tip != "" {
			return branch, nil
		}
	}
	if r.remote != nil {
		return "", memory.Errorf(memory.ErrNotFound,
			"%s has no default branch to propose changes to; push one, or set it there", r.remote.url)
	}
	return "", memory.Errorf(memory.ErrNotFound,
		"the checkout at %s has no branch to propose changes to; switch to the one that holds the docs", r.dir)
}

// Tip returns the commit that branch is at, or "" if there is no such branch.
func (r *Repo) Tip(ctx context.Context, branch string) (string, error) {
	listed, err := r.git(ctx, "for-each-ref", "--format=%(refname) %(objectname)", heads+branch)
	for entry := range strings.Lines(listed) { // the pattern also matches branches below it
		if tip, ok := strings.CutPrefix(entry, heads+branch+" "); ok {
			return strings.TrimSpace(tip), nil
		}
	}
	return "", err
}

// Move is a compare-and-swap: it points branch at the commit to, provided that it is now at from.
// An empty from creates the branch, and an empty to deletes it. A mirror pushes the change.
//
// Move returns [memory.ErrConflict] if the branch is not at from, and [memory.ErrForbidden] if it
// is checked out or is not under loam/.
func (r *Repo) Move(ctx context.Context, branch, from, to string) (err error) {
	if !strings.HasPrefix(branch, branchPrefix) || r.remote != nil && branch == r.remote.head {
		return memory.Errorf(memory.ErrForbidden,
			"will not change the branch %q; name one under %s that is not the default", branch, branchPrefix)
	}
	name, err := r.lookUp(ctx, "check-ref-format", "--normalize", heads+branch)
	if err != nil {
		return err
	}
	if name != heads+branch {
		return memory.Errorf(memory.ErrInvalid, "git does not allow %q as the name of a branch; choose another", branch)
	}
	for _, commit := range []*string{&from, &to} {
		if *commit != "" {
			if *commit, err = r.resolve(ctx, *commit); err != nil {
				return err
			}
		}
	}
	if r.remote != nil {
		return r.push(ctx, branch, from, to)
	}
	trees, err := r.git(ctx, "worktree", "list", "--porcelain")
	if err != nil {
		return err
	}
	if strings.Contains(trees+"\n", "\nbranch "+heads+branch+"\n") {
		return memory.Errorf(memory.ErrForbidden, "%s is checked out; switch to another branch there, and run again", branch)
	}
	if from != "" || to != "" {
		none := strings.Repeat("0", max(len(from), len(to)))
		if _, err = r.git(ctx, "update-ref", "--no-deref", heads+branch, cmp.Or(to, none), cmp.Or(from, none)); err == nil {
			return nil
		}
	}
	if tip, tipErr := r.Tip(ctx, branch); tipErr == nil && tip != from {
		return errBranchMoved(branch)
	}
	return err
}

func (r *Repo) push(ctx context.Context, branch, from, to string) error {
	ref := heads + branch
	_, err := r.git(ctx, "push", "--no-signed", "--no-follow-tags", "--recurse-submodules=no",
		"--force-with-lease="+ref+":"+from, "--", r.remote.url, to+":"+ref)
	if stderrContains(err, "(stale info)", "but expected", "reference already exists", "incorrect old value") {
		return errBranchMoved(branch)
	} else if err != nil {
		return r.remote.explain(err)
	}
	if to == "" {
		_, err = r.git(ctx, "update-ref", "-d", ref)
	} else {
		_, err = r.git(ctx, "update-ref", ref, to)
	}
	return err
}

func errBranchMoved(branch string) error {
	return memory.Errorf(memory.ErrConflict, "someone else changed the branch %s meanwhile; run again", branch)
}
