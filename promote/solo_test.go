package promote_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/promote"
)

func TestTheSoloPresetProposesWhatOnePersonUsesOrMarks(t *testing.T) {
	w := newWorld(t, nil)
	used := w.fact(loam.Draft{Text: "Prices are whole cents", Importance: 3}, 2, 1)
	marked := w.fact(loam.Draft{Text: "Always open drafts"}, 0, 0)
	once := w.fact(loam.Draft{Text: "Lunch is free", Importance: 3}, 1, 1)
	w.fact(loam.Draft{Text: "Nobody needed this", Importance: 3}, 0, 0)
	w.fact(loam.Draft{Text: "Not shared yet", Private: true}, 2, 1)
	*w.now = w.now.Add(40 * day)
	w.opts.DryRun = true
	w.equal(ids(w.lint().Proposed), []string{})

	w.opts.Preset = "solo"
	r := w.lint()
	w.equal([][]string{ids(r.Proposed), ids(r.Skipped), ids(r.Archived)}, [][]string{{used, marked}, {once}, {}})
	w.opts.MinHits = 1
	w.equal(ids(w.lint().Proposed), []string{used, once})

	w.opts.Preset = "alone"
	_, err := promote.Lint(t.Context(), w.engine, admin, w.opts)
	w.equal(errors.Is(err, memory.ErrInvalid), true)
}

// targetFile makes one file of the repository the target.
func (w *world) targetFile(name string) {
	w.opts.Targets[0].Docs = name
	if w.forge == nil {
		w.opts.Targets[0].Docs = filepath.Join(w.dir, name)
	}
}

func TestOneFileCanBeTheTarget(t *testing.T) {
	everywhere(t, func(w *world) {
		const page = "# Agents\n\nInvoices are sent monthly."
		w.commit("main", "AGENTS.md", page)
		w.targetFile("AGENTS.md")
		w.popular("Invoices are sent monthly")
		first := w.popular("Releases go out on Tuesdays") // only another page says so
		w.lint()
		want := page + "\n\n## Learnings\n\n" + line("Releases go out on Tuesdays", first)
		w.equal(w.show(branch, "AGENTS.md"), want)

		w.merge()
		second := w.popular("Prices are whole cents")
		w.equal(ids(w.lint().Promoted), []string{first})
		w.equal(w.show(branch, "AGENTS.md"), want+line("Prices are whole cents", second))
	})
}

func TestATargetFileMayBeNewOrALinkWithinTheCheckout(t *testing.T) {
	w := newWorld(t, nil)
	w.opts.DryRun = true
	w.popular("Prices are whole cents")
	outside := filepath.Join(t.TempDir(), "notes.md")
	w.equal(errors.Join(
		os.WriteFile(outside, nil, 0o600),
		os.WriteFile(filepath.Join(w.dir, "notes.txt"), nil, 0o600),
		os.Symlink(outside, filepath.Join(w.dir, "OUT.md")),
		os.Symlink("docs/deploy.md", filepath.Join(w.dir, "LINK.md")),
	), nil)
	for name, want := range map[string]string{"docs/NEW.md": "docs/NEW.md", "LINK.md": "docs/deploy.md"} {
		w.targetFile(name)
		w.equal(w.lint().Proposed[0].Path, want)
	}
	for _, name := range []string{"OUT.md", "notes.txt"} {
		w.targetFile(name)
		_, err := promote.Lint(t.Context(), w.engine, admin, w.opts)
		w.equal(errors.Is(err, memory.ErrInvalid), true)
	}
}
