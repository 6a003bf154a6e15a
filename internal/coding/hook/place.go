package hook

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/loam-memory/loam/internal/coding/workspace"
	"github.com/loam-memory/loam/internal/core/hookstate"
)

// A Place is where an event happens. The client's working folder follows the agent, so it
// cannot be trusted alone to name the project.
type Place struct {
	// project is the folder in which the conversation began, and current is where the agent is now.
	project, current string
	// projectIsGone says that the project's folder was removed, as a worktree can be, and that
	// the current folder stands in for it.
	projectIsGone bool
}

// Place returns where the event happens.
func (h *Hook) Place() Place {
	current := cmp.Or(h.Dir, ".")
	project := cmp.Or(h.Notes.Project, h.Project, current)
	if _, err := os.Stat(project); err != nil {
		return Place{project: current, current: current, projectIsGone: true}
	}
	return Place{project: project, current: current}
}

// followsAgent reports whether the conversation began outside any repository, and has moved since.
func (p Place) followsAgent() bool {
	return p.project != p.current && !workspace.InRepository(p.project)
}

// ScopeDir returns the folder whose scope the conversation uses.
func (p Place) ScopeDir() string {
	if p.followsAgent() {
		return p.current
	}
	return p.project
}

// Captures reports whether git's settings let what is said here be stored. Both the project and
// the current folder must allow it. The project's answer is kept in the notes, in case it is removed.
func (p Place) Captures(ctx context.Context, notes *hookstate.Notes, byDefault bool) bool {
	projectAllows := workspace.Captures(ctx, p.project, byDefault)
	if !p.projectIsGone {
		notes.Project = p.project
		notes.CaptureOff = !projectAllows
	}
	switch {
	case !projectAllows || notes.CaptureOff:
		return false
	case p.project == p.current:
		return true
	case p.followsAgent():
		return enclosingRepositoriesCapture(ctx, p.current)
	}
	return workspace.Captures(ctx, p.current, true)
}

// enclosingRepositoriesCapture reports whether no repository that holds dir, at any depth, has capture off.
func enclosingRepositoriesCapture(ctx context.Context, dir string) bool {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return false
	}
	for below := ""; dir != below; below, dir = dir, filepath.Dir(dir) {
		_, err := os.Stat(filepath.Join(dir, ".git"))
		if err == nil && !workspace.Captures(ctx, dir, true) {
			return false
		}
	}
	return true
}
