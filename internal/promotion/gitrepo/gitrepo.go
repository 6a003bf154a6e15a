// Package gitrepo reads Markdown from a git repository and proposes changes to it on branches
// under loam/. It never touches a working tree, an index or HEAD, runs no hooks, and never prompts.
package gitrepo

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/loam-memory/loam/memory"
)

// A Repo is a user's checkout, or a mirror of a remote. It is safe for concurrent use.
type Repo struct {
	dir    string
	remote *remote // nil for a checkout
}

// Local returns the checkout that contains dir. It also returns dir's slash-separated path within
// the checkout, which is "" at the top.
func Local(ctx context.Context, dir string) (r *Repo, sub string, err error) {
	if info, err := os.Stat(dir); err != nil {
		return nil, "", memory.Errorf(memory.ErrNotFound, "cannot open the folder: %w; check its path", err)
	} else if !info.IsDir() {
		return nil, "", memory.Errorf(memory.ErrInvalid, "%s is not a Markdown file; name one that ends in .md, or a folder", dir)
	}
	r = &Repo{dir: dir}
	top, err := r.git(ctx, "rev-parse", "--show-toplevel")
	if stderrContains(err, "not a git repository", "must be run in a work tree") {
		return nil, "", memory.Errorf(memory.ErrInvalid,
			"%s is not in a git checkout; name a folder in one, or run git init there and commit", dir)
	} else if err != nil {
		return nil, "", err
	}
	if sub, err = r.git(ctx, "rev-parse", "--show-prefix"); err != nil {
		return nil, "", err
	}
	r.dir = top
	commit, err := r.git(ctx, "rev-list", "--max-count=1", "--all")
	if err != nil {
		return nil, "", err
	}
	if commit == "" {
		return nil, "", memory.Errorf(memory.ErrInvalid, "the checkout at %s has no commits; commit the docs first", top)
	}
	return r, strings.TrimSuffix(sub, "/"), nil
}

// LocalDocs is [Local] for a folder, or for one Markdown file, which need not exist yet. A file that
// is a symbolic link stands for the file that it points to, which must be in the same checkout.
func LocalDocs(ctx context.Context, docs string) (r *Repo, sub string, err error) {
	if info, err := os.Stat(docs); !IsMarkdown(docs) || err == nil && info.IsDir() {
		return Local(ctx, docs)
	}
	if r, sub, err = Local(ctx, filepath.Dir(docs)); err != nil {
		return nil, "", err
	}
	sub = path.Join(sub, filepath.Base(docs))
	if info, err := os.Lstat(docs); err != nil || info.Mode()&os.ModeSymlink == 0 {
		return r, sub, nil
	}
	target, err := filepath.EvalSymlinks(filepath.Join(r.dir, sub))
	if err == nil {
		sub, err = filepath.Rel(r.dir, target)
	}
	if err != nil || !filepath.IsLocal(sub) || !IsMarkdown(sub) {
		return nil, "", memory.Errorf(memory.ErrInvalid, "%s is a link, but not to a Markdown file in its checkout; name such a file", docs)
	}
	return r, filepath.ToSlash(sub), nil
}

// Dir returns the top of a checkout, or the folder of a mirror.
func (r *Repo) Dir() string { return r.dir }

// Origin returns the URL of the origin remote, or "" if there is none. For a checkout the URL is
// returned as configured, so it may contain credentials.
func (r *Repo) Origin(ctx context.Context) (url string, err error) {
	if r.remote != nil {
		return r.remote.url, nil
	}
	return r.lookUp(ctx, "config", "--get", "remote.origin.url")
}

// MergeBase returns the best common ancestor of a and b, or "" if they have none.
func (r *Repo) MergeBase(ctx context.Context, a, b string) (string, error) {
	return r.lookUp(ctx, "merge-base", "--end-of-options", a, b)
}

// resolve returns the full id of a commit. Unlike a name, an id cannot be mistaken for an option.
func (r *Repo) resolve(ctx context.Context, commit string) (string, error) {
	id, err := r.lookUp(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", commit+"^{commit}")
	if err == nil && (id == "" || id[0] == '^') {
		return "", memory.Errorf(memory.ErrNotFound, "the repository has no commit %q", commit)
	}
	return id, err
}
