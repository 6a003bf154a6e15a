package cli

import (
	"context"
	"errors"
	"fmt"
	"os/exec"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam/internal/coding/anchor"
	"github.com/loam-memory/loam/internal/describe"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

func newVerifyCommand(g *globals) *cobra.Command {
	var check bool
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "List the facts that name code which is gone, has moved or has changed",
		Long: `List the facts that name code which is gone, has moved or has changed in this checkout.

It changes nothing. 'loam review' corrects, confirms or retracts them.`,
		Example: "  loam verify\n  loam verify --check --json",
		RunE: g.inWorkspace(func(ctx context.Context, conn *connection, _ []string) error {
			return runVerify(ctx, g.term, conn, check)
		}),
	}
	cmd.Flags().BoolVar(&check, "check", false, "exit with status 1 if there are any")
	return cmd
}

func runVerify(ctx context.Context, term *terminal, conn *connection, check bool) error {
	if conn.checkout == nil {
		return errors.New("this folder is not in a git checkout, so there is no code to check facts against")
	}
	if _, err := exec.LookPath("git"); err != nil { // or else every fact would seem to hold
		return fmt.Errorf("facts cannot be checked without git: %w", err)
	}
	scope := policy.NormalizeScope(conn.workspace.Scope)
	stale, err := anchor.Engine{Engine: conn.engine, Checkout: conn.checkout}.Stale(ctx, conn.caller, scope)
	if err != nil {
		return err
	}
	err = term.print(map[string][]memory.Memory{"memories": stale}, func() {
		for _, m := range stale {
			term.out.memoryParagraph(m, scope)
		}
		if len(stale) == 0 {
			term.out.printf("No fact of %s is stale in this checkout.\n", sanitise(scope))
		}
	})
	if err == nil && check && len(stale) > 0 {
		return fmt.Errorf("%s stale; 'loam review' settles them", describe.Number(len(stale), "fact is", "facts are"))
	}
	return err
}

func describeStale(m memory.Memory) string {
	return anchor.Describe(m.Stale, func(name string) string { return name })
}
