package promote

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"time"

	"github.com/loam-memory/loam/internal/promotion/coverage"
	"github.com/loam-memory/loam/internal/promotion/forge"
	"github.com/loam-memory/loam/internal/promotion/ledger"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// A pass is the work on one target.
//
// The truth is in git: a fact is promoted when its marker is on the base branch, and proposed
// when it is on Loam's. The ledger adds what git forgets, such as that a reviewer removed one.
type pass struct {
	*linter
	target Target
	site
	// For an outlook, a pass covers every target, and looks some way ahead.
	everywhere bool
	horizon    time.Duration

	baseName, branch string
	base, tip        revision // with no branch, the tip is the base
	fork             revision // where they parted
	live             bool     // there is a branch, and nobody has finished with it
	outdated         bool     // it was made for other docs
	pull             *forge.Pull
	record           branchRecord

	entries, saved map[string]ledger.Entry // the ledger by fact, as it is now and as it is stored
	facts          map[string]*fact        // those that have a marker or an entry, or are candidates
	candidates     []*fact                 // those that may meet a threshold, most used first
	stale          []*store.Record         // those to archive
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
	defer func() { _ = os.RemoveAll(p.scratch) }() // if it stays, it is only a copy
	for _, step := range []func() error{p.open, p.readGit, p.survey, p.review, p.propose, p.archive, p.suggestMerges} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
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
	p.live = tip != ""
	if !p.live {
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

// forgetBranch has the rest of the pass go on as if there were no branch.
func (p *pass) forgetBranch() { p.live, p.tip, p.fork = false, p.base, p.base }

func (p *pass) read(commit string) (revision, error) {
	if commit == p.base.commit {
		return p.base, nil
	}
	files, err := p.repo.Markdown(p.ctx, commit, p.dir)
	return revision{commit, files, pages(files).markers()}, err
}

// check says how the base's docs stand to a text. If the embedder fails, words are used from then on.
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
