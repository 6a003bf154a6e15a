package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/dates"
	"github.com/loam-memory/loam/memory"
)

// Flags check their values as they are parsed, so a bad one is wrong usage.

func intFlag(cmd *cobra.Command, into *int, name string, most int, usage string) {
	cmd.Flags().Func(name, usage, func(s string) (err error) {
		if *into, err = strconv.Atoi(s); err != nil || *into < 1 || *into > most {
			return fmt.Errorf("use a whole number from 1 to %d", most)
		}
		return nil
	})
}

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

func tagFlag(cmd *cobra.Command, into *[]string, name, usage string) {
	cmd.Flags().Func(name, usage, func(s string) error {
		*into = append(*into, strings.Split(s, ",")...)
		return nil
	})
}

// A direction is where a length of time, such as 7d, leads from now.
type direction int

const (
	past   direction = -1
	future direction = 1
)

func timeFlag(cmd *cobra.Command, into *time.Time, name string, dir direction, usage string) {
	cmd.Flags().Func(name, usage, func(s string) (err error) {
		*into, err = parseTime(s, time.Now(), dir)
		return err
	})
}

// parseTime reads a date, a phrase such as "yesterday", or a length such as 36h, 7d or 2w.
func parseTime(s string, now time.Time, dir direction) (time.Time, error) {
	s = strings.TrimSpace(s)
	switch {
	case s == "now":
		return now, nil
	case s == "never" && dir == future:
		return time.Time{}, nil
	}
	if length, err := time.ParseDuration(s); err == nil && length > 0 {
		return now.Add(time.Duration(dir) * length), nil
	}
	for unit, days := range map[string]int{"d": 1, "w": 7, "y": 365} {
		if number, ok := strings.CutSuffix(s, unit); ok {
			if n, err := strconv.ParseUint(number, 10, 16); err == nil {
				return now.AddDate(0, 0, int(dir)*int(n)*days), nil
			}
		}
	}
	t, err := dates.Parse(s, "")
	if errors.Is(err, dates.ErrAmbiguous) {
		return t, errors.New("that can be read in more than one way; write YYYY-MM-DD, and an offset in place of a zone's name")
	}
	if said := dates.Mentions(s, now); err != nil && len(said) == 1 && said[0].End-said[0].Start == len(s) {
		return said[0].From, nil
	}
	return t, err
}

// filterFlags adds the flags that recall and list share.
func filterFlags(cmd *cobra.Command, f *loam.Filter) {
	choiceFlag(cmd, "kind", memory.Kinds(), "only this `kind`: fact, episode, summary or working (repeatable)", func(k memory.Kind) { f.Kinds = append(f.Kinds, k) })
	tagFlag(cmd, &f.Tags, "tag", "only memories with this `tag` (repeatable: all must be there)")
	timeFlag(cmd, &f.After, "after", past, "only memories from this `time` on: a date, or a length such as 7d")
	timeFlag(cmd, &f.Before, "before", past, "only memories from before this `time`")
	cmd.Flags().StringVar(&f.Agent, "of-agent", "", "only what this `agent` wrote")
	cmd.Flags().StringVar(&f.User, "of-user", "", "only what was written for this `user`")
	cmd.Flags().BoolVar(&f.Subtree, "subtree", false, "include the scopes below")
	cmd.Flags().BoolVar(&f.All, "all", false, "include superseded, retracted and archived memories")
	timeFlag(cmd, &f.AsOf, "as-of", past, "what was true at this `time`, by what is known today")
	timeFlag(cmd, &f.KnownAt, "known-at", past, "what was current in the store at this `time`")
}

// complete opens the store for a shell's completion, which can report no error.
func (a *app) complete(cmd *cobra.Command, offer func() []string) ([]string, cobra.ShellCompDirective) {
	if a.settings.resolve(cmd.Flags()) != nil || a.locate() != nil || a.open() != nil {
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
