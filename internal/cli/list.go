package cli

import (
	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
)

func (a *app) list() *cobra.Command {
	var l loam.Listing
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List memories, newest first",
		Example: `  loam list --kind fact --after 7d
  loam list --scope / --subtree --of-agent claude-code --json`,
	}
	intFlag(cmd, &l.Limit, "limit", memory.MaxResults, "the `number` on a page (default 50)")
	cmd.Flags().StringVar(&l.Cursor, "cursor", "", "go on from a page's `next`")
	filterFlags(cmd, &l.Filter)

	return a.command(cmd, 0, 0, a.inScope(func([]string) error {
		l.Scope = a.workspace.Scope
		page, err := a.engine.List(a.ctx, a.caller(), l)
		if err != nil {
			return err
		}
		defer a.noteDamaged(page.Damaged)
		return a.print(page, func() {
			a.out.lines(page.Memories)
			if page.Next != "" {
				a.notef("for more, add --cursor %s", page.Next)
			} else if len(page.Memories) == 0 {
				a.noteEmpty(l.Filter)
			}
		})
	}))
}
