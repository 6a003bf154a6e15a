package cli

import (
	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
)

func (a *app) export() *cobra.Command {
	var sel loam.Selection
	var format string
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Write out every memory, with its history, or a page of facts",
		Long: `Write out the tenant's memories as JSON Lines: every scope, user and status, with
history and uses. 'loam import' reads it back whole.

With --format markdown, write the current facts that you may read as a page.`,
		Example: `  loam export > memories.jsonl
  loam export --of-scope repo/acme --subtree
  loam export --format markdown > facts.md`,
	}
	selectionFlags(cmd, &sel)
	choiceFlag(cmd, "format", []string{"jsonl", "markdown"}, "the `format`: jsonl or markdown (default jsonl)", func(f string) { format = f })
	return a.command(cmd, 0, 0, func([]string) error {
		err := checkSelection(cmd, sel)
		if err == nil && a.settings.Server == "" {
			err = a.needStore("export")
		}
		if err == nil {
			err = a.open()
		}
		if err != nil {
			return err
		}
		if cmd.Flags().Changed("scope") && sel.Scope == "" {
			a.notef("exporting every scope; use --of-scope for one")
		}
		if format == "markdown" {
			return a.exportPage(sel)
		}
		return a.engine.Export(a.ctx, a.caller(), a.out.w, sel)
	})
}
