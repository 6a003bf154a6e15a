package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/policy"
)

type retainOptions struct{ loam.RetainOptions }

func newRetainCommand(g *globals) *cobra.Command {
	var opts retainOptions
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
		RunE: g.withEngine(func(ctx context.Context, conn *connection, _ []string) error {
			return runRetain(ctx, g.term, conn, opts)
		}),
	}
	cmd.Flags().BoolVar(&opts.DryRun, "dry-run", false, "show what would be done, and stop")
	return cmd
}

func runRetain(ctx context.Context, term *terminal, conn *connection, opts retainOptions) (err error) {
	s := conn.settings
	noteNewStore(term, conn)
	if !conn.isRemote() { // a server applies the rules of its own config file
		opts.Policy, err = s.readRetention()
		if err != nil {
			return err
		}
		if len(opts.Policy.Rules) == 0 && opts.Policy.Default == policy.Defer {
			term.notef("%s has no retention rules, so only expired memories go; see 'loam retain --help'", s.configFile())
		}
	}
	if s.flagGiven("scope") {
		return usagef("retention covers every scope; limit it with a keep_scope rule")
	}
	done, err := conn.engine.Retain(ctx, conn.caller, opts.RetainOptions)
	if err != nil && len(done.Archived)+len(done.Erased) > 0 {
		return fmt.Errorf("stopped after archiving %d and erasing %d: %w", len(done.Archived), len(done.Erased), err)
	}
	if err != nil {
		return err
	}
	return term.print(done, func() { printRetained(term.out, done, opts.DryRun) })
}

func printRetained(p *printer, r loam.Retained, dryRun bool) {
	list := func(verb string, dropped []loam.Dropped) {
		for _, d := range dropped {
			p.printf("%-7s  %s  %s  %s\n", verb, p.paint(cyan, d.ID), sanitise(d.Scope), p.paint(dim, "("+d.Rule+")"))
		}
	}
	list("archive", r.Archived)
	list("erase", r.Erased)
	summary := "Archived %d and erased %d.\n"
	if dryRun {
		summary = "Would archive %d and erase %d.\n"
	}
	p.printf(summary, len(r.Archived), len(r.Erased))
	printCounts(p, "kept by", "memories", r.Kept)
}
