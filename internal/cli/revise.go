package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
)

func (a *app) supersede() *cobra.Command {
	return a.deriving(&cobra.Command{
		Use:   "supersede ID TEXT",
		Short: "Replace a fact that has changed, and keep the old one as history",
		Example: `  loam supersede 7hq2m4x9c1ab "Orders are in PostgreSQL 16" --reason "migrated" --at 2026-03-02
  loam supersede 7hq2m4x9c1ab "I prefer tabs" --private=false   # share a private fact`,
	}, nil, func(ids []string, rev loam.Revision) (loam.Remembered, error) {
		return a.engine.Supersede(a.ctx, a.caller(), ids[0], rev)
	})
}

func (a *app) fork() *cobra.Command {
	return a.deriving(&cobra.Command{
		Use:     "fork ID TEXT",
		Short:   "Add a variant of a fact that holds under some condition",
		Example: `  loam fork 7hq2m4x9c1ab "In tests, orders are in SQLite"`,
	}, nil, func(ids []string, rev loam.Revision) (loam.Remembered, error) {
		return a.engine.Fork(a.ctx, a.caller(), ids[0], rev)
	})
}

func (a *app) merge() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "merge ID ID... --text TEXT",
		Short:   "Replace several facts with one",
		Example: `  loam merge 7hq2m4x9c1ab 9d3kfe02wq7t --text "We deploy on Tuesdays and Thursdays"`,
	}
	text := cmd.Flags().String("text", "", "the merged `text`; - reads standard input")
	_ = cmd.MarkFlagRequired("text")
	return a.deriving(cmd, text, func(ids []string, rev loam.Revision) (loam.Remembered, error) {
		return a.engine.Merge(a.ctx, a.caller(), ids, rev)
	})
}

// deriving completes a command that makes a new memory from others. Its text is in
// a flag, or if that is nil, in the arguments after the one id.
func (a *app) deriving(cmd *cobra.Command, text *string, derive func(ids []string, rev loam.Revision) (loam.Remembered, error)) *cobra.Command {
	cmd.Long = cmd.Short + `.

The new memory inherits scope, privacy, key, tags, importance and pin unless a flag
says otherwise, though a fork does not take the key. --scope can narrow who reads
a shared fact, but not widen it.`
	cmd.ValidArgsFunction = a.completeID
	rev, flags := loam.Revision{Tags: new([]string)}, cmd.Flags()
	reasonFlag(cmd, &rev.Reason)
	timeFlag(cmd, &rev.At, "at", past, "the `time` when the new text became true (default now)")
	rev.Key = flags.String("key", "", "its `topic`, or \"\" for none")
	tagFlag(cmd, rev.Tags, "tag", "a `tag`, in place of those inherited (repeatable)")
	intFlag(cmd, &rev.Importance, "importance", 5, "a `number` from 1 to 5")
	flags.StringVar(&rev.Ref, "ref", "", "the `source` of the new text")
	rev.Private = flags.Bool("private", false, "keep it to your user; --private=false shares a private fact")
	rev.Pinned = flags.Bool("pin", false, "never age it out; --pin=false drops an inherited pin")
	timeFlag(cmd, &rev.ExpiresAt, "expires", future, "the `time` to stop returning it")

	return a.command(cmd, 2, -1, a.withEngine(func(args []string) (err error) {
		ids, words := args[:1], args[1:]
		if text != nil {
			ids, words = args, []string{*text}
		}
		if rev.Text, err = a.text(words); err != nil {
			return err
		}
		rev.Key, rev.Tags = ifGiven(cmd, "key", rev.Key), ifGiven(cmd, "tag", rev.Tags)
		rev.Private, rev.Pinned = ifGiven(cmd, "private", rev.Private), ifGiven(cmd, "pin", rev.Pinned)
		if flags.Changed("scope") {
			rev.Scope = a.settings.scope
		}
		made, err := derive(ids, rev)
		if err != nil {
			return err
		}
		a.noteMasked(made.Masked)
		return a.print(made, func() { a.printRemembered(made, nil) })
	}))
}

// origin says what a new memory has to do with those that it links to.
func (p *printer) origin(stored loam.Remembered) string {
	m := stored.Memory
	var ids []string
	for _, l := range m.Links {
		ids = append(ids, p.paint(cyan, l.To))
	}
	switch {
	case m.Status == memory.Superseded:
		return " It is older than the key's current value, so it goes in the history, until " + moment(m.Until) + "."
	case len(ids) == 0:
		return ""
	case stored.Outcome == loam.Created && m.Links[0].Type == memory.DerivedFrom:
		return " It is a variant of " + ids[0] + "."
	}
	return " It supersedes " + strings.Join(ids, " and ") + "."
}
