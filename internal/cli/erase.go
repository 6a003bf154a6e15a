package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/core/hookstate"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

func (a *app) erase() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "erase (ID... | --of-user USER | --of-scope SCOPE)",
		Short: "Destroy memories for good",
		Long: `Destroy memories for good, after a preview and a confirmation. Their text is then in
no file that Loam owns; backups and exports are yours to deal with.

An ID goes with its earlier versions, and anything goes with the summaries made from
it. A user's private memories and state go, and their name is blanked on the rest.
To mark a fact as wrong and keep the trail, use 'loam retract'.`,
		Example: `  loam erase 7hq2m4x9c1ab
  loam erase --of-user ana --dry-run
  loam erase --of-scope repo/acme/old --subtree --yes`,
		ValidArgsFunction: a.completeID,
	}
	var er loam.Erasure
	selectionFlags(cmd, &er.Selection)
	cmd.Flags().BoolVar(&er.Shared, "shared", false, "with --of-user, also erase the shared memories that they wrote")
	dryRun := cmd.Flags().Bool("dry-run", false, "show what would go, and stop")
	yes := cmd.Flags().BoolP("yes", "y", false, "do not ask")

	return a.command(cmd, 0, -1, a.withEngine(func(args []string) (err error) {
		if err := checkSelection(cmd, er.Selection); err != nil {
			return err
		}
		switch selects := er.User != "" || er.Scope != ""; {
		case selects == (len(args) > 0):
			return usagef("say what to erase: either ids, or --of-user or --of-scope")
		case er.User != "" && er.Scope == "" && cmd.Flags().Changed("scope"):
			return usagef("--scope does not limit an erasure; use --of-scope for that, or leave it out")
		case er.Shared && er.User == "":
			return usagef("--shared needs --of-user")
		}
		if er.IDs, err = a.ids(args); err != nil {
			return err
		}
		if er.DryRun = *dryRun || !*yes; er.DryRun {
			preview, err := a.engine.Erase(a.ctx, a.caller(), er)
			if err != nil {
				return err
			}
			if *dryRun {
				return a.print(preview, func() { a.out.erasure(preview, "Would erase", memory.MaxResults) })
			}
			a.err.erasure(preview, "This will erase", 20)
			if err := a.confirm(); err != nil {
				return err
			}
			er.DryRun, er.Approved = false, []string{}
			for _, m := range preview.Memories {
				er.Approved = append(er.Approved, m.ID)
			}
		}
		done, err := a.engine.Erase(a.ctx, a.caller(), er)
		if err != nil {
			return err
		}
		if err := a.forgetWaiting(er.Selection); err != nil {
			return err
		}
		if backups, _ := os.ReadDir(a.backupDir()); done.Erased > 0 && len(backups) > 0 {
			a.notef("the backups in %s may still hold what was erased", a.backupDir())
		}
		return a.print(done, func() { a.out.erasure(done, "Erased", 20) })
	}))
}

// forgetWaiting drops what this machine's hooks were about to send to a server, which cannot
// reach it. A local engine does that itself.
func (a *app) forgetWaiting(sel loam.Selection) error {
	if a.settings.Server == "" || sel.User == "" && sel.Scope == "" {
		return nil
	}
	erased := a.hookDestination()
	erased.User = sel.User
	return hookstate.Forget(a.ctx, a.settings.cacheDir(), func(m hookstate.Message) bool {
		scope := policy.NormalizeScope(sel.Scope)
		inScope := scope == "" || m.Scope == "" || m.Scope == scope || sel.Subtree && policy.ScopeContains(scope, m.Scope)
		return inScope && m.To.Server != "" && m.To.MayBe(erased)
	})
}

func (a *app) confirm() error {
	if !isTerminal(a.stdin) {
		return usagef("nothing was erased; there is no terminal to ask at, so add --yes")
	}
	if !a.agrees("It cannot be undone. Erase?") {
		return errors.New("nothing was erased")
	}
	return nil
}

// erasure prints a report, with at most so many memories of each list.
func (p *printer) erasure(e loam.Erased, verb string, most int) {
	list := func(memories []memory.Memory) {
		if p.lines(memories[:min(len(memories), most)]); len(memories) > most {
			p.printf("… and %d more; --dry-run --json lists them all\n", len(memories)-most)
		}
	}
	var blanked string
	if e.Blanked > 0 {
		blanked = fmt.Sprintf(", and the user's name on %d more", e.Blanked)
	}
	p.printf("%s %s%s.\n", verb, count(e.Erased, "memory", "memories"), blanked)
	list(e.Memories)
	if e.Unlinked > 0 {
		p.printf("Links to what goes, and audit reasons about it, go from %s.\n", count(e.Unlinked, "other memory", "other memories"))
	}
	if len(e.Shared) > 0 {
		p.printf("\nShared memories that the user wrote stay, unless --shared is given. Once the name is\nblanked, they can be erased only by id:\n")
		list(e.Shared)
	}
}
