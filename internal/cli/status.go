package cli

import (
	"context"

	"github.com/spf13/cobra"
)

// statusOptions are the flags of the commands that change a memory's status.
type statusOptions struct {
	reason string
	by     string // only for contest
}

func newRetractCommand(g *globals) *cobra.Command {
	var opts statusOptions
	cmd := &cobra.Command{
		Use:        "retract ID...",
		SuggestFor: []string{"forget", "delete", "remove"},
		Short:      "Say that facts were never true",
		Long: `Say that facts were never true. They stay in the history; 'loam erase' destroys.

An ID of - reads ids from standard input, or lines that start with one. All are
retracted, or none.`,
		Example: `  loam retract 7hq2m4x9c1ab --reason "misread the config"
  loam list --of-agent rogue --kind fact --limit 1000 | loam retract - --reason "made up"`,
		Args:              argCount(1, unlimited),
		ValidArgsFunction: completeID(g),
		RunE: g.withEngine(func(ctx context.Context, conn *connection, args []string) error {
			return runRetract(ctx, g.term, conn, opts, args)
		}),
	}
	reasonFlag(cmd, &opts.reason)
	return cmd
}

func runRetract(ctx context.Context, term *terminal, conn *connection, opts statusOptions, args []string) error {
	ids, err := term.readIDs(args)
	if err != nil {
		return err
	}
	retracted, err := conn.engine.Retract(ctx, conn.caller, ids, opts.reason)
	if err != nil {
		return err
	}
	return term.print(map[string]any{"memory": retracted[0], "memories": retracted}, func() { term.out.memoryLines(retracted) })
}

func newContestCommand(g *globals) *cobra.Command {
	var opts statusOptions
	cmd := &cobra.Command{
		Use:               "contest ID --by REF",
		Short:             "Dispute a fact, which is then recalled lower and marked",
		Example:           `  loam contest 7hq2m4x9c1ab --by https://ci.example/runs/812 --reason "the job uses port 9090"`,
		Args:              argCount(1, 1),
		ValidArgsFunction: completeID(g),
		RunE: g.withEngine(func(ctx context.Context, conn *connection, args []string) error {
			return runContest(ctx, g.term, conn, opts, args[0])
		}),
	}
	cmd.Flags().StringVar(&opts.by, "by", "", "the `evidence`: another memory's id, or anything else, such as a URL")
	_ = cmd.MarkFlagRequired("by")
	reasonFlag(cmd, &opts.reason)
	return cmd
}

func runContest(ctx context.Context, term *terminal, conn *connection, opts statusOptions, id string) error {
	m, err := conn.engine.Contest(ctx, conn.caller, id, opts.by, opts.reason)
	if err != nil {
		return err
	}
	return printMemory(term, m)
}

func newResolveCommand(g *globals) *cobra.Command {
	var opts statusOptions
	cmd := &cobra.Command{
		Use:               "resolve ID",
		Short:             "Make a contested fact active again",
		Example:           `  loam resolve 7hq2m4x9c1ab --reason "that run used an old branch"`,
		Args:              argCount(1, 1),
		ValidArgsFunction: completeID(g),
		RunE: g.withEngine(func(ctx context.Context, conn *connection, args []string) error {
			return runResolve(ctx, g.term, conn, opts, args[0])
		}),
	}
	reasonFlag(cmd, &opts.reason)
	return cmd
}

func runResolve(ctx context.Context, term *terminal, conn *connection, opts statusOptions, id string) error {
	m, err := conn.engine.Resolve(ctx, conn.caller, id, opts.reason)
	if err != nil {
		return err
	}
	return printMemory(term, m)
}

func newRestoreCommand(g *globals) *cobra.Command {
	var opts statusOptions
	cmd := &cobra.Command{
		Use:               "restore ID",
		SuggestFor:        []string{"undo"},
		Short:             "Bring back a retracted or archived memory, or undo a supersede --by",
		Example:           `  loam restore 7hq2m4x9c1ab --reason "it was right after all"`,
		Args:              argCount(1, 1),
		ValidArgsFunction: completeID(g),
		RunE: g.withEngine(func(ctx context.Context, conn *connection, args []string) error {
			return runRestore(ctx, g.term, conn, opts, args[0])
		}),
	}
	reasonFlag(cmd, &opts.reason)
	return cmd
}

func runRestore(ctx context.Context, term *terminal, conn *connection, opts statusOptions, id string) error {
	m, err := conn.engine.Restore(ctx, conn.caller, id, opts.reason)
	if err != nil {
		return err
	}
	return printMemory(term, m)
}
