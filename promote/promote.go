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

// Lint makes one pass over each target. The caller must be an admin. Lint uses the engine's
// embedder to judge what the docs cover, and compares by words if there is none. A target that
// fails does not stop the others, and the report lists what was done even if there is an error.
func Lint(ctx context.Context, engine *loam.Engine, caller memory.Caller, opts Options) (Report, error) {
	l := &linter{Options: opts, ctx: ctx, engine: engine, kernel: core.Of(engine), caller: caller, needs: memory.Admin}
	l.report = Report{ // empty lists, so that its JSON has [] and not null
		Proposed: []Item{}, Drift: []Item{}, Archived: []Item{}, Skipped: []Item{},
		Promoted: []Item{}, Declined: []Item{}, Merges: []Merge{}, Proposals: []Proposal{},
	}
	if err := l.do(l.prepare); err != nil {
		return l.report, err
	}
	var err error
	for _, t := range l.Targets {
		p := &pass{linter: l, target: t, branch: branchOf(t.Scope)}
		if failed := p.run(); failed != nil {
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
	// trustsImportance says that an important fact needs no hits.
	trustsImportance bool
}

func (l *linter) do(work func(*core.Editor) error) error {
	return l.kernel.Do(l.ctx, l.caller, "lint", l.needs, work)
}

func (l *linter) prepare(tx *core.Editor) (err error) {
	switch {
	case len(l.Targets) == 0:
		return memory.Errorf(memory.ErrInvalid, "there are no docs to promote into; name a target")
	case l.Preset != "" && l.Preset != soloPreset:
		return memory.Errorf(memory.ErrInvalid, "there is no preset %q; the only one is %s", l.Preset, soloPreset)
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

const (
	day        = 24 * time.Hour
	soloPreset = "solo"
	// important is the importance that a fact has only if someone chose to raise it.
	important = 4
)

func (l *linter) setDefaults() {
	if l.Preset == soloPreset {
		l.trustsImportance = l.MinHits == 0 && l.MinAgents == 0
		l.MinImportance = cmp.Or(l.MinImportance, 3)
		l.MinHits = cmp.Or(l.MinHits, 2)
		l.MinAgents = cmp.Or(l.MinAgents, 1)
		l.ArchiveAfter = cmp.Or(l.ArchiveAfter, -1) // one person can go months without needing a fact
	}
	l.MinImportance = cmp.Or(l.MinImportance, important)
	l.MinHits = cmp.Or(l.MinHits, 5)
	l.MinAgents = cmp.Or(l.MinAgents, 3)
	l.Since = cmp.Or(l.Since, l.kernel.Store.Created())
	l.ArchiveAfter = cmp.Or(l.ArchiveAfter, 30*day)
	l.Targets = slices.Clone(l.Targets)
}

func (l *linter) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(l.report.Warnings, warning) {
		l.report.Warnings = append(l.report.Warnings, warning)
	}
}

// maxItemChars is how many characters of a fact a report has.
const maxItemChars = 200

func item(m memory.Memory, path, reason string) Item {
	return Item{ID: m.ID, Text: clip(m.Text, maxItemChars), Path: path, Reason: reason}
}
