// Package promote proposes the facts that agents keep using for the docs, and archives those
// that they never use.
//
// Call [Lint] now and then, with a [Target] for each scope that has docs. It adds the facts
// that meet the thresholds in [Options], and that the docs do not cover, to the Markdown as
// list items. Later passes see what the reviewer merged or declined, and propose a correction
// when a promoted fact is revised. It needs git on the PATH.
//
// The output is always a proposal for a person: a branch under loam/, and with a forge, a pull
// request. It never merges, pushes to another branch or touches a working tree. A pass can be
// stopped at any point, and the next one repairs what it left.
package promote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/memory"
)

// Options configure a pass. They need a target; the rest of the zero value works.
type Options struct {
	Targets []Target

	// A fact is proposed once it has at least this importance, this many hits, and hits from
	// this many distinct agents. The defaults are 4, 5 and 3.
	MinImportance, MinHits, MinAgents int
	// Since leaves out facts that were recorded before it; the default is the store's creation.
	Since time.Time
	// ArchiveAfter is how long a fact may go without a hit; the default is 30 days, and a
	// negative one means for ever.
	ArchiveAfter time.Duration

	// Polish, if it has a URL, has a model reword each fact for the docs.
	Polish Polish
	// DryRun changes nothing, and reports what would be done.
	DryRun bool
	// Progress is told how many of the docs' passages have been embedded.
	Progress func(done, total int)
}

// A Report is what a pass did, or would do.
type Report struct {
	// Proposed is the facts that this pass put on a branch.
	Proposed []Item `json:"proposed"`
	// Drift is the promoted facts that no longer hold, whose correction or removal it put there.
	Drift []Item `json:"drift"`
	// Archived is the facts that nobody used.
	Archived []Item `json:"archived"`
	// Skipped is the near misses: facts that meet at least one threshold.
	Skipped []Item `json:"skipped"`
	// Promoted and Declined are what reviewers have decided since the last pass.
	Promoted []Item `json:"promoted"`
	Declined []Item `json:"declined"`
	// Merges is suggestions for a person. A pass makes none itself.
	Merges    []Merge    `json:"merges"`
	Proposals []Proposal `json:"proposals"`
	Warnings  []string   `json:"warnings,omitempty"`
}

// An Item is a fact in a report.
type Item struct {
	ID string `json:"id"`
	// Text is the fact's, on one line and cut if it is long.
	Text string `json:"text,omitempty"`
	// Path is its file in the docs.
	Path   string `json:"path,omitempty"`
	Reason string `json:"reason,omitempty"`
}

// A Merge is facts that seem to say the same, for [loam.Engine.Merge].
type Merge struct {
	IDs []string `json:"ids"`
}

// A Proposal is a target's branch, if it has one that waits for a person.
type Proposal struct {
	Scope  string `json:"scope"`
	Branch string `json:"branch"`
	// URL is the pull request's.
	URL string `json:"url,omitempty"`
	// Diff is what this pass adds to the branch.
	Diff string `json:"diff,omitempty"`
}

// Lint makes one pass over each target, for an admin. It judges what the docs cover with the
// engine's embedder, or else by words. A target that fails does not stop the others, and the
// report has what was done.
func Lint(ctx context.Context, engine *loam.Engine, caller memory.Caller, opts Options) (Report, error) {
	l := &linter{Options: opts, ctx: ctx, engine: engine, kernel: core.Of(engine), caller: caller, needs: memory.Admin}
	l.report = Report{Proposed: []Item{}, Drift: []Item{}, Archived: []Item{}, Skipped: []Item{}, Promoted: []Item{}, Declined: []Item{}, Merges: []Merge{}, Proposals: []Proposal{}}
	if err := l.do(l.prepare); err != nil {
		return l.report, err
	}
	var err error
	for _, t := range l.Targets {
		if failed := (&pass{linter: l, target: t, branch: branchOf(t.Scope)}).run(); failed != nil {
			err = errors.Join(err, fmt.Errorf("the docs of %s: %w", t.Scope, failed))
		}
	}
	return l.report, err
}

// A linter is what the passes over the targets have in common.
type linter struct {
	Options
	ctx      context.Context
	engine   *loam.Engine
	kernel   *core.Kernel
	caller   memory.Caller
	needs    memory.Role
	polisher *polisher
	report   Report
}

func (l *linter) do(work func(*core.Editor) error) error {
	return l.kernel.Do(l.ctx, l.caller, "lint", l.needs, work)
}

func (l *linter) prepare(tx *core.Editor) (err error) {
	switch {
	case len(l.Targets) == 0:
		return memory.Errorf(memory.ErrInvalid, "there are no docs to promote into; name a target")
	case l.MinImportance < 0 || l.MinImportance > 5 || l.MinHits < 0 || l.MinAgents < 0:
		return memory.Errorf(memory.ErrInvalid, "a threshold is negative, or the importance is over 5")
	}
	l.setDefaults()
	for i := range l.Targets {
		t := &l.Targets[i]
		if t.Scope, err = tx.Scope(t.Scope); err != nil {
			return err
		}
		if slices.ContainsFunc(l.Targets[:i], func(other Target) bool { return other.Scope == t.Scope }) {
			return memory.Errorf(memory.ErrInvalid, "the scope %s has two targets", t.Scope)
		}
	}
	l.polisher, err = newPolisher(l.Polish)
	return err
}

const day = 24 * time.Hour

func (l *linter) setDefaults() {
	l.MinImportance = cmp.Or(l.MinImportance, 4)
	l.MinHits = cmp.Or(l.MinHits, 5)
	l.MinAgents = cmp.Or(l.MinAgents, 3)
	l.Since, l.ArchiveAfter = cmp.Or(l.Since, l.kernel.Store.Created()), cmp.Or(l.ArchiveAfter, 30*day)
	l.Targets = slices.Clone(l.Targets)
}

func (l *linter) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(l.report.Warnings, warning) {
		l.report.Warnings = append(l.report.Warnings, warning)
	}
}

// longestItem is how many characters of a fact a report has.
const longestItem = 200

func item(m memory.Memory, path, reason string) Item {
	return Item{ID: m.ID, Text: clip(m.Text, longestItem), Path: path, Reason: reason}
}
