package cli

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/coding/anchor"
	"github.com/loam-memory/loam/internal/serve/api"
	"github.com/loam-memory/loam/internal/serve/tools"
	"github.com/loam-memory/loam/internal/validity"
	"github.com/loam-memory/loam/memory"
)

type rememberOptions struct {
	loam.Draft
	cites []string
}

func newRememberCommand(g *globals) *cobra.Command {
	var opts rememberOptions
	cmd := &cobra.Command{
		Use:   "remember TEXT",
		Short: "Store a memory",
		Long: `Store a memory, unless it repeats one. A TEXT of - reads standard input.

Secrets in it are masked. Facts that it seems to replace are listed, with the
command that settles them.`,
		Example: `  loam remember "Orders are in PostgreSQL 16" --key db.engine --importance 4
  loam remember "I prefer tabs" --scope / --private
  git log -1 --format=%B | loam remember - --kind episode --tag release`,
		Args: argCount(1, unlimited),
		RunE: g.inWorkspace(func(ctx context.Context, conn *connection, args []string) error {
			return runRemember(ctx, g.term, conn, opts, args)
		}),
	}
	choiceFlag(cmd, "kind", memory.Kinds(), "the `kind`: fact (the default), episode, summary or working",
		func(k memory.Kind) { opts.Kind = k })
	cmd.Flags().StringVar(&opts.Key, "key", "", "`topic` with one current value; remembering it again supersedes")
	reasonFlag(cmd, &opts.Reason)
	tagFlag(cmd, &opts.Tags, "tag", "a `tag` (repeatable)")
	metadataFlag(cmd, &opts.Metadata, "a `KEY=VALUE` of your own, to filter by (repeatable)")
	intFlag(cmd, &opts.Importance, "importance", 5, "a `number` from 1 to 5 (default 3)")
	timeFlag(cmd, &opts.At, "at", past, "the `time` when it happened or became true (default now); a future value waits for it")
	cmd.Flags().StringVar(&opts.Ref, "ref", "", "the `source`: a URL, a file and line, or a message id")
	citeFlag(cmd, &opts.cites)
	cmd.Flags().StringVar(&opts.Speaker, "speaker", "", "`name` of who said it")
	cmd.Flags().BoolVar(&opts.Private, "private", false, "keep it to your user")
	cmd.Flags().BoolVar(&opts.Pinned, "pin", false, "never age it out")
	timeFlag(cmd, &opts.ExpiresAt, "expires", future, "the `time` to stop returning it: a date, or a length such as 30d")
	return cmd
}

func runRemember(ctx context.Context, term *terminal, conn *connection, opts rememberOptions, args []string) (err error) {
	draft := opts.Draft
	draft.Text, err = term.readText(args)
	if err != nil {
		return err
	}
	if draft.Kind == memory.Working && conn.caller.Session == "" {
		return memory.Errorf(memory.ErrIdentityRequired, "a working memory needs a session; name one with --session or LOAM_SESSION")
	}
	if draft.Anchors, err = anchor.Cites(ctx, conn.checkout, draft.Kind, draft.Ref, opts.cites); err != nil {
		return err
	}
	draft.Scope, draft.Private = conn.workspace.Place(draft.Scope, draft.Private)
	stored, related, err := tools.Remember(ctx, conn.engine, conn.caller, draft)
	if err != nil {
		return err
	}
	pinScope(ctx, term, &conn.workspace)
	noteMasked(term, stored.Masked)
	if stored.Outcome == loam.Duplicate && len(stored.Masked) == 0 && !hasEntries(stored.Memory.Metadata, draft.Metadata) {
		term.notef("it keeps the metadata that it had, so a filter by the new metadata will not find it")
	}
	if stored.Memory.Expired(time.Now()) {
		term.notef("its expiry has passed, so it will not be recalled")
	}
	return term.print(api.RememberResponse{Remembered: stored, Related: related}, func() {
		printRemembered(term.out, stored)
		printRelated(term.out, stored.Memory, related)
	})
}

// hasEntries reports whether metadata has every one of the wanted entries.
func hasEntries(metadata, wanted map[string]string) bool {
	for key, want := range wanted {
		if value, found := metadata[key]; !found || value != want {
			return false
		}
	}
	return true
}

// printRelated prints the facts that a new one seems to replace, with the command that settles them,
// and then any others that are close to it.
func printRelated(p *printer, stored memory.Memory, related []memory.Memory) {
	var replaced, others []memory.Memory
	var items []string
	for _, m := range related {
		if tools.SeemsReplaced(m, stored) {
			items = append(items, m.ID+"-"+stored.ID)
			m.Newer = nil // the heading says so
			replaced = append(replaced, m)
		} else {
			others = append(others, m)
		}
	}
	if len(replaced) > 0 {
		p.printf("\nIt seems to replace:\n")
		for _, m := range replaced {
			p.memoryLine(m)
			printReachWarning(p, m, stored)
		}
		if len(replaced) == 1 {
			p.printf("If it does:    loam supersede %s --by %s\n", replaced[0].ID, stored.ID)
		} else {
			p.printf("If it does:    loam review accept %s\n", strings.Join(items, " "))
		}
		p.printf("If both hold:  loam review dismiss %s\n", strings.Join(items, " "))
	}
	if len(others) > 0 {
		p.printf("\nRelated; if one is now wrong, 'loam supersede' or 'loam retract' it:\n")
		p.memoryLines(others)
	}
}

// printReachWarning says so if superseding old would take it from readers who cannot see by.
func printReachWarning(p *printer, old, by memory.Memory) {
	if warning := tools.ReachWarning(old, by); warning != "" {
		p.printf("%*s%s\n", textColumn, "", p.paint(yellow, p.wrap(warning, textColumn)))
	}
}

func printRemembered(p *printer, stored loam.Remembered) {
	m := stored.Memory
	where := "in " + sanitise(m.Scope)
	if m.Private {
		where += ", private to " + m.User
	}
	if stored.Outcome == loam.Duplicate {
		p.printf("Already known as %s %s; 'loam set' can change its tags, pin or importance.\n", p.paint(cyan, m.ID), where)
	} else {
		p.printf("Remembered %s %s.%s\n", p.paint(cyan, m.ID), where, describeLinks(p, stored))
	}
}

// describeLinks returns a sentence, with a space before it, on how a new memory relates to older ones. It may return "".
func describeLinks(p *printer, stored loam.Remembered) string {
	m := stored.Memory
	var ids []string
	for _, l := range m.Links {
		ids = append(ids, p.paint(cyan, l.To))
	}
	waits := validity.Waits(&m, time.Now())
	var until string
	if !m.Until.IsZero() {
		until = " It holds until " + formatDay(m.Until) + ", when a value that waits takes over."
	}
	switch {
	case m.Status == memory.Superseded:
		return " It is older than the key's current value, so it goes in the history, until " + formatTime(m.Until) + "."
	case len(ids) == 0 && waits:
		return " It does not hold until " + formatDay(m.At) + "."
	case len(ids) == 0:
		return until
	case stored.Outcome == loam.Created && m.Links[0].Type == memory.DerivedFrom:
		return " It is a variant of " + ids[0] + "."
	case waits:
		return " It supersedes " + strings.Join(ids, " and ") + " from " + formatDay(m.At) + "." + until
	}
	return " It supersedes " + strings.Join(ids, " and ") + "." + until
}
