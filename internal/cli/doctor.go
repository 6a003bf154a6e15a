package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

func (a *app) doctor() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check that the store is sound",
		Long: `Check that the store's files are sound, links resolve, one memory is current per key,
the indexes equal the store, and no erasure is unfinished. The exit status is 1 if
there is a problem.`,
		Example: "  loam doctor\n  loam doctor --repair",
	}
	repair := cmd.Flags().Bool("repair", false, "first rebuild the index caches, finish erasures, and drop links that lead nowhere")
	return a.command(cmd, 0, 0, a.withEngine(func([]string) error {
		if *repair {
			if err := a.engine.Repair(a.ctx, a.caller()); err != nil {
				return err
			}
		}
		checkup, err := a.engine.Check(a.ctx, a.caller())
		if err != nil {
			return err
		}
		err = a.print(checkup, func() {
			for _, p := range checkup.Problems {
				a.out.printf("%s %s\n", a.out.paint(red, strings.TrimSpace(p.Check+" "+p.ID)+":"), inert(p.Detail))
			}
			if len(checkup.Problems) == 0 {
				a.out.printf("No problems in %s, in %s\n", count(checkup.Memories, "memory", "memories"), inert(cmp.Or(a.settings.Server, a.settings.storeName())))
			}
		})
		if err == nil && len(checkup.Problems) > 0 {
			err = fmt.Errorf("found %s; 'loam doctor --repair' mends those that a repair can", count(len(checkup.Problems), "problem", "problems"))
		}
		return err
	}))
}
