package anchor

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
)

// mostFileBytes is the size above which a file is not read.
const mostFileBytes = 4 << 20

// errUnknown says that a question about the code cannot be answered here.
var errUnknown = errors.New("cannot tell")

// A tree is the files of a checkout, as they are or at a commit. It remembers what it has read,
// so it serves one call.
type tree struct {
	*Checkout
	ctx context.Context
	// root is nil if the tree is that of commit.
	root   *os.Root
	commit string

	contents map[string]string
	files    []string // sorted
	// absent holds the files that git tracks, and that a sparse checkout leaves out.
	absent map[string]bool
	// past holds the trees of earlier commits, and renames what git says was renamed since each.
	past    map[string]*tree
	renames map[string]map[string]string
}

func (c *Checkout) openTree(ctx context.Context) (*tree, error) {
	t := c.treeAt(ctx, "")
	var err error
	t.root, err = os.OpenRoot(c.top)
	return t, err
}

func (c *Checkout) treeAt(ctx context.Context, commit string) *tree {
	return &tree{
		Checkout: c, ctx: ctx, commit: commit,
		contents: map[string]string{}, past: map[string]*tree{}, renames: map[string]map[string]string{},
	}
}

func (t *tree) earlier(commit string) *tree {
	if t.past[commit] == nil {
		t.past[commit] = t.treeAt(t.ctx, commit)
	}
	return t.past[commit]
}

func isUsable(file string) bool {
	return fs.ValidPath(file) && file != "." && !slices.Contains(strings.Split(strings.ToLower(file), "/"), ".git")
}

// exists reports whether a file or folder is there.
func (t *tree) exists(file string) (bool, error) {
	if !isUsable(file) {
		return false, errUnknown
	}
	if t.root == nil {
		return t.lists(file)
	}
	_, err := t.root.Lstat(file)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

// read returns a regular file's text. It returns [fs.ErrNotExist] if there is no such file.
func (t *tree) read(file string) (string, error) {
	if text, isRead := t.contents[file]; isRead {
		return text, nil
	}
	exists, err := t.exists(file)
	if err != nil {
		return "", err
	}
	if !exists {
		return "", fs.ErrNotExist
	}
	var text string
	if t.root == nil {
		text, err = t.git(t.ctx, "cat-file", "blob", t.commit+":"+file)
	} else {
		text, err = t.readFromDisk(file)
	}
	if err != nil || len(text) > mostFileBytes {
		return "", errUnknown
	}
	t.contents[file] = text
	return text, nil
}

func (t *tree) readFromDisk(file string) (string, error) {
	info, err := t.root.Stat(file)
	if err != nil || !info.Mode().IsRegular() || info.Size() > mostFileBytes { // opening a pipe would wait for ever
		return "", errUnknown
	}
	data, err := t.root.ReadFile(file)
	return string(data), err
}

// list returns the files that git tracks or would offer to. What it ignores is not the same for a teammate.
// A submodule is listed as one file.
func (t *tree) list() ([]string, error) {
	if t.files != nil {
		return t.files, nil
	}
	args := []string{"ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard"}
	if t.root == nil {
		args = []string{"ls-tree", "-z", "-r", "--name-only", t.commit}
	}
	out, err := t.git(t.ctx, args...)
	if err != nil {
		return nil, err
	}
	t.files = []string{}
	t.absent = map[string]bool{}
	for file := range strings.SplitSeq(strings.TrimSuffix(out, "\x00"), "\x00") {
		if t.root != nil {
			var tag string
			tag, file, _ = strings.Cut(file, " ")
			if tag == "S" {
				t.absent[file] = true
			}
		}
		t.files = append(t.files, strings.TrimSuffix(file, "/"))
	}
	slices.Sort(t.files)
	return t.files, nil
}

// under returns the listed files that are a path, or are inside it.
func (t *tree) under(file string) ([]string, error) {
	files, err := t.list()
	if i, found := slices.BinarySearch(files, file); found {
		return files[i : i+1], err
	}
	from, _ := slices.BinarySearch(files, file+"/")
	to, _ := slices.BinarySearch(files, file+"0") // the character after the slash
	return files[from:to], err
}

func (t *tree) lists(file string) (bool, error) {
	found, err := t.under(file)
	return len(found) > 0, err
}

// isIgnored reports whether git is known to leave out a path that exists.
func (t *tree) isIgnored(file string) bool {
	listed, err := t.lists(file)
	return err == nil && !listed && t.submoduleOf(file) == ""
}

// submoduleOf returns the submodule that a path is inside, or "".
func (t *tree) submoduleOf(file string) string {
	files, _ := t.list() // then there is none
	for dir := path.Dir(file); dir != "." && dir != "/"; dir = path.Dir(dir) {
		if _, found := slices.BinarySearch(files, dir); found {
			return dir
		}
	}
	return ""
}

// isLeftOut reports whether a path may be missing only because this checkout is sparse, or lacks a submodule.
func (t *tree) isLeftOut(file string) bool {
	inside, _ := t.under(file)
	if slices.ContainsFunc(inside, func(f string) bool { return t.absent[f] }) {
		return true
	}
	submodule := t.submoduleOf(file)
	if submodule == "" || t.root == nil {
		return submodule != ""
	}
	_, err := t.root.Lstat(submodule + "/.git")
	return err != nil
}

// filesWith returns the text files that have a word.
func (t *tree) filesWith(word string) ([]string, error) {
	args := []string{"grep", "-z", "-l", "-I", "-w", "-F", "--no-color", "--no-textconv", "--no-recurse-submodules", "-e", word}
	if t.root == nil {
		args = append(args, t.commit)
	} else {
		args = append(args, "--untracked")
	}
	out, err := t.git(t.ctx, append(args, "--")...)
	if exit, isExit := errors.AsType[*exec.ExitError](err); isExit && exit.ExitCode() == 1 {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	files := strings.Split(strings.TrimSuffix(out, "\x00"), "\x00")
	for i := range files {
		files[i] = strings.TrimPrefix(files[i], t.commit+":")
	}
	return files, nil
}

// resolveFromHere returns what a path that starts with "./" or "../" stands for in the folder where the user is, or "".
// It is not known where the user was at an earlier commit.
func (t *tree) resolveFromHere(written string) string {
	isRelative := strings.HasPrefix(written, "./") || strings.HasPrefix(written, "../")
	if !isRelative || t.root == nil {
		return ""
	}
	file, _ := t.Relative(written) // a path that is outside does not exist below
	if exists, _ := t.exists(file); !exists || t.isIgnored(file) {
		return ""
	}
	return file
}
