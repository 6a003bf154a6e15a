package folder

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/internal/promotion/gitrepo"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A following is the folders of one scope that the user has synced with. It is a stored format.
// Its keys are hashes of a clone's git folder, which its worktrees share, and then paths from the top of the clone.
type following map[string]map[string]followed

type followed struct {
	// Trees is the git trees of the folder's facts that have been read.
	Trees []string `json:"trees,omitempty"`
}

// A pick-up has little time, so it leaves more than this to a sync.
const (
	maxPickUpFiles = 2000
	maxPickUpBytes = 32 << 20
)

// ErrTooMuchToPickUp says that the default branch has more news than a pick-up reads.
var ErrTooMuchToPickUp = memory.Errorf(memory.ErrTooLarge,
	"the default branch has more new facts than a hook can read; run 'loam sync' on that branch")

// Follow lets [PickUp] read a folder from now on, in the clone that it is in. Call it after a sync with that folder.
// It does nothing for a folder that is in no repository.
func Follow(c *core.Call, scope, dir string) error {
	clone, err := gitrepo.FindClone(c.Ctx, dir)
	if clone == nil {
		return err
	}
	// What is checked out has just been read.
	tree, err := clone.Tree(c.Ctx, "HEAD", path.Join(clone.Prefix, factsDir))
	if err != nil {
		return err
	}
	var read followed
	if tree != "" {
		read.Trees = []string{tree}
	}
	return saveFollowed(c, scope, clone, clone.Prefix, read)
}

// IsFollowed reports whether [Follow] has been called for a folder, in the clone that it is in.
func IsFollowed(c *core.Call, scope, dir string) (isFollowed bool, err error) {
	clone, err := gitrepo.FindClone(c.Ctx, dir)
	if clone == nil {
		return false, err
	}
	err = c.View(func(snap store.Snapshot) error {
		all, err := loadFollowing(snap, scope)
		_, isFollowed = all[shortHash([]byte(clone.GitDir))][clone.Prefix]
		return err
	})
	return isFollowed, err
}

func saveFollowed(c *core.Call, scope string, clone *gitrepo.Clone, dir string, read followed) error {
	return c.Write(func(tx *core.Tx) error {
		all, err := loadFollowing(tx.Snap, scope)
		if err != nil {
			return err
		}
		key := shortHash([]byte(clone.GitDir))
		if all[key] == nil {
			all[key] = map[string]followed{}
		}
		all[key][dir] = read
		return putState(tx, state.FolderFollowing, shortHash([]byte(scope)), all)
	})
}

func loadFollowing(snap store.Snapshot, scope string) (following, error) {
	all := following{}
	_, err := state.FolderFollowing.Load(snap, shortHash([]byte(scope)), &all)
	return all, err
}

// PickUp merges what has been committed on the default branch of the clone around dir, in the folders that the
// user has synced with there. It reads no working file, writes nothing to the repository, and erases nothing.
func PickUp(c *core.Call, scope, dir string) (result Result, err error) {
	var all following
	err = c.View(func(snap store.Snapshot) error {
		all, err = loadFollowing(snap, scope)
		return err
	})
	if err != nil || len(all) == 0 {
		return result, err
	}
	clone, err := gitrepo.FindClone(c.Ctx, dir)
	if clone == nil {
		return result, err
	}
	folders := all[shortHash([]byte(clone.GitDir))]
	if len(folders) == 0 {
		return result, nil
	}
	tips, err := clone.DefaultTips(c.Ctx)
	if err != nil {
		return result, err
	}
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		p := pickUp{c: c, scope: scope, clone: clone, folder: folder, result: &result}
		err = errors.Join(err, p.run(tips, folders[folder]))
	}
	return result, err
}

// A pickUp reads one folder out of git.
type pickUp struct {
	c      *core.Call
	scope  string
	clone  *gitrepo.Clone
	folder string // from the top of the clone
	result *Result
}

func (p pickUp) run(tips []string, before followed) error {
	var now followed
	var blobs []gitrepo.Blob
	for _, tip := range tips {
		tree, err := p.clone.Tree(p.c.Ctx, tip, path.Join(p.folder, factsDir))
		if err != nil {
			return err
		}
		if tree == "" || slices.Contains(now.Trees, tree) {
			continue
		}
		now.Trees = append(now.Trees, tree)
		if slices.Contains(before.Trees, tree) {
			continue
		}
		changed, err := p.clone.ChangedBlobs(p.c.Ctx, before.Trees, tree)
		if err != nil {
			return err
		}
		blobs = append(blobs, changed...)
	}
	if len(now.Trees) == 0 || slices.Equal(now.Trees, before.Trees) {
		return nil
	}
	if err := p.merge(blobs); err != nil {
		return err
	}
	return saveFollowed(p.c, p.scope, p.clone, p.folder, now)
}

func (p pickUp) merge(blobs []gitrepo.Blob) error {
	blobs = slices.DeleteFunc(blobs, func(b gitrepo.Blob) bool { return !isDocumentName(b.Path) })
	slices.SortFunc(blobs, func(a, b gitrepo.Blob) int { return strings.Compare(a.Path+a.ID, b.Path+b.ID) })
	blobs = slices.Compact(blobs)
	if len(blobs) > maxPickUpFiles {
		return ErrTooMuchToPickUp
	}
	contents, err := p.clone.ReadBlobs(p.c.Ctx, blobs, maxFileBytes, maxPickUpBytes)
	if errors.Is(err, memory.ErrTooLarge) {
		return ErrTooMuchToPickUp
	}
	if err != nil {
		return err
	}
	filesByID := map[string][]*file{}
	for _, blob := range blobs {
		filePath := path.Join(p.folder, factsDir, blob.Path)
		raw, wasRead := contents[blob.ID]
		if !wasRead {
			p.result.skip(Skip{File: filePath, Reason: errFileTooLarge.Error()})
			continue
		}
		p.result.FilesRead++
		f, err := parseFile(filePath, raw, p.scope)
		if err != nil {
			p.result.skip(Skip{File: filePath, Reason: err.Error()})
			continue
		}
		filesByID[f.id()] = append(filesByID[f.id()], f)
	}
	views, err := viewsOf(p.c, p.scope, filesByID)
	if err != nil {
		return err
	}
	_, err = receive(p.c, Options{Scope: p.scope}, views, p.result)
	return err
}
