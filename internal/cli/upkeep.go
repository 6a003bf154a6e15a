package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
)

func (a *app) upkeep() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "upkeep",
		Short: "Work off the background jobs' backlog now",
		Long: `Work off the backlog of the background jobs now: embedding, and scrubbing what was erased.
It applies no retention and opens no pull request. The exit status is 1 if a job fails.`,
		Example: "  loam upkeep",
	}
	return a.command(cmd, 0, 0, a.withEngine(func([]string) error {
		bar := a.progress("Upkeep", false)
		done, err := a.engine.Upkeep(a.ctx, a.caller(), loam.UpkeepOptions{Progress: func(s loam.JobStatus) {
			bar.set(int64(s.Done), int64(s.Done+s.Backlog))
		}})
		bar.end()
		if err != nil {
			return err
		}
		err = a.print(done, func() {
			rows := [][]string{{"job", "done", "backlog"}}
			for _, j := range done.Jobs {
				rows = append(rows, []string{j.Name, fmt.Sprint(j.Done), fmt.Sprint(j.Backlog)})
			}
			a.out.table(rows)
		})
		for _, j := range done.Jobs {
			if j.Error != "" {
				err = errors.Join(err, fmt.Errorf("%s failed: %s", j.Name, j.Error))
			}
		}
		return err
	}))
}

// jobs prints a line for each job that has a backlog or is failing.
func (p *printer) jobs(jobs []loam.JobStatus) {
	for _, j := range jobs {
		if j.Error == "" {
			p.printf("job %s: %d waiting\n", inert(j.Name), j.Backlog)
		} else {
			p.printf("%s %d waiting; last error: %s\n", p.paint(yellow, "job "+inert(j.Name)+":"), j.Backlog, inert(j.Error))
		}
	}
}
