package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/serve/api"
	"github.com/loam-memory/loam/memory"
)

// These flags check their values as they are parsed, so a bad value is reported as wrong usage.

// intFlag adds a flag for a whole number from 1 to most.
func intFlag(cmd *cobra.Command, into *int, name string, most int, usage string) {
	cmd.Flags().Func(name, usage, func(s string) error {
		n, err := strconv.Atoi(s)
		if err != nil || n < 1 || n > most {
			return fmt.Errorf("use a whole number from 1 to %d", most)
		}
		*into = n
		return nil
	})
}

// choiceFlag adds a flag that takes choices separated by commas, and calls set with each.
func choiceFlag[T ~string](cmd *cobra.Command, name string, choices []T, usage string, set func(T)) {
	names := make([]string, len(choices))
	for i, c := range choices {
		names[i] = string(c)
	}
	cmd.Flags().Func(name, usage, func(s string) error {
		for choice := range strings.SplitSeq(strings.ToLower(s), ",") {
			if !slices.Contains(names, choice) {
				return fmt.Errorf("use one of %s", strings.Join(names, ", "))
			}
			set(T(choice))
		}
		return nil
	})
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp))
}

// tagFlag adds a repeatable flag that takes tags separated by commas.
func tagFlag(cmd *cobra.Command, into *[]string, name, usage string) {
	cmd.Flags().Func(name, usage, func(s string) error {
		*into = append(*into, strings.Split(s, ",")...)
		return nil
	})
}

// metadataFlag adds a repeatable flag that takes KEY=VALUE.
func metadataFlag(cmd *cobra.Command, into *map[string]string, usage string) {
	cmd.Flags().Func("metadata", usage, func(s string) error { return api.AddMetadata(into, s) })
}

// timeFlag adds a flag for a time. A length such as 7d is counted from now, in the given direction.
func timeFlag(cmd *cobra.Command, into *time.Time, name string, dir direction, usage string) {
	cmd.Flags().Func(name, usage, func(s string) (err error) {
		*into, err = parseTime(s, time.Now(), dir)
		return err
	})
}

// momentFlag adds a flag for a time at which to ask how things stood.
func momentFlag(cmd *cobra.Command, into *time.Time, name, usage string) {
	cmd.Flags().Func(name, usage, func(s string) (err error) {
		*into, err = parseMoment(s, time.Now())
		return err
	})
}

// filterFlags adds the flags that recall and list share.
func filterFlags(cmd *cobra.Command, f *loam.Filter) {
	choiceFlag(cmd, "kind", memory.Kinds(), "only this `kind`: fact, episode, summary or working (repeatable)",
		func(k memory.Kind) { f.Kinds = append(f.Kinds, k) })
	tagFlag(cmd, &f.Tags, "tag", "only memories with this `tag` (repeatable: all must be there)")
	metadataFlag(cmd, &f.Metadata, "only memories with exactly this `KEY=VALUE` (repeatable: all must be there)")
	timeFlag(cmd, &f.After, "after", past, "only memories from this `time` on: a date, or a length such as 7d")
	timeFlag(cmd, &f.Before, "before", past, "only memories from before this `time`")
	cmd.Flags().StringVar(&f.Agent, "of-agent", "", "only what this `agent` wrote")
	cmd.Flags().StringVar(&f.User, "of-user", "", "only what was written for this `user`")
	cmd.Flags().StringVar(&f.Session, "of-session", "", "only what was written in this `conversation`")
	cmd.Flags().StringVar(&f.File, "file", "", "only facts about this file or folder, given by its `path`")
	cmd.Flags().BoolVar(&f.Subtree, "subtree", false, "include the scopes below")
	cmd.Flags().BoolVar(&f.All, "all", false, "include superseded, retracted and archived memories")
	momentFlag(cmd, &f.AsOf, "as-of", "what was true at this `time`, by what is known today")
	momentFlag(cmd, &f.KnownAt, "known-at", "what was current in the store at this `time`")
}

// ifGiven returns a pointer to a flag's value, or nil if the flag was not given.
func ifGiven[T any](s *settings, flag string, value T) *T {
	if s.flagGiven(flag) {
		return &value
	}
	return nil
}

func citeFlag(cmd *cobra.Command, into *[]string) {
	cmd.Flags().StringArrayVar(into, "cite", nil, "code that shows it, as `PATH[:LINES]`; the fact is stale once that changes (repeatable)")
}

func reasonFlag(cmd *cobra.Command, into *string) {
	cmd.Flags().StringVar(into, "reason", "", "`why`, for the history")
}

// selectionFlags adds the flags that export and erase share. Check them with checkSelection.
func selectionFlags(cmd *cobra.Command, sel *loam.Selection) {
	cmd.Flags().StringVar(&sel.User, "of-user", "", "only what belongs to this `user`")
	cmd.Flags().StringVar(&sel.Scope, "of-scope", "", "only this `scope`")
	cmd.Flags().BoolVar(&sel.Subtree, "subtree", false, "with --of-scope, include the scopes below")
}

// checkSelection refuses a blank selector, as from an unset shell variable, which
// would otherwise select everything.
func checkSelection(s *settings, sel loam.Selection) error {
	switch {
	case s.flagGiven("of-user") && strings.TrimSpace(sel.User) == "":
		return usagef("--of-user is empty")
	case s.flagGiven("of-scope") && strings.TrimSpace(sel.Scope) == "":
		return usagef("--of-scope is empty")
	case sel.Subtree && sel.Scope == "":
		return usagef("--subtree needs --of-scope")
	}
	return nil
}
