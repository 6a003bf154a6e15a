package cli

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/coding/anchor"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/serve/api"
	"github.com/loam-memory/loam/memory"
)

// revisionOptions are the flags of supersede, fork and merge, which make a new memory from others.
type revisionOptions struct {
	reason     string
	at         time.Time
	key        string
	tags       []string
	importance int
	ref        string
	metadata   map[string]string
	cites      []string
	private    bool
	pinned     bool
	expiresAt  time.Time
}

// addTo gives cmd the flags, and the help that explains them.
func (opts *revisionOptions) addTo(cmd *cobra.Command) {
	cmd.Long = cmd.Short + `.

The new memory inherits scope, privacy, key, tags, importance and pin unless a flag
says otherwise, though a fork does not take the key. --scope can narrow who reads
a shared fact, but not widen it.`
	flags := cmd.Flags()
	reasonFlag(cmd, &opts.reason)
	timeFlag(cmd, &opts.at, "at", past, "the `time` when the new text became true (default now)")
	flags.StringVar(&opts.key, "key", "", "its `topic`, or \"\" for none")
	tagFlag(cmd, &opts.tags, "tag", "a `tag`, in place of those inherited (repeatable)")
	intFlag(cmd, &opts.importance, "importance", 5, "a `number` from 1 to 5")
	flags.StringVar(&opts.ref, "ref", "", "the `source` of the new text")
	metadataFlag(cmd, &opts.metadata, "a `KEY=VALUE` of your own, which is not inherited (repeatable)")
	citeFlag(cmd, &opts.cites)
	flags.BoolVar(&opts.private, "private", false, "keep it to your user; --private=false shares a private fact")
	flags.BoolVar(&opts.pinned, "pin", false, "never age it out; --pin=false drops an inherited pin")
	timeFlag(cmd, &opts.expiresAt, "expires", future, "the `time` to stop returning it")
}

// revision returns a revision whose text is in words. It sets only what a flag gave, so the rest is inherited.
func (opts *revisionOptions) revision(ctx context.Context, term *terminal, conn *connection, words []string) (loam.Revision, error) {
	s := conn.settings
	newText, err := term.readText(words)
	if err != nil {
		return loam.Revision{}, err
	}
	revision := loam.Revision{
		Text:       newText,
		Reason:     opts.reason,
		At:         opts.at,
		Key:        ifGiven(s, "key", opts.key),
		Tags:       ifGiven(s, "tag", opts.tags),
		Importance: opts.importance,
		Ref:        opts.ref,
		Metadata:   opts.metadata,
		Private:    ifGiven(s, "private", opts.private),
		Pinned:     ifGiven(s, "pin", opts.pinned),
		ExpiresAt:  opts.expiresAt,
	}
	if s.flagGiven("scope") {
		revision.Scope = s.scope
	}
	if len(opts.cites) > 0 { // they take the place of the inherited ones
		revision.Anchors, err = anchor.Cites(ctx, conn.checkout, memory.Fact, opts.ref, opts.cites)
	}
	return revision, err
}

func printRevised(term *terminal, stored loam.Remembered) error {
	noteMasked(term, stored.Masked)
	return term.print(stored, func() { printRemembered(term.out, stored) })
}

