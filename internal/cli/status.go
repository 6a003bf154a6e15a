package cli

import (
	"github.com/spf13/cobra"

	"github.com/loam-memory/loam/memory"
)

func (a *app) retract() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "retract ID...",
		Short: "Say that facts were never true",
		Long: `Say that facts were never true. They stay in the history; 'loam erase' destroys.

An ID of - reads ids from standard input, or lines that start with one. All are
retracted, or none.`,
		Example: `  loam retract 7hq2m4x9c1ab --reason "misread the config"
  loam list --of-agent rogue --kind fact --limit 1000 | loam retract - --reason "made up"`,
		ValidArgsFunction: a.completeID,
	}
	var reason string
	reasonFlag(cmd, &reason)
	return a.command(cmd, 1, -1, a.withEngine(func(ids []string) (err error) {
		if ids, err = a.ids(ids); err != nil {
			return err
		}
		retracted, err := a.engine.Retract(a.ctx, a.caller(), ids, reason)
		if err != nil {
			return err
		}
		return a.print(map[string]any{"memory": retracted[0], "memories": retracted}, func() { a.out.lines(retracted) })
	}))
}

func (a *app) contest() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "contest ID --by REF",
		Short:   "Dispute a fact, which is then recalled lower and marked",
		Example: `  loam contest 7hq2m4x9c1ab --by https://ci.example/runs/812 --reason "the job uses port 9090"`,
	}
	by := cmd.Flags().String("by", "", "the `evidence`: another memory's id, or anything else, such as a URL")
	_ = cmd.MarkFlagRequired("by")
	return a.restating(cmd, func(id, reason string) (memory.Memory, error) {
		return a.engine.Contest(a.ctx, a.caller(), id, *by, reason)
	})
}

func (a *app) resolve() *cobra.Command {
	return a.restating(&cobra.Command{
		Use:     "resolve ID",
		Short:   "Make a contested fact active again",
		Example: `  loam resolve 7hq2m4x9c1ab --reason "that run used an old branch"`,
	}, func(id, reason string) (memory.Memory, error) { return a.engine.Resolve(a.ctx, a.caller(), id, reason) })
}

func (a *app) restore() *cobra.Command {
	return a.restating(&cobra.Command{
		Use:     "restore ID",
		Short:   "Bring back a retracted or archived memory",
		Example: `  loam restore 7hq2m4x9c1ab --reason "it was right after all"`,
	}, func(id, reason string) (memory.Memory, error) { return a.engine.Restore(a.ctx, a.caller(), id, reason) })
}

// restating completes a command that changes one memory's status.
func (a *app) restating(cmd *cobra.Command, change func(id, reason string) (memory.Memory, error)) *cobra.Command {
	var reason string
	reasonFlag(cmd, &reason)
	cmd.ValidArgsFunction = a.completeID
	return a.command(cmd, 1, 1, a.withEngine(func(args []string) error {
		m, err := change(args[0], reason)
		if err != nil {
			return err
		}
		return a.print(map[string]memory.Memory{"memory": m}, func() { a.out.line(m) })
	}))
}
