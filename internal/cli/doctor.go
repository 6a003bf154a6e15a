package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
)

type diagnosis struct {
	loam.Checkup
	// ConnectionOnly says that the server answers, but the key may not check its store.
	ConnectionOnly bool           `json:"connection_only,omitempty"`
	Agents         []checkedAgent `json:"agents,omitempty"`
	HookTroubles   []string       `json:"hook_troubles,omitempty"`
}

func (a *app) doctor() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the store, and the coding agents that use it",
		Long: `Check that the store's files are sound, links resolve, one memory is current per key,
the indexes equal the store, no erasure is unfinished, and the model in use is undamaged.
Then start the server as each coding agent would in this folder, and show the store and
scope that it gets, and the hooks' troubles of the past week. The exit status is 1 if
there is a problem.`,
		Example: "  loam doctor\n  loam doctor --repair",
	}
	repair := cmd.Flags().Bool("repair", false,
		"first set damaged rows aside, rebuild the index caches, finish erasures, and drop links that lead nowhere")
	return a.command(cmd, 0, 0, a.withEngine(func([]string) error {
		a.noteFresh()
		if *repair {
			if err := a.engine.Repair(a.ctx, a.caller()); err != nil {
				return err
			}
		}
		d, err := a.diagnose()
		if err != nil {
			return err
		}
		err = a.print(d, func() { a.out.diagnosis(d, cmp.Or(a.settings.Server, a.settings.storeName())) })
		if len(d.Problems) > 0 {
			err = errors.Join(err, fmt.Errorf("found %s; 'loam doctor --repair' mends those that a repair can", count(len(d.Problems), "problem", "problems")))
		}
		if slices.ContainsFunc(d.Agents, func(c checkedAgent) bool { return c.Problem != "" }) {
			err = errors.Join(err, errors.New("a coding agent cannot use Loam; its problem says what to do"))
		}
		return err
	}))
}

func (a *app) diagnose() (d diagnosis, err error) {
	d.Checkup, err = a.engine.Check(a.ctx, a.caller())
	if a.settings.Server != "" && errors.Is(err, memory.ErrForbidden) {
		d.Problems, d.ConnectionOnly = []loam.Finding{}, true
		_, err = a.engine.List(a.ctx, a.caller(), loam.Listing{Limit: 1})
	}
	if err == nil {
		d.Problems = append(d.Problems, a.checkWeights()...)
		d.HookTroubles = a.settings.hookTroubles(time.Now())
		d.Agents, err = a.checkAgents()
	}
	return d, err
}

func (p *printer) diagnosis(d diagnosis, store string) {
	for _, f := range d.Problems {
		p.printf("%s %s\n", p.paint(red, strings.TrimSpace(f.Check+" "+f.ID)+":"), inert(f.Detail))
	}
	if d.ConnectionOnly {
		p.printf("%s accepts the key. Checking its store takes an admin's.\n", inert(store))
	} else if len(d.Problems) == 0 {
		p.printf("No problems in %s, in %s\n", count(d.Memories, "memory", "memories"), inert(store))
	}
	for _, id := range d.SetAside {
		p.printf("%s it was damaged; import it again from a backup, or erase it\n", p.paint(yellow, "set aside "+inert(id)+":"))
	}
	p.jobs(d.Jobs)
	for _, c := range d.Agents {
		p.agent(c)
	}
	if len(d.Agents) == 0 {
		p.printf("No coding agent is set up; 'loam setup' does that.\n")
	}
	for _, line := range d.HookTroubles {
		p.printf("%s %s\n", p.paint(yellow, "hook warning:"), inert(line))
	}
}
