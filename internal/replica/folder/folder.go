// Package folder syncs a scope's shared facts with a folder that people commit. The folder is untrusted.
//
// Each file holds one state of a fact, or one use, and is named by a hash of its bytes. So two people never give
// one file different contents, and git has nothing to merge. docs/sync.md gives the format.
package folder

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

// DefaultName is the folder's name at the top of a repository, unless the user gives another.
const DefaultName = ".loam"

// HasFacts reports whether a sync has written facts to dir.
func HasFacts(dir string) bool {
	info, err := os.Lstat(filepath.Join(dir, factsDir))
	return err == nil && info.IsDir()
}

// Options say what to sync.
type Options struct {
	// Dir is the folder's absolute path. It is created if it is missing.
	Dir string
	// Scope is the scope whose shared facts it holds, with those of the scopes below.
	Scope  string
	DryRun bool
	// ConfirmErasure says whether to erase the stored facts that the folder says were erased. If it is nil, they wait.
	ConfirmErasure func([]memory.Memory) bool
	// Progress, if set, hears how far the reading has come, and then the writing.
	Progress func(done, total int)
}

func (opts Options) report(done, total int) {
	if opts.Progress != nil {
		opts.Progress(done, total)
	}
}

// A Result says what a sync did.
type Result struct {
	// Sent and Received count facts, and Conflicts the items that were left for review.
	Sent, Received, Conflicts int
	Skipped                   []Skip
	// ErasuresWaiting is the ids of the stored facts whose erasure has not been confirmed.
	ErasuresWaiting []string
	FilesRead       int
}

// A Skip is a file that was not read, by its path in the folder, or else a fact that was not written.
type Skip struct{ File, ID, Reason string }

func (r *Result) skip(s Skip) { r.Skipped = append(r.Skipped, s) }

// Sync merges what is new in the folder into the store, and then writes what the folder lacks.
// It is safe to stop and run again.
func Sync(c *core.Call, opts Options) (result Result, err error) {
	if opts.Scope, err = checkScope(c, opts.Scope); err != nil {
		return result, err
	}
	d, err := openDisk(opts.Dir)
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, d.close()) }()
	if !opts.DryRun {
		if err := d.prepare(); err != nil {
			return result, fmt.Errorf("cannot write to %s: %w", opts.Dir, err)
		}
	}
	err = newIndex(c, opts, d, &result).sync()
	slices.SortFunc(result.Skipped, func(a, b Skip) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.ID, b.ID)) })
	return result, err
}

func (x *index) sync() error {
	if err := x.scan(); err != nil {
		return err
	}
	read := maps.Clone(x.touched)
	views, err := x.views(slices.Collect(maps.Keys(read)))
	if err != nil {
		return err
	}
	unfinished, err := receive(x.c, x.opts, views, x.result)
	if err != nil {
		return err
	}
	cursors, err := x.send()
	if err != nil || x.opts.DryRun {
		return err
	}
	for id := range x.touched {
		if unfinished[id] || !read[id] { // its files may have turned up after the merge
			x.readAgain(id)
		}
	}
	return x.save(cursors)
}

func checkScope(c *core.Call, scope string) (string, error) {
	scope, err := core.CleanScope(scope)
	if err != nil {
		return "", err
	}
	if scope == "" || scope == policy.NormalizeScope("/") {
		return "", core.Invalid("a folder holds one repository's scope, and not the root; sync inside a repository, or name a scope")
	}
	return scope, c.CheckWrite(scope)
}
