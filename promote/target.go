package promote

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/loam-memory/loam/internal/promotion/forge"
	"github.com/loam-memory/loam/internal/promotion/gitrepo"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

// covers reports whether a scope's facts go to this pass's target.
func (p *pass) covers(scope string) bool {
	nearest := ""
	for _, t := range p.Targets {
		s := policy.NormalizeScope(t.Scope)
		contains := s == scope || s != policy.RootScope && policy.ScopeContains(s, scope)
		if contains && len(s) > len(nearest) {
			nearest = s
		}
	}
	if p.allTargets {
		return nearest != "" || len(p.Targets) == 0
	}
	return nearest == p.target.Scope
}

func hash(parts ...string) string {
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}

var unsafeInBranch = regexp.MustCompile(`[^a-z0-9]+`)

// branchOf returns the name of a scope's branch. It ends with a hash, because different scopes can
// be the same once unsafe characters are replaced.
func branchOf(scope string) string {
	name := strings.Trim(unsafeInBranch.ReplaceAllString(strings.ToLower(scope), "-"), "-")
	return "loam/" + cmp.Or(name[:min(len(name), 60)], "team") + "-" + hash(scope)[:4]
}

// A location is where a target's docs are.
type location struct {
	repo  *gitrepo.Repo
	forge *forge.Client // nil if there is none
	dir   string        // the folder of the docs, or their one file, relative to the top of the repository
	via   string        // see ledger.Entry.Via
	// scratch is a folder to delete afterwards.
	scratch string
}

// isOneFile reports whether the docs are one Markdown file, and not a folder of them.
func (p *pass) isOneFile() bool {
	for name := range p.base.pages {
		if name != p.dir {
			return false
		}
	}
	return gitrepo.IsMarkdown(p.dir)
}

// open finds the target's repository and forge. A checkout with no forge is worked on in place,
// and anything else through a mirror in the cache.
func (p *pass) open() (err error) {
	t, s := p.target, &p.location
	url := t.Repository
	s.dir = strings.TrimPrefix(path.Clean("/"+filepath.ToSlash(t.Docs)), "/")
	if url == "" {
		if t.Docs == "" {
			return memory.Errorf(memory.ErrInvalid, "the target names neither a repository nor a folder of docs")
		}
		if s.repo, s.dir, err = gitrepo.LocalDocs(p.ctx, t.Docs); err != nil {
			return err
		}
		if t.Forge == "" {
			folder, err := filepath.Abs(t.Docs)
			host, _ := os.Hostname()
			s.via = hash(host, folder)
			return err
		}
		if url, err = s.repo.Origin(p.ctx); err != nil {
			return err
		}
	}
	if t.Forge != "" {
		if s.forge, err = forge.New(t.Forge, url, t.API, t.Token); err != nil {
			return err
		}
		// Ask the forge before fetching. In the other order, a pull request merged in between would be
		// closed while its facts were missing from the base, and they would be taken as declined.
		if p.pull, err = s.forge.Latest(p.ctx, p.branch); err != nil {
			return err
		}
	}
	cache := p.kernel.CacheDir
	if cache == "" {
		if s.scratch, err = os.MkdirTemp("", "loam-lint-"); err != nil {
			return err
		}
		cache = s.scratch
	}
	s.via = "remote"
	s.repo, err = gitrepo.Mirror(p.ctx, url, filepath.Join(cache, "repos"), t.Token)
	return err
}
