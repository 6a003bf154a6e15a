package cli

import (
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/serve/api"
	"github.com/loam-memory/loam/internal/serve/tools"
	"github.com/loam-memory/loam/memory"
)

func (a *app) remember() *cobra.Command {
	var d loam.Draft
	cmd := &cobra.Command{
		Use:   "remember TEXT",
		Short: "Store a memory",
		Long: `Store a memory, unless it repeats one. A TEXT of - reads standard input.

Secrets in it are masked. Close facts are listed, in case one needs correcting.`,
		Example: `  loam remember "Orders are in PostgreSQL 16" --key db.engine --importance 4
  loam remember "I prefer tabs" --scope / --private
  git log -1 --format=%B | loam remember - --kind episode --tag release`,
	}
	choiceFlag(cmd, "kind", memory.Kinds(), "the `kind`: fact (the default), episode, summary or working", func(k memory.Kind) { d.Kind = k })
	cmd.Flags().StringVar(&d.Key, "key", "", "`topic` with one current value; remembering it again supersedes")
	tagFlag(cmd, &d.Tags, "tag", "a `tag` (repeatable)")
	intFlag(cmd, &d.Importance, "importance", 5, "a `number` from 1 to 5 (default 3)")
	timeFlag(cmd, &d.At, "at", past, "the `time` when it happened or became true (default now)")
	cmd.Flags().StringVar(&d.Ref, "ref", "", "the `source`: a URL, a file and line, or a message id")
	cmd.Flags().StringVar(&d.Speaker, "speaker", "", "`name` of who said it")
	cmd.Flags().BoolVar(&d.Private, "private", false, "keep it to your user")
	cmd.Flags().BoolVar(&d.Pinned, "pin", false, "never age it out")
	timeFlag(cmd, &d.ExpiresAt, "expires", future, "the `time` to stop returning it: a date, or a length such as 30d")

	return a.command(cmd, 1, -1, a.inScope(func(args []string) (err error) {
		if d.Text, err = a.text(args); err != nil {
			return err
		}
		if d.Kind == memory.Working && a.settings.Session == "" {
			return memory.Errorf(memory.ErrIdentityRequired, "a working memory needs a session; name one with --session or LOAM_SESSION")
		}
		d.Scope, d.Private = a.workspace.Scope, d.Private || a.workspace.Personal
		stored, related, err := tools.Remember(a.ctx, a.engine, a.caller(), d)
		if err != nil {
			return err
		}
		a.wrote()
		a.noteMasked(stored.Masked)
		if stored.Memory.Expired(time.Now()) {
			a.notef("its expiry has passed, so it will not be recalled")
		}
		return a.print(api.RememberResponse{Remembered: stored, Related: related}, func() { a.printRemembered(stored, related) })
	}))
}

func (a *app) printRemembered(stored loam.Remembered, related []memory.Memory) {
	m, p := stored.Memory, a.out
	where := "in " + inert(m.Scope)
	if m.Private {
		where += ", private to " + m.User
	}
	if stored.Outcome == loam.Duplicate {
		p.printf("Already known as %s %s; 'loam set' can change its tags, pin or importance.\n", p.paint(cyan, m.ID), where)
	} else {
		p.printf("Remembered %s %s.%s\n", p.paint(cyan, m.ID), where, p.origin(stored))
	}
	if len(related) > 0 {
		p.printf("\nRelated; if one is now wrong, 'loam supersede' or 'loam retract' it:\n")
		p.lines(related)
	}
}

func (a *app) noteMasked(secrets []string) {
	if len(secrets) > 0 {
		a.notef("masked %s before storing: %s", count(len(secrets), "secret", "secrets"), strings.Join(slices.Compact(slices.Sorted(slices.Values(secrets))), ", "))
	}
}
