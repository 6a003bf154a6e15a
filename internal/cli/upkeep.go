package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
)

func newUpkeepCommand(g *globals) *cobra.Command {
	var onlySync bool
	var onlyIndex string
	cmd := &cobra.Command{
		Use:   "upkeep",
		Short: "Work off the background jobs' backlog now",
		Long: `Work off the backlog of the background jobs now: learning, embedding, finding updates,
asking the language model about them if there is one, scrubbing what was erased, and
syncing a local copy with its server.

It applies no retention and opens no pull request. The exit status is 1 if a job fails.`,
		Example: "  loam upkeep",
		RunE: g.withEngine(func(ctx context.Context, conn *connection, _ []string) error {
			if onlySync {
				return runOnlySync(ctx, conn)
			}
			if onlyIndex != "" {
				return runOnlyIndex(ctx, conn, onlyIndex)
			}
			return runUpkeep(ctx, g.term, conn)
		}),
	}
	cmd.Flags().BoolVar(&onlySync, onlySyncFlag, false, "only sync with the server, as a hook does")
	_ = cmd.Flags().MarkHidden(onlySyncFlag) // it exists
	cmd.Flags().StringVar(&onlyIndex, onlyIndexFlag, "", "only build the indexes of these shards, for a hook")
	_ = cmd.Flags().MarkHidden(onlyIndexFlag) // it exists
	return cmd
}

func runUpkeep(ctx context.Context, term *terminal, conn *connection) error {
	bar := newProgress(term, "Upkeep")
	done, err := conn.engine.Upkeep(ctx, conn.caller, loam.UpkeepOptions{
		Progress: func(s loam.JobStatus) { bar.set(int64(s.Done), int64(s.Done+s.Backlog)) },
	})
	bar.end()
	if err != nil {
		return err
	}
	err = term.print(done, func() {
		rows := [][]string{{"job", "done", "backlog"}}
		for _, j := range done.Jobs {
			rows = append(rows, []string{j.Name, fmt.Sprint(j.Done), fmt.Sprint(j.Backlog)})
		}
		term.out.table(rows)
	})
	for _, j := range done.Jobs {
		if j.Error != "" {
			err = errors.Join(err, fmt.Errorf("%s failed: %s", j.Name, j.Error))
		}
	}
	return err
}

// printJobs prints each job's backlog, and its last error if it has one.
func printJobs(p *printer, jobs []loam.JobStatus) {
	for _, j := range jobs {
		if j.Error == "" {
			p.printf("job %s: %d waiting\n", sanitise(j.Name), j.Backlog)
		} else {
			p.printf("%s %d waiting; last error: %s\n", p.paint(yellow, "job "+j.Name+":"), j.Backlog, sanitise(withFlagHints(j.Error)))
		}
	}
}
