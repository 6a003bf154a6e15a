package cli

import (
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
)

// complete opens the store for a shell's completion, which can report no error.
func (a *app) complete(cmd *cobra.Command, offer func() []string) ([]string, cobra.ShellCompDirective) {
	if a.settings.resolve(cmd.Flags()) != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	a.lookAtStoreFile()
	if a.locate() != nil || a.open() != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	return offer(), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

func (a *app) completeScope(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	return a.complete(cmd, func() []string {
		stats, _ := a.engine.Stats(a.ctx, a.caller())
		return slices.Sorted(maps.Keys(stats.ByScope))
	})
}

func (a *app) completeID(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	return a.complete(cmd, func() (ids []string) {
		page, _ := a.engine.List(a.ctx, a.caller(), loam.Listing{Filter: loam.Filter{Scope: a.workspace.Scope, All: true}, Limit: 200})
		for _, m := range page.Memories {
			if strings.HasPrefix(m.ID, typed) {
				ids = append(ids, cobra.CompletionWithDesc(m.ID, clip(m.Text, 60)))
			}
		}
		return ids
	})
}

func completeFiles(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveDefault
}
