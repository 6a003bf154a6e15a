package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"
)

type syncOptions struct {
	dryRun bool
	yes    bool
}

// A syncReport is the result of a sync, through a folder or a server.
type syncReport struct {
	// Sent and Received count memories, and Conflicts the items that were left for review.
	Sent      int `json:"sent"`
	Received  int `json:"received"`
	Conflicts int `json:"conflicts"`
	// Skipped is what was refused or could not be read.
	Skipped []syncSkip `json:"skipped,omitempty"`
	// ErasuresWaiting is the ids of the memories that were erased elsewhere, and whose erasure here has not been confirmed.
	ErasuresWaiting []string `json:"erasures_waiting,omitempty"`
	DryRun          bool     `json:"dry_run,omitempty"`
}

// A syncSkip is a memory or a file that a sync left out.
type syncSkip struct {
	ID     string `json:"id,omitempty"`
	File   string `json:"file,omitempty"`
	Reason string `json:"reason"`
}

func newSyncCommand(g *globals) *cobra.Command {
	var opts syncOptions
	cmd := &cobra.Command{
		Use:   "sync [DIR]",
		Short: "Share memories through a folder in git, or with a server",
		Long: `Sync both ways with a folder that you commit, by default .loam in the repository. It
holds the repository's shared facts, and never private memories, episodes or session ids.

With a server set and no DIR, sync the local store with that server instead.

What people changed in different ways is kept, and goes to 'loam review'.`,
		Example: `  loam sync && git add .loam
  loam sync --dry-run
  loam sync --server https://loam.example.com`,
		Args: argCount(0, 1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return nil, cobra.ShellCompDirectiveFilterDirs
		},
		RunE: g.withSettings(func(ctx context.Context, args []string) error {
			return runSync(ctx, g.term, g.settings, opts, args)
		}),
	}
	cmd.Flags().BoolVar(&opts.dryRun, "dry-run", false, "say what would be sent and received, and change nothing")
	cmd.Flags().BoolVarP(&opts.yes, "yes", "y", false, "do not ask before a first upload, or before erasing what a folder says was erased")
	return cmd
}

func runSync(ctx context.Context, term *terminal, s *settings, opts syncOptions, args []string) error {
	if len(args) > 0 && s.flagGiven("server") {
		return usagef("give a folder or --server, not both")
	}
	if len(args) == 0 && s.serverToSync() != "" {
		return runServerSync(ctx, term, s, opts)
	}
	return runFolderSync(ctx, term, s, opts, args)
}

// printSyncReport prints the result of a sync with peer, which is a folder's path or a server's address.
func printSyncReport(term *terminal, peer string, report syncReport) error {
	const mostShown = 20
	for _, skip := range report.Skipped[:min(len(report.Skipped), mostShown)] {
		term.notef("skipped %s: %s", oneLine(cmp.Or(skip.File, skip.ID)), skip.Reason)
	}
	if len(report.Skipped) > mostShown {
		term.notef("skipped %d more; --json lists them all", len(report.Skipped)-mostShown)
	}
	return term.print(report, func() {
		summary := "Synced with %s: sent %d, received %d, left %d for review.\n"
		if report.DryRun {
			summary = "A sync with %s would send %d, receive %d, and leave %d for review.\n"
		}
		term.out.printf(summary, sanitise(peer), report.Sent, report.Received, report.Conflicts)
		if report.Conflicts > 0 && !report.DryRun {
			term.out.printf("See 'loam review'.\n")
		}
		if waiting := report.ErasuresWaiting; len(waiting) > 0 {
			term.out.printf("Erased elsewhere, but still here: %s. To erase here too, sync with --yes.\n", firstFew(waiting))
		}
	})
}
