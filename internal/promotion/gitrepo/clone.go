package gitrepo

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/loam-memory/loam/memory"
)

// A Clone reads what has been committed in a user's repository. It changes nothing, and fetches nothing.
type Clone struct {
	// GitDir is the same for all the clone's worktrees.
	GitDir string
	// Prefix is the path from the top of the checkout to the folder that the clone was found from. It is "" at the top.
	Prefix string

	repo *Repo
}

// FindClone returns the clone that contains dir, or nil if there is none.
func FindClone(ctx context.Context, dir string) (*Clone, error) {
	repo := &Repo{dir: dir}
	out, err := repo.git(ctx, "rev-parse", "--path-format=absolute", "--git-common-dir", "--show-prefix")
	if stderrContains(err, "not a git repository") {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	gitDir, prefix, _ := strings.Cut(out, "\n")
	return &Clone{GitDir: gitDir, Prefix: strings.TrimSuffix(prefix, "/"), repo: repo}, nil
}

// read runs a command without letting a partial clone fetch what it lacks.
func (c *Clone) read(ctx context.Context, input []byte, args ...string) ([]byte, error) {
	return c.repo.pipe(ctx, input, []string{"GIT_NO_LAZY_FETCH=1"}, args...)
}

// DefaultTips returns the commits of origin's default branch and of the local branch of that name, as far as they exist.
// If origin's default is not recorded, it is taken to be main or master. Unlike [Repo.DefaultBranch], it
// never falls back on the branch that is checked out, which may be a stranger's.
func (c *Clone) DefaultTips(ctx context.Context) ([]string, error) {
	const origin = "refs/remotes/origin/"
	out, err := c.read(ctx, nil, "for-each-ref", "--format=%(refname) %(objectname) %(symref)", origin, heads)
	if err != nil {
		return nil, err
	}
	commits := map[string]string{}
	candidates := []string{"main", "master"}
	decidedBy := heads
	for line := range strings.Lines(string(out)) {
		fields := strings.Fields(line)
		commits[fields[0]] = fields[1]
		if strings.HasPrefix(fields[0], origin) {
			decidedBy = origin
		}
		if fields[0] == origin+"HEAD" && len(fields) == 3 {
			candidates = []string{strings.TrimPrefix(fields[2], origin)}
		}
	}
	for _, branch := range candidates {
		if commits[decidedBy+branch] != "" {
			tips := []string{commits[origin+branch], commits[heads+branch]}
			return slices.Compact(slices.DeleteFunc(tips, func(commit string) bool { return commit == "" })), nil
		}
	}
	return nil, nil
}

// Tree returns the id of the folder at a path from the top of a commit, or "" if there is no such commit or folder.
func (c *Clone) Tree(ctx context.Context, commit, path string) (string, error) {
	out, err := c.read(ctx, []byte(commit+":"+path+"\n"), "cat-file", "--batch-check=%(objecttype) %(objectname)")
	id, isTree := strings.CutPrefix(strings.TrimSpace(string(out)), "tree ")
	if !isTree {
		return "", err
	}
	return id, err
}

// A Blob is a plain file in a tree.
type Blob struct{ Path, ID string }

// ChangedBlobs returns the plain files of a tree, less those that are the same in one of the known trees.
func (c *Clone) ChangedBlobs(ctx context.Context, known []string, tree string) ([]Blob, error) {
	for _, old := range known {
		out, err := c.read(ctx, nil, "diff-tree", "-r", "-z", "--no-renames", old, tree)
		if err != nil { // git may have pruned it
			continue
		}
		var blobs []Blob
		records := strings.Split(string(out), "\x00")
		for i := 0; i+1 < len(records); i += 2 {
			fields := strings.Fields(records[i]) // the old and new modes, the old and new ids, and a status
			if len(fields) == 5 && (entry{mode: fields[1]}).regular() {
				blobs = append(blobs, Blob{Path: records[i+1], ID: fields[3]})
			}
		}
		return blobs, nil
	}
	out, err := c.read(ctx, nil, "ls-tree", "-r", "-z", "--full-tree", tree)
	var blobs []Blob
	for record := range strings.SplitSeq(string(out), "\x00") {
		info, path, _ := strings.Cut(record, "\t")
		fields := strings.Fields(info) // the mode, the type and the id
		if len(fields) == 3 && (entry{mode: fields[0]}).regular() {
			blobs = append(blobs, Blob{Path: path, ID: fields[2]})
		}
	}
	return blobs, err
}

// ReadBlobs returns the contents of some blobs by id. It leaves out those over mostEach bytes, and
// returns [memory.ErrTooLarge] if the rest are over mostInAll.
func (c *Clone) ReadBlobs(ctx context.Context, blobs []Blob, mostEach, mostInAll int) (map[string][]byte, error) {
	if len(blobs) == 0 {
		return nil, nil
	}
	var all, wanted []byte
	for _, blob := range blobs {
		all = append(all, blob.ID+"\n"...)
	}
	sizes, err := c.read(ctx, all, "cat-file", "--batch-check", "--buffer")
	if err != nil {
		return nil, err
	}
	total := 0
	for line := range bytes.Lines(sizes) {
		id, size, err := parseBlobHeader(line)
		if err != nil {
			return nil, err
		}
		if size <= mostEach {
			wanted = append(wanted, id+"\n"...)
			total += size
		}
	}
	if total > mostInAll {
		return nil, memory.Errorf(memory.ErrTooLarge, "the files are over %d bytes in all", mostInAll)
	}

	out, err := c.read(ctx, wanted, "cat-file", "--batch", "--buffer")
	if err != nil {
		return nil, err
	}
	return parseBlobs(out)
}
