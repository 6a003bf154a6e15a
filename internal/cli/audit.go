package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam/internal/serve/api"
)

func newAuditCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:     "audit",
		Short:   "List erasures, and exports of others' private memories",
		Example: "  loam audit --json",
		RunE: g.withEngine(func(ctx context.Context, conn *connection, _ []string) error {
			return runAudit(ctx, g.term, conn)
		}),
	}
}

func runAudit(ctx context.Context, term *terminal, conn *connection) error {
	noteNewStore(term, conn)
	entries, err := conn.engine.Audit(ctx, conn.caller)
	if err != nil {
		return err
	}
	return term.print(api.AuditResponse{Audit: entries}, func() {
		for _, e := range entries {
			term.out.printf("%-12s  %s\n", e.ID, describeEntry(term.out, e, nil))
		}
	})
}