func newSupersedeCommand(g *globals) *cobra.Command {
	var opts revisionOptions
	var by string
	cmd := &cobra.Command{
		Use:        "supersede ID TEXT",
		SuggestFor: []string{"edit", "update", "correct", "replace"},
		Short:      "Replace a fact that has changed, and keep the old one as history",
		Example: `  loam supersede 7hq2m4x9c1ab "Orders are in PostgreSQL 16" --reason "migrated" --at 2026-03-02
  loam supersede 7hq2m4x9c1ab "I prefer tabs" --private=false   # share a private fact
  loam supersede 7hq2m4x9c1ab --by 9d3kfe02wq7t                 # a stored fact replaces it`,
		Args: func(cmd *cobra.Command, args []string) error {
			if !cmd.Flags().Changed("by") {
				return argCount(2, unlimited)(cmd, args)
			}
			if len(args) != 1 {
				return errors.New("with --by there is no new text; the form is: loam supersede ID --by ID")
			}
			return nil
		},
		ValidArgsFunction: completeID(g),
		RunE: g.withEngine(func(ctx context.Context, conn *connection, args []string) error {
			if len(args) == 1 {
				return runSupersedeBy(ctx, g.term, conn, args[0], by, opts.reason)
			}
			return runSupersede(ctx, g.term, conn, opts, args)
		}),
	}
	cmd.Flags().StringVar(&by, "by", "", "the `id` of a stored fact that replaces it, in place of TEXT; 'loam restore' undoes this")
	opts.addTo(cmd)
	for _, ofNewText := range []string{"at", "key", "tag", "importance", "ref", "metadata", "cite", "private", "pin", "expires"} {
		cmd.MarkFlagsMutuallyExclusive("by", ofNewText)
	}
	return cmd
}

func runSupersedeBy(ctx context.Context, term *terminal, conn *connection, id, by, reason string) error {
	current, err := conn.engine.SupersedeBy(ctx, conn.caller, id, by, reason)
	if err != nil {
		return err
	}
	return term.print(api.MemoryResponse{Memory: current}, func() {
		term.out.printf("%s is superseded by:\n", term.out.paint(cyan, core.CleanID(id)))
		term.out.memoryLine(current)
	})
}

func runSupersede(ctx context.Context, term *terminal, conn *connection, opts revisionOptions, args []string) error {
	next, err := opts.revision(ctx, term, conn, args[1:])
	if err != nil {
		return err
	}
	stored, err := conn.engine.Supersede(ctx, conn.caller, args[0], next)
	if err != nil {
		return err
	}
	return printRevised(term, stored)
}

func newForkCommand(g *globals) *cobra.Command {
	var opts revisionOptions
	cmd := &cobra.Command{
		Use:               "fork ID TEXT",
		Short:             "Add a variant of a fact that holds under some condition",
		Example:           `  loam fork 7hq2m4x9c1ab "In tests, orders are in SQLite"`,
		Args:              argCount(2, unlimited),
		ValidArgsFunction: completeID(g),
		RunE: g.withEngine(func(ctx context.Context, conn *connection, args []string) error {
			return runFork(ctx, g.term, conn, opts, args)
		}),
	}
	opts.addTo(cmd)
	return cmd
}

func runFork(ctx context.Context, term *terminal, conn *connection, opts revisionOptions, args []string) error {
	variant, err := opts.revision(ctx, term, conn, args[1:])
	if err != nil {
		return err
	}
	stored, err := conn.engine.Fork(ctx, conn.caller, args[0], variant)
	if err != nil {
		return err
	}
	return printRevised(term, stored)
}

type mergeOptions struct {
	revisionOptions
	text string
}

func newMergeCommand(g *globals) *cobra.Command {
	var opts mergeOptions
	cmd := &cobra.Command{
		Use:               "merge ID ID... --text TEXT",
		Short:             "Replace several facts with one",
		Example:           `  loam merge 7hq2m4x9c1ab 9d3kfe02wq7t --text "We deploy on Tuesdays and Thursdays"`,
		Args:              argCount(2, unlimited),
		ValidArgsFunction: completeID(g),
		RunE: g.withEngine(func(ctx context.Context, conn *connection, ids []string) error {
			return runMerge(ctx, g.term, conn, opts, ids)
		}),
	}
	cmd.Flags().StringVar(&opts.text, "text", "", "the merged `text`; - reads standard input")
	_ = cmd.MarkFlagRequired("text")
	opts.addTo(cmd)
	return cmd
}

func runMerge(ctx context.Context, term *terminal, conn *connection, opts mergeOptions, ids []string) error {
	merged, err := opts.revision(ctx, term, conn, []string{opts.text})
	if err != nil {
		return err
	}
	stored, err := conn.engine.Merge(ctx, conn.caller, ids, merged)
	if err != nil {
		return err
	}
	return printRevised(term, stored)
}
