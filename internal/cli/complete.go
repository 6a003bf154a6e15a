package cli

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
)

// completeFromEngine returns a completion function that opens the engine and asks candidates what to offer.
// A shell's completion cannot show an error, so none is reported.
func completeFromEngine(g *globals, candidates func(ctx context.Context, conn *connection, typed string) []string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		if err := g.settings.resolve(cmd.Flags()); err != nil {
			return nil, cobra.ShellCompDirectiveError
		}
		recordIfStoreEmptied(g.settings)
		conn, err := connectInWorkspace(cmd.Context(), g.term, g.settings, ".")
		if err != nil {
			return nil, cobra.ShellCompDirectiveError
		}
		defer conn.engine.Close()
		return candidates(cmd.Context(), conn, typed), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
	}
}

func completeScope(g *globals) cobra.CompletionFunc {
	return completeFromEngine(g, func(ctx context.Context, conn *connection, _ string) []string {
		stats, _ := conn.engine.Stats(ctx, conn.caller)
		return slices.Sorted(maps.Keys(stats.ByScope))
	})
}

func completeID(g *globals) cobra.CompletionFunc {
	return completeFromEngine(g, func(ctx context.Context, conn *connection, typed string) []string {
		newest := loam.Listing{Filter: loam.Filter{Scope: conn.workspace.Scope, All: true}, Limit: 200}
		page, _ := conn.engine.List(ctx, conn.caller, newest)
		var ids []string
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
