package cli

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/loam-memory/loam/internal/coding/workspace"
	"github.com/loam-memory/loam/internal/importer"
	"github.com/loam-memory/loam/policy"
)

// claims returns the record of which repository took each scope.
func (s *settings) claims() workspace.Claims {
	if s.home == "" {
		return ""
	}
	return workspace.Claims(filepath.Join(s.home, "scopes"))
}

// scopeEvidence returns what decides an unpinned repository's scope.
func (c *connection) scopeEvidence() workspace.Evidence {
	return workspace.Evidence{Engine: c.engine, Caller: c.caller, Claims: c.settings.claims()}
}

func (run *importRun) scopeEvidence() workspace.Evidence {
	evidence := run.conn.scopeEvidence()
	evidence.DryRun = run.opts.dryRun
	return evidence
}

// settleScope chooses the scope of a workspace that has none pinned, and tells the user if it is in doubt.
func settleScope(ctx context.Context, term *terminal, w *workspace.Workspace, evidence workspace.Evidence) error {
	if err := w.Settle(ctx, evidence); err != nil {
		return err
	}
	if w.Doubt != "" {
		term.notef("%s", w.Doubt)
	}
	return nil
}

// placeProject moves a row to the current repository if the project that another tool named is that repository.
func (run *importRun) placeProject(row *importer.Row) {
	project, named := strings.CutPrefix(row.Scope, "repo/")
	if !named || run.workspace.Personal || run.workspace.Scope == "" {
		return
	}
	if run.workspace.IsCalled(project) {
		row.Scope = run.workspace.Scope
	} else if !policy.ScopeContains(row.Scope, run.workspace.Scope) {
		run.otherProjects[row.Scope] = true
	}
}

// noteOtherProjects says so if rows went to projects that the current repository does not read.
func (run *importRun) noteOtherProjects() {
	if len(run.otherProjects) > 0 {
		run.term.notef("this repository reads %s, and not %s; import again inside each project's repository, or with --scope",
			run.workspace.Scope, firstFew(slices.Sorted(maps.Keys(run.otherProjects))))
	}
}
