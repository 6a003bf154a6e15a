package anchor

import (
	"path"
	"slices"
	"strings"
)

// movedTo returns where a file or folder that is gone has moved to since a commit, or "".
func (t *tree) movedTo(old, commit string) (string, error) {
	if !t.has(t.ctx, commit) {
		return t.namesake(old, nil), t.ctx.Err()
	}
	renames, err := t.renamesSince(commit)
	if err != nil {
		return "", err
	}
	votes := map[string]int{}
	var best string
	for from, to := range renames {
		rest, isWithin := strings.CutPrefix(from, old)
		now, keptRest := strings.CutSuffix(to, rest)
		if exists, _ := t.exists(now); !isWithin || rest != "" && rest[0] != '/' || !keptRest || !exists {
			continue
		}
		votes[now]++
		if votes[now] > votes[best] || votes[now] == votes[best] && now < best {
			best = now
		}
	}
	if best != "" {
		return best, nil
	}
	return t.namesake(old, t.earlier(commit)), t.ctx.Err()
}

// renamesSince maps the path of each file that git says was renamed since a commit to its new path.
func (t *tree) renamesSince(commit string) (map[string]string, error) {
	if known := t.renames[commit]; known != nil {
		return known, nil
	}
	args := []string{"diff", "-z", "--name-status", "--find-renames", "--diff-filter=R", "--no-ext-diff", "--no-textconv", commit}
	if t.root == nil {
		args = append(args, t.commit)
	} else {
		args = slices.Insert(args, 1, "--cached") // so that no filter of the repository's is run on the files
	}
	out, err := t.git(t.ctx, append(args, "--")...)
	if err != nil {
		return nil, err
	}
	renames := map[string]string{}
	for fields := strings.Split(out, "\x00"); len(fields) >= 3; fields = fields[3:] {
		renames[fields[1]] = fields[2]
	}
	t.renames[commit] = renames
	return renames, nil
}

// namesake returns the only file that has the name of one that is gone, and is not in the tree before, which
// may be nil. It finds a move that git has not been told of.
func (t *tree) namesake(old string, before *tree) (found string) {
	files, _ := t.list() // then there is none
	for _, file := range files {
		if path.Base(file) != path.Base(old) {
			continue
		}
		exists, _ := t.exists(file)
		if exists && before != nil {
			existed, err := before.lists(file)
			exists = !existed && err == nil
		}
		if exists && found != "" {
			return ""
		}
		if exists {
			found = file
		}
	}
	return found
}
