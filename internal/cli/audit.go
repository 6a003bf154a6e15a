package cli

import (
	"github.com/spf13/cobra"

	"github.com/loam-memory/loam/internal/serve/api"
)

func (a *app) audit() *cobra.Command {
	cmd := &cobra.Command{Use: "audit", Short: "List erasures, and exports of others' private memories", Example: "  loam audit --json"}
	return a.command(cmd, 0, 0, a.withEngine(func([]string) error {
		a.noteFresh()
		entries, err := a.engine.Audit(a.ctx, a.caller())
		if err != nil {
			return err
		}
		return a.print(api.AuditResponse{Audit: entries}, func() {
			for _, e := range entries {
				a.out.printf("%-12s  %s\n", e.ID, a.out.entry(e, nil))
			}
		})
	}))
}
