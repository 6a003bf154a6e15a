package cli

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/promote"
)

type lintOptions struct {
	target        targetConfig
	dryRun        bool
	preset        string
	minImportance int
	minHits       int
	minAgents     int
	since         time.Time
	archiveAfter  time.Duration
}

func newLintCommand(g *globals) *cobra.Command {
	var opts lintOptions
	cmd := &cobra.Command{
		Use:   "lint",
		Short: "Propose well-used facts for the docs, and archive unused ones",
		Long: `Propose well-used facts for the docs, and archive unused ones.

The proposal is a branch under loam/, and with --forge, a pull request; your working
tree is never touched. Without --docs, the targets are those in config.yaml.`,
		Example: `  loam lint --docs docs --dry-run
  loam lint --docs AGENTS.md --preset solo
  LOAM_FORGE_TOKEN=… loam lint --docs docs --forge github`,
		RunE: g.inWorkspace(func(ctx context.Context, conn *connection, _ []string) error {
			return runLint(ctx, g.term, conn, opts)
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.target.Docs, "docs", "", "`folder` of Markdown, or one Markdown file, in a git checkout, for this scope's facts")
	choiceFlag(cmd, "preset", []string{"solo"}, "use the thresholds of this `name`: solo, for working alone",
		func(preset string) { opts.preset = preset })
	flags.BoolVar(&opts.dryRun, "dry-run", false, "show the diff, and change nothing")
	choiceFlag(cmd, "forge", []string{"github", "gitea", "forgejo"},
		"open a pull request at the origin, on this `kind` of forge: github, gitea or forgejo",
		func(forge string) { opts.target.Forge = forge })
	flags.StringVar(&opts.target.Base, "base", "", "the `branch` to propose to (default: the repository's own)")
	intFlag(cmd, &opts.minImportance, "min-importance", 5, "the least `importance` to promote (default 4)")
	intFlag(cmd, &opts.minHits, "min-hits", math.MaxInt32, "the fewest `hits` to promote (default 5)")
	intFlag(cmd, &opts.minAgents, "min-agents", math.MaxInt32, "the fewest distinct `agents` to promote (default 3)")
	timeFlag(cmd, &opts.since, "since", past, "promote nothing recorded before this `time` (default: the store's creation)")
	flags.Func("archive-after", "archive what has gone this `long` without a hit, or never (default 30d)", func(s string) (err error) {
		opts.archiveAfter, err = parseLength(s)
		return err
	})
	return cmd
}

func runLint(ctx context.Context, term *terminal, conn *connection, opts lintOptions) error {
	report, err := lintPass(ctx, term, conn, opts)
	if report.Proposed == nil { // the pass did not start
		return err
	}
	for _, warning := range report.Warnings {
		term.notef("%s", warning)
	}
	if err != nil && !term.json && reportIsEmpty(report) {
		return err
	}
	return errors.Join(err, term.print(report, func() { printLintReport(term.out, report, opts.dryRun) }))
}

func lintPass(ctx context.Context, term *terminal, conn *connection, opts lintOptions) (promote.Report, error) {
	bar := newProgress(term, "reading the docs")
	defer bar.end()
	var pass promote.Options
	var err error
	if conn.isRemote() {
		pass, err = opts.forServer(conn.settings)
	} else {
		pass, err = opts.forStore(conn.settings, conn.workspace.Home)
		pass.Progress = func(done, total int) { bar.set(int64(done), int64(total)) }
	}
	if err != nil {
		return promote.Report{}, err
	}
	return conn.engine.Lint(ctx, conn.caller, pass)
}

// forServer refuses the flags that a server would ignore.
func (opts lintOptions) forServer(s *settings) (promote.Options, error) {
	ignored := []string{"docs", "forge", "base", "preset", "min-importance", "min-hits", "min-agents", "since", "archive-after"}
	for _, name := range ignored {
		if s.flagGiven(name) {
			return promote.Options{}, usagef("a server lints by its own config.yaml, so --%s needs --store", name)
		}
	}
	return promote.Options{DryRun: opts.dryRun}, nil
}

// forStore returns the config file's options, overridden by the flags.
func (opts lintOptions) forStore(s *settings, home core.Home) (promote.Options, error) {
	pass, err := s.readLintOptions()
	if err != nil {
		return pass, err
	}
	target := opts.target
	target.Scope = home.Scope
	switch {
	case target.Docs != "" && home.Personal: // the scope would be the root, whose facts are the whole team's
		return pass, usagef("this folder has no scope; run it in the repository, or give --scope")
	case target.Docs != "":
		pass.Targets = []promote.Target{target.target()}
	case len(pass.Targets) == 0 || target.Forge != "" || target.Base != "":
		return pass, usagef("say where the docs are, with --docs or under lint in %s", s.configFile())
	}
	pass.Preset = cmp.Or(opts.preset, pass.Preset)
	pass.MinImportance = cmp.Or(opts.minImportance, pass.MinImportance)
	pass.MinHits = cmp.Or(opts.minHits, pass.MinHits)
	pass.MinAgents = cmp.Or(opts.minAgents, pass.MinAgents)
	pass.Since = cmp.Or(opts.since, pass.Since)
	pass.ArchiveAfter = cmp.Or(opts.archiveAfter, pass.ArchiveAfter)
	pass.DryRun = opts.dryRun
	return pass, nil
}

func reportIsEmpty(r promote.Report) bool {
	items := slices.Concat(r.Promoted, r.Declined, r.Proposed, r.Drift, r.Skipped, r.Archived)
	return len(items) == 0 && len(r.Merges) == 0 && len(r.Proposals) == 0
}

func printLintReport(p *printer, r promote.Report, dryRun bool) {
	printLintItems(p, "promoted", r.Promoted)
	printLintItems(p, "declined", r.Declined)
	printLintItems(p, "propose", r.Proposed)
	printLintItems(p, "correct", r.Drift)
	printLintItems(p, "skip", r.Skipped)
	printLintItems(p, "archive", r.Archived)
	for _, merge := range r.Merges {
		p.printf("%-8s  these seem to say the same: loam merge %s --text …\n", "merge", strings.Join(merge.IDs, " "))
	}
	for _, proposal := range r.Proposals {
		if dryRun && proposal.Diff != "" {
			p.printf("\n%s\n", sanitise(proposal.Diff))
		} else {
			p.printf("To review: %s\n", sanitise(cmp.Or(proposal.URL, "the branch "+proposal.Branch)))
		}
	}
	summary := "Proposed %d, corrected %d and archived %d.\n"
	if dryRun {
		summary = "Would propose %d, correct %d and archive %d.\n"
	}
	p.printf(summary, len(r.Proposed), len(r.Drift), len(r.Archived))
}

func printLintItems(p *printer, verb string, items []promote.Item) {
	const maxShown = 25
	for _, item := range items[:min(len(items), maxShown)] {
		p.printf("%-8s  %s  %s\n", verb, p.paint(cyan, item.ID), clip(item.Text, 70))
		if detail := strings.Trim(item.Path+": "+item.Reason, ": "); detail != "" {
			p.printf("%24s%s\n", "", p.paint(dim, detail))
		}
	}
	if len(items) > maxShown {
		p.printf("%-8s  and %d more; --json lists them all\n", verb, len(items)-maxShown)
	}
}
