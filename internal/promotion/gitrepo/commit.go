package gitrepo

import (
	"context"
	"fmt"
	"strings"

	"github.com/loam-memory/loam/memory"
)

// Commit makes an unsigned commit on parent that writes files, and returns its id. It moves no
// branch. Existing files keep their modes. A path that involves a symbolic link or a submodule is
// [memory.ErrInvalid]. The author is git's configured identity, or else Loam.
func (r *Repo) Commit(ctx context.Context, parent string, files map[string][]byte, message string) (string, error) {
	for name := range files {
		if !validPath(name) {
			return "", memory.Errorf(memory.ErrInvalid,
				"%q is not a path in the repository; give one from the top, such as docs/notes.md", name)
		}
	}
	parent, err := r.resolve(ctx, parent)
	if err != nil {
		return "", err
	}
	tree, err := r.writeTree(ctx, parent, "", files)
	if err != nil {
		return "", err
	}
	var identity []string
	for _, role := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} {
		if _, err := r.git(ctx, "-c", "user.useConfigOnly=true", "var", role+"_IDENT"); err != nil {
			identity = append(identity, role+"_NAME=Loam", role+"_EMAIL=loam@localhost")
		}
	}
	message = strings.TrimRight(message, "\n") + "\n"
	return trimOutput(r.pipe(ctx, []byte(message), identity, "commit-tree", "--no-gpg-sign", "-p", parent, tree))
}

// writeTree writes files into a copy of the tree base, and returns the new tree's id. base is ""
// for a new folder. prefix is the folder's path, for error messages.
func (r *Repo) writeTree(ctx context.Context, base, prefix string, files map[string][]byte) (id string, err error) {
	entries := map[string]entry{}
	if base != "" {
		if entries, err = r.list(ctx, base); err != nil {
			return "", err
		}
	}
	folders := map[string]map[string][]byte{}
	for name, content := range files {
		if folder, rest, ok := strings.Cut(name, "/"); ok {
			if folders[folder] == nil {
				folders[folder] = map[string][]byte{}
			}
			folders[folder][rest] = content
			continue
		}
		e, exists := entries[name]
		if !exists {
			e = entry{mode: fileMode, kind: "blob"}
		} else if !e.regular() {
			return "", memory.Errorf(memory.ErrInvalid, "%q is a folder, a symbolic link or a submodule; choose another page", prefix+name)
		}
		if e.id, err = trimOutput(r.pipe(ctx, content, nil, "hash-object", "-w", "--no-filters", "--stdin")); err != nil {
			return "", err
		}
		entries[name] = e
	}
	for name, files := range folders {
		e, exists := entries[name]
		if exists && e.mode != folderMode {
			return "", memory.Errorf(memory.ErrInvalid,
				"%q is a file, a symbolic link or a submodule; choose a page in a real folder", prefix+name)
		}
		if id, err = r.writeTree(ctx, e.id, prefix+name+"/", files); err != nil {
			return "", err
		}
		entries[name] = entry{mode: folderMode, kind: "tree", id: id}
	}
	var listing []byte
	for name, e := range entries {
		listing = fmt.Appendf(listing, "%s %s %s\t%s\x00", e.mode, e.kind, e.id, name)
	}
	return trimOutput(r.pipe(ctx, listing, nil, "mktree", "-z", "--missing")) // a partial clone lacks some blobs
}
