package cli

import (
	"context"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
)

type setOptions struct {
	importance int
	pinned     bool
	tags       []string
	addTags    []string
	removeTags []string
	expiresAt  time.Time
	reason     string
}

func newSetCommand(g *globals) *cobra.Command {
	var opts setOptions
	cmd := &cobra.Command{
		Use:   "set ID...",
		Short: "Change memories' importance, pin, tags or expiry",
		Long:  "Change memories' importance, pin, tags or expiry. An ID of - reads ids from standard input.",
		Example: `  loam set 7hq2m4x9c1ab --importance 5 --pin
  loam set 7hq2m4x9c1ab --add-tag ops --expires never --pin=false`,
		Args:              argCount(1, unlimited),
		ValidArgsFunction: completeID(g),
		RunE: g.withEngine(func(ctx context.Context, conn *connection, ids []string) error {
			return runSet(ctx, g.term, conn, opts, ids)
		}),
	}
	intFlag(cmd, &opts.importance, "importance", 5, "a `number` from 1 to 5")
	cmd.Flags().BoolVar(&opts.pinned, "pin", false, "never age it out; --pin=false undoes that")
	tagFlag(cmd, &opts.tags, "tag", "replace its tags with this `tag` (repeatable)")
	tagFlag(cmd, &opts.addTags, "add-tag", "add a `tag` (repeatable)")
	tagFlag(cmd, &opts.removeTags, "remove-tag", "remove a `tag` (repeatable)")
	timeFlag(cmd, &opts.expiresAt, "expires", future, "the `time` to stop returning it: a date, a length such as 30d, or never")
	reasonFlag(cmd, &opts.reason)
	return cmd
}

func runSet(ctx context.Context, term *terminal, conn *connection, opts setOptions, args []string) error {
	s := conn.settings
	if !slices.ContainsFunc([]string{"importance", "pin", "tag", "add-tag", "remove-tag", "expires"}, s.flagGiven) {
		return usagef("nothing to set; give --importance, --pin, --tag or --expires")
	}
	ids, err := term.readIDs(args)
	if err != nil {
		return err
	}
	changes := loam.Changes{
		Importance: ifGiven(s, "importance", opts.importance),
		Pinned:     ifGiven(s, "pin", opts.pinned),
		Tags:       ifGiven(s, "tag", opts.tags),
		AddTags:    opts.addTags,
		RemoveTags: opts.removeTags,
		ExpiresAt:  ifGiven(s, "expires", opts.expiresAt),
		Reason:     opts.reason,
	}
	memories, err := conn.engine.Set(ctx, conn.caller, changes, ids...)
	if err != nil {
		return err
	}
	return printMemories(term, memories)
}
