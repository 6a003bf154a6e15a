package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/policy"
)

func (a *app) retain() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "retain",
		Short: "Archive or erase memories by the rules in the config file",
		Long: `Apply the retention rules in config.yaml to the tenant, and erase what has expired.

The first rule that applies to a memory decides. A drop archives, unless the rule
says erase. Pinned memories are spared.

  retention:
    rules:
      - keep_summaries: true
      - keep_scope: repo/acme
        subtree: true
      - drop_label: scratch
        erase: true
      - drop_written_before: 365d`,
		Example: "  loam retain --dry-run",
	}
	var opts loam.RetainOptions
	cmd.Flags().BoolVar(&opts.DryRun, "dry-run", false, "show what would be done, and stop")
	return a.command(cmd, 0, 0, a.withEngine(func([]string) (err error) {
		a.noteFresh()
		if a.settings.Server == "" { // a server has its own
			if opts.Policy, err = a.settings.rules(time.Now()); err != nil {
				return err
			}
			if len(opts.Policy.Rules) == 0 && opts.Policy.Default == policy.Defer {
				a.notef("%s has no retention rules, so only expired memories go; see 'loam retain --help'", a.settings.file())
			}
		}
		if cmd.Flags().Changed("scope") {
			return usagef("retention covers every scope; limit it with a keep_scope rule")
		}
		done, err := a.engine.Retain(a.ctx, a.caller(), opts)
		if err != nil && len(done.Archived)+len(done.Erased) > 0 {
			err = fmt.Errorf("stopped after archiving %d and erasing %d: %w", len(done.Archived), len(done.Erased), err)
		}
		if err != nil {
			return err
		}
		return a.print(done, func() { a.out.retained(done, opts.DryRun) })
	}))
}

func (p *printer) retained(r loam.Retained, dryRun bool) {
	list := func(verb string, dropped []loam.Dropped) {
		for _, d := range dropped {
			p.printf("%-7s  %s  %s  %s\n", verb, p.paint(cyan, d.ID), inert(d.Scope), p.paint(dim, "("+d.Rule+")"))
		}
	}
	list("archive", r.Archived)
	list("erase", r.Erased)
	summary := "Archived %d and erased %d.\n"
	if dryRun {
		summary = "Would archive %d and erase %d.\n"
	}
	p.printf(summary, len(r.Archived), len(r.Erased))
	printCounts(p, "kept by", r.Kept)
}
