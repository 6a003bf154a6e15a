package cli

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam/client"
	"github.com/loam-memory/loam/promote"
)

func (a *app) lint() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lint",
		Short: "Propose well-used facts for the docs, and archive unused ones",
		Long: `Propose well-used facts for the docs, and archive unused ones.

The proposal is a branch under loam/, and with --forge, a pull request; your working
tree is never touched. Without --docs, the targets are those in config.yaml.`,
		Example: `  loam lint --docs docs --dry-run
  LOAM_FORGE_TOKEN=… loam lint --docs docs --forge github`,
	}
	var given promote.Options
	var t targetConfig
	flags := cmd.Flags()
	flags.StringVar(&t.Docs, "docs", "", "`folder` of Markdown in a git checkout, for this scope's facts")
	flags.BoolVar(&given.DryRun, "dry-run", false, "show the diff, and change nothing")
	choiceFlag(cmd, "forge", []string{"github", "gitea", "forgejo"}, "open a pull request at the origin, on this `kind` of forge: github, gitea or forgejo", func(s string) { t.Forge = s })
	flags.StringVar(&t.Base, "base", "", "the `branch` to propose to (default: the repository's own)")
	intFlag(cmd, &given.MinImportance, "min-importance", 5, "the least `importance` to promote (default 4)")
	intFlag(cmd, &given.MinHits, "min-hits", math.MaxInt32, "the fewest `hits` to promote (default 5)")
	intFlag(cmd, &given.MinAgents, "min-agents", math.MaxInt32, "the fewest distinct `agents` to promote (default 3)")
	timeFlag(cmd, &given.Since, "since", past, "promote nothing recorded before this `time` (default: the store's creation)")
	flags.Func("archive-after", "archive what has gone this `long` without a hit, or never (default 30d)", func(s string) (err error) {
		given.ArchiveAfter, err = parseLength(s)
		return err
	})

	return a.command(cmd, 0, 0, a.inScope(func([]string) error {
		var report promote.Report
		var err error
		if a.local == nil {
			for name := range strings.FieldsSeq("docs forge base min-importance min-hits min-agents since archive-after") {
				if flags.Changed(name) {
					return usagef("a server lints by its own config.yaml, so --%s needs --store", name)
				}
			}
			report, err = a.engine.(*client.Client).Lint(a.ctx, a.caller(), promote.Options{DryRun: given.DryRun})
		} else {
			report, err = a.lintHere(given, t)
		}
		if report.Proposed == nil { // it did not start
			return err
		}
		for _, warning := range report.Warnings {
			a.notef("%s", warning)
		}
		if err != nil && !a.json && blank(report) {
			return err
		}
		return errors.Join(err, a.print(report, func() { a.out.linted(report, given.DryRun) }))
	}))
}

func blank(r promote.Report) bool {
	return len(slices.Concat(r.Promoted, r.Declined, r.Proposed, r.Drift, r.Skipped, r.Archived))+len(r.Merges)+len(r.Proposals) == 0
}

func (a *app) lintHere(given promote.Options, t targetConfig) (promote.Report, error) {
	opts, err := a.settings.lintOptions()
	switch t.Scope = a.workspace.Scope; {
	case err != nil:
		return promote.Report{}, err
	case t.Docs != "" && a.workspace.Personal: // the root's facts are the whole team's
		return promote.Report{}, usagef("this folder has no scope; run it in the repository, or give --scope")
	case t.Docs != "":
		opts.Targets = []promote.Target{t.target()}
	case len(opts.Targets) == 0 || t.Forge != "" || t.Base != "":
		return promote.Report{}, usagef("say where the docs are, with --docs or under lint in %s", a.settings.file())
	}
	opts.MinImportance, opts.MinHits, opts.MinAgents = cmp.Or(given.MinImportance, opts.MinImportance), cmp.Or(given.MinHits, opts.MinHits), cmp.Or(given.MinAgents, opts.MinAgents)
	opts.Since, opts.ArchiveAfter, opts.DryRun = cmp.Or(given.Since, opts.Since), cmp.Or(given.ArchiveAfter, opts.ArchiveAfter), given.DryRun
	bar := a.progress("reading the docs", false)
	defer bar.end()
	opts.Progress = func(done, total int) { bar.set(int64(done), int64(total)) }
	return promote.Lint(a.ctx, a.local, a.caller(), opts)
}

func (p *printer) linted(r promote.Report, dryRun bool) {
	const most = 25
	list := func(verb string, items []promote.Item) {
		for _, i := range items[:min(len(items), most)] {
			p.printf("%-8s  %s  %s\n", verb, p.paint(cyan, i.ID), inert(clip(i.Text, 70)))
			if detail := strings.Trim(i.Path+": "+i.Reason, ": "); detail != "" {
				p.printf("%24s%s\n", "", p.paint(dim, inert(detail)))
			}
		}
		if len(items) > most {
			p.printf("%-8s  and %d more; --json lists them all\n", verb, len(items)-most)
		}
	}
	list("promoted", r.Promoted)
	list("declined", r.Declined)
	list("propose", r.Proposed)
	list("correct", r.Drift)
	list("skip", r.Skipped)
	list("archive", r.Archived)
	for _, merge := range r.Merges {
		p.printf("%-8s  these seem to say the same: loam merge %s --text …\n", "merge", strings.Join(merge.IDs, " "))
	}
	summary := "Proposed %d, corrected %d and archived %d.\n"
	if dryRun {
		summary = "Would propose %d, correct %d and archive %d.\n"
	}
	for _, proposal := range r.Proposals {
		if dryRun && proposal.Diff != "" {
			p.printf("\n%s\n", inert(proposal.Diff))
		} else {
			p.printf("To review: %s\n", inert(cmp.Or(proposal.URL, "the branch "+proposal.Branch)))
		}
	}
	p.printf(summary, len(r.Proposed), len(r.Drift), len(r.Archived))
}
