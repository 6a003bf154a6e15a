package cli

import (
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
)

func (a *app) set() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "set ID...",
		Short: "Change memories' importance, pin, tags or expiry",
		Example: `  loam set 7hq2m4x9c1ab --importance 5 --pin
  loam set 7hq2m4x9c1ab --add-tag ops --expires never --pin=false`,
		ValidArgsFunction: a.completeID,
	}
	ch := loam.Changes{Importance: new(int), Pinned: new(bool), Tags: new([]string), ExpiresAt: new(time.Time)}
	flags := cmd.Flags()
	intFlag(cmd, ch.Importance, "importance", 5, "a `number` from 1 to 5")
	flags.BoolVar(ch.Pinned, "pin", false, "never age it out; --pin=false undoes that")
	tagFlag(cmd, ch.Tags, "tag", "replace its tags with this `tag` (repeatable)")
	tagFlag(cmd, &ch.AddTags, "add-tag", "add a `tag` (repeatable)")
	tagFlag(cmd, &ch.RemoveTags, "remove-tag", "remove a `tag` (repeatable)")
	timeFlag(cmd, ch.ExpiresAt, "expires", future, "the `time` to stop returning it: a date, a length such as 30d, or never")
	reasonFlag(cmd, &ch.Reason)

	return a.command(cmd, 1, -1, a.withEngine(func(ids []string) error {
		if !slices.ContainsFunc([]string{"importance", "pin", "tag", "add-tag", "remove-tag", "expires"}, flags.Changed) {
			return usagef("nothing to set; give --importance, --pin, --tag or --expires")
		}
		ch.Importance, ch.Pinned = ifGiven(cmd, "importance", ch.Importance), ifGiven(cmd, "pin", ch.Pinned)
		ch.Tags, ch.ExpiresAt = ifGiven(cmd, "tag", ch.Tags), ifGiven(cmd, "expires", ch.ExpiresAt)
		memories, err := a.engine.Set(a.ctx, a.caller(), ch, ids...)
		if err != nil {
			return err
		}
		return a.printMemories(memories)
	}))
}
