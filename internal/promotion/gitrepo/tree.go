package gitrepo

import (
	"context"
	"path"
	"strconv"
	"strings"

	"github.com/loam-memory/loam/memory"
)

const (
	maxPage    = 4 << 20
	folderMode = "040000"
	fileMode   = "100644"
)

type entry struct {
	mode, kind, id string
	size           int
}

func (e entry) regular() bool { return strings.HasPrefix(e.mode, "100") }

// list returns what ls-tree finds, by path.
func (r *Repo) list(ctx context.Context, args ...string) (map[string]entry, error) {
	out, err := r.git(ctx, append([]string{"ls-tree", "-z", "--long", "--full-tree"}, args...)...)
	entries := map[string]entry{}
	for record := range strings.SplitSeq(out, "\x00") {
		info, name, _ := strings.Cut(record, "\t")
		if f := strings.Fields(info); len(f) == 4 {
			size, _ := strconv.Atoi(f[3]) // "-" unless it is a blob
			entries[name] = entry{f[0], f[1], f[2], size}
		}
	}
	return entries, err
}

// Markdown returns the .md and .markdown files under dir in commit, by their path from the
// top of the repository. dir may also be one such file. It leaves out symbolic links, submodules and files over 4 MiB.
func (r *Repo) Markdown(ctx context.Context, commit, dir string) (map[string][]byte, error) {
	dir = path.Clean(dir)
	if dir != "." && !validPath(dir) {
		return nil, memory.Errorf(memory.ErrInvalid, "%q is not a folder in the repository; give its path from the top, such as docs", dir)
	}
	commit, err := r.resolve(ctx, commit)
	if err != nil {
		return nil, err
	}
	entries, err := r.list(ctx, "-r", commit, "--", dir)
	if err != nil {
		return nil, err
	}
	var names []string
	var ids []byte
	for name, e := range entries {
		if IsMarkdown(name) && e.regular() && e.size <= maxPage {
			names = append(names, name)
			ids = append(ids, e.id+"\n"...)
		}
	}
	out, err := r.pipe(ctx, ids, nil, "cat-file", "--batch", "--buffer")
	if err != nil {
		return nil, err
	}
	blobs, _ := parseBlobs(out) // the error below names the page
	files := make(map[string][]byte, len(names))
	for _, name := range names {
		content, found := blobs[entries[name].id]
		if !found {
			return nil, memory.Errorf(memory.ErrUnavailable, "git cannot read %q; check the repository with git fsck", name)
		}
		files[name] = content
	}
	return files, nil
}

// IsMarkdown reports whether a file's name is that of a Markdown page.
func IsMarkdown(name string) bool {
	ext := strings.ToLower(path.Ext(name))
	return ext == ".md" || ext == ".markdown"
}

// validPath reports whether name is a slash path that stays inside a checkout and out of its .git.
func validPath(name string) bool {
	for part := range strings.SplitSeq(strings.ReplaceAll(name, `\`, "/"), "/") {
		if part == "" || part == "." || part == ".." || strings.EqualFold(strings.TrimRight(part, ". "), ".git") {
			return false
		}
	}
	return !strings.Contains(name, "\x00")
}
