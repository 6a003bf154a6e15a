package promote

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/promotion/coverage"
	"github.com/loam-memory/loam/internal/promotion/forge"
	"github.com/loam-memory/loam/internal/promotion/ledger"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A pass is the work on one target.
//
// Git is the source of truth: a fact is promoted when its marker is on the base branch, and
// proposed when its marker is on Loam's branch. The ledger records what git cannot show, such as
// that a reviewer removed a fact.
type pass struct {
	*linter
	target Target
	location
	// For [Preview], one pass covers all targets, and also finds the facts that will be due for
	// archiving within horizon.
	allTargets bool
	horizon    time.Duration

	baseName, branch string
	base, tip        revision // the base branch and Loam's branch; without the latter, tip is base
	fork             revision // their merge base
	branchOpen       bool     // Loam's branch exists, and has not been merged or closed
	outdated         bool     // Loam's branch was made for another checkout or other docs
	pull             *forge.Pull
	record           branchRecord

	entries, saved map[string]ledger.Entry // the ledger by fact, as it is now and as it is stored
	facts          map[string]*fact        // those that have a marker or an entry, or are candidates
	candidates     []*fact                 // those that may meet a threshold, most used first
	unused         []*store.Record         // those to archive
	popular        []memory.Memory         // those to check for near duplicates
	docs           *coverage.Docs
}

// A revision is the docs at a commit.
type revision struct {
	commit string
	pages
	marked map[string]string // the path of each marker
}

func (p *pass) run() error {
	defer func() { _ = os.RemoveAll(p.scratch) }() // a leftover is harmless: it is only a mirror
	steps := []func() error{p.open, p.readGit, p.findUpdates, p.survey, p.checkCode, p.review, p.propose, p.archive, p.suggestMerges}
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// findUpdates has the latest facts compared with the others, so that none that they replace is proposed.
func (p *pass) findUpdates() error {
	err := p.kernel.CatchUp(p.ctx, p.caller, core.CatchUp{Scope: p.target.Scope, Subtree: true, Patience: time.Minute, Persist: true})
	if p.DryRun { // which may be on a store that cannot be written
		return nil
	}
	return err
}

func (p *pass) readGit() (err error) {
	p.baseName = p.target.Base
	if p.baseName == "" {
		if p.baseName, err = p.repo.DefaultBranch(p.ctx); err != nil {
			return err
		}
	}
	base, err := p.repo.Tip(p.ctx, p.baseName)
	if err == nil && base == "" {
		err = memory.Errorf(memory.ErrNotFound, "the repository has no branch %s", p.baseName)
	}
	if err != nil {
		return err
	}
	if p.base, err = p.read(base); err != nil {
		return err
	}
	p.tip, p.fork = p.base, p.base
	tip, err := p.repo.Tip(p.ctx, p.branch)
	p.branchOpen = tip != ""
	if !p.branchOpen {
		return err
	}
	fork, err := p.repo.MergeBase(p.ctx, base, tip)
	if err == nil {
		p.fork, err = p.read(cmp.Or(fork, base))
	}
	if err == nil {
		p.tip, err = p.read(tip)
	}
	return err
}

// forgetBranch makes the rest of the pass behave as if Loam's branch did not exist.
func (p *pass) forgetBranch() {
	p.branchOpen = false
	p.tip = p.base
	p.fork = p.base
}

func (p *pass) read(commit string) (revision, error) {
	if commit == p.base.commit {
		return p.base, nil
	}
	files, err := p.repo.Markdown(p.ctx, commit, p.dir)
	return revision{commit, files, pages(files).markers()}, err
}

// check compares a text with the docs on the base branch. If the embedder fails, this and later
// checks compare by words.
func (p *pass) check(text string) (coverage.Finding, error) {
	opts := coverage.Options{Embedder: p.kernel.Embedder, Progress: p.Progress}
	if dir := p.kernel.CacheDir; dir != "" {
		opts.CacheFile = filepath.Join(dir, "docs", hash(p.caller.Tenant, p.target.Scope))
	}
	if opts.Embedder == nil {
		p.warn("there is no model, so the docs were compared by words, which misses paraphrases; see 'loam model pull'")
	}
	finding, err := p.checkWith(opts, text)
	if err == nil || p.ctx.Err() != nil {
		return finding, err
	}
	p.warn("the docs were compared by words, since the embedder failed: %v", err)
	p.docs = nil
	return p.checkWith(coverage.Options{}, text)
}

// checkWith reads the docs with opts, unless they have been read already.
func (p *pass) checkWith(opts coverage.Options, text string) (_ coverage.Finding, err error) {
	if p.docs == nil {
		if p.docs, err = coverage.Read(p.ctx, maps.Clone(p.base.pages), opts); err != nil {
			return coverage.Finding{}, err
		}
	}
	return p.docs.Check(p.ctx, text)
}
