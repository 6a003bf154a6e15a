package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/hookstate"
	"github.com/loam-memory/loam/internal/describe"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

type eraseOptions struct {
	loam.Selection
	shared bool
	dryRun bool
	yes    bool
}

func newEraseCommand(g *globals) *cobra.Command {
	var opts eraseOptions
	cmd := &cobra.Command{
		Use:        "erase (ID... | --of-user USER | --of-scope SCOPE)",
		SuggestFor: []string{"forget", "delete", "remove"},
		Short:      "Destroy memories for good",
		Long: `Destroy memories for good, after a preview and a confirmation. Their text is then in
no file that Loam owns; backups and exports are yours to deal with.

An ID goes with its earlier versions, and anything goes with the summaries made from
it. A user's private memories and state go, and their name is blanked on the rest.
To mark a fact as wrong and keep the trail, use 'loam retract'.`,
		Example: `  loam erase 7hq2m4x9c1ab
  loam erase --of-user ana --dry-run
  loam erase --of-scope repo/acme/old --subtree --yes`,
		Args:              argCount(0, unlimited),
		ValidArgsFunction: completeID(g),
		RunE: g.withEngine(func(ctx context.Context, conn *connection, args []string) error {
			return runErase(ctx, g.term, conn, opts, args)
		}),
	}
	selectionFlags(cmd, &opts.Selection)
	cmd.Flags().BoolVar(&opts.shared, "shared", false, "with --of-user, also erase the shared memories that they wrote")
	cmd.Flags().BoolVar(&opts.dryRun, "dry-run", false, "show what would go, and stop")
	cmd.Flags().BoolVarP(&opts.yes, "yes", "y", false, "do not ask")
	return cmd
}

func (opts eraseOptions) check(s *settings, args []string) error {
	if err := checkSelection(s, opts.Selection); err != nil {
		return err
	}
	hasSelector := opts.User != "" || opts.Scope != ""
	hasIDs := len(args) > 0
	switch {
	case hasSelector == hasIDs:
		return usagef("say what to erase: either ids, or --of-user or --of-scope")
	case opts.User != "" && opts.Scope == "" && s.flagGiven("scope"):
		return usagef("--scope does not limit an erasure; use --of-scope for that, or leave it out")
	case opts.shared && opts.User == "":
		return usagef("--shared needs --of-user")
	}
	return nil
}

// maxErasedShown is how many memories of each list are printed, except in a dry run.
const maxErasedShown = 20

func runErase(ctx context.Context, term *terminal, conn *connection, opts eraseOptions, args []string) error {
	if err := opts.check(conn.settings, args); err != nil {
		return err
	}
	ids, err := term.readIDs(args)
	if err != nil {
		return err
	}
	erasure := loam.Erasure{Selection: opts.Selection, IDs: ids, Shared: opts.shared, DryRun: true}
	var preview loam.Erased
	switch {
	case opts.dryRun || !opts.yes:
		if preview, err = conn.engine.Erase(ctx, conn.caller, erasure); err != nil {
			return err
		}
	case len(ids) > 0:
		preview, _ = conn.engine.Erase(ctx, conn.caller, erasure) // it is only for a note, so it must not stop the erasure
	}
	if opts.dryRun {
		defer noteEvidenceLeft(term, erasure, preview)
		return term.print(preview, func() { printErasure(term.out, preview, "Would erase", memory.MaxResults) })
	}
	if !opts.yes {
		if erasure.Approved, err = confirmErasure(ctx, term, preview); err != nil {
			return err
		}
	}
	erasure.DryRun = false
	erased, err := conn.engine.Erase(ctx, conn.caller, erasure)
	if err != nil {
		return err
	}
	defer noteEvidenceLeft(term, erasure, preview)
	if err := forgetUnsentMessages(ctx, conn, opts.Selection); err != nil {
		return err
	}
	backupDir := conn.settings.backupDir()
	if backups, _ := os.ReadDir(backupDir); erased.Erased > 0 && len(backups) > 0 {
		term.notef("the backups in %s may still hold what was erased", backupDir)
	}
	if erased.Erased > 0 {
		noteErasedInFolder(term, conn)
	}
	return term.print(erased, func() { printErasure(term.out, erased, "Erased", maxErasedShown) })
}

// noteEvidenceLeft names the messages that an erasure by id leaves, though it takes a fact learned from them.
func noteEvidenceLeft(term *terminal, erasure loam.Erasure, preview loam.Erased) {
	if len(erasure.IDs) == 0 {
		return
	}
	left := map[string]bool{}
	for _, m := range preview.Memories {
		for _, id := range core.LearnedFrom(&m) {
			left[id] = true
		}
	}
	for _, m := range preview.Memories {
		delete(left, m.ID)
	}
	if ids := slices.Sorted(maps.Keys(left)); len(ids) > 0 {
		term.notef("what you said stays, with the fact in it; to erase that too, run 'loam erase %s'", strings.Join(ids, " "))
	}
}

// confirmErasure shows what would be erased and asks the user. It returns the ids that they approved.
func confirmErasure(ctx context.Context, term *terminal, preview loam.Erased) ([]string, error) {
	printErasure(term.err, preview, "This will erase", maxErasedShown)
	if !isTerminal(term.stdin) {
		return nil, usagef("nothing was erased; there is no terminal to ask at, so add --yes")
	}
	if !term.confirm(ctx, "It cannot be undone. Erase?") {
		return nil, errors.New("nothing was erased")
	}
	approved := []string{} // not nil, which would set no limit on the erasure
	for _, m := range preview.Memories {
		approved = append(approved, m.ID)
	}
	return approved, nil
}

// forgetUnsentMessages drops the selected messages that this machine's hooks have yet to send to a server.
// The server cannot reach them. A local engine drops them itself.
func forgetUnsentMessages(ctx context.Context, conn *connection, sel loam.Selection) error {
	if !conn.isRemote() || sel.User == "" && sel.Scope == "" {
		return nil
	}
	erased := hookDestination(conn)
	erased.User = sel.User
	scope := policy.NormalizeScope(sel.Scope)
	return hookstate.Forget(ctx, conn.settings.cacheDir(), func(m hookstate.Message) bool {
		inScope := scope == "" || m.Scope == "" || m.Scope == scope || sel.Subtree && policy.ScopeContains(scope, m.Scope)
		return inScope && m.To.Server != "" && m.To.MayBe(erased)
	})
}

// printErasure prints a report, with at most limit memories of each list.
func printErasure(p *printer, e loam.Erased, verb string, limit int) {
	list := func(memories []memory.Memory) {
		p.memoryLines(memories[:min(len(memories), limit)])
		if len(memories) > limit {
			p.printf("… and %d more; --dry-run --json lists them all\n", len(memories)-limit)
		}
	}
	var blanked string
	if e.Blanked > 0 {
		blanked = fmt.Sprintf(", and the user's name on %d more", e.Blanked)
	}
	p.printf("%s %s%s.\n", verb, describe.Number(e.Erased, "memory", "memories"), blanked)
	list(e.Memories)
	if e.Unlinked > 0 {
		others := describe.Number(e.Unlinked, "other memory", "other memories")
		p.printf("Erasing also removes links and audit reasons that refer to an erased memory, from %s.\n", others)
	}
	if len(e.Shared) > 0 {
		p.printf("\nShared memories that the user wrote stay, unless --shared is given. Once the name is\n")
		p.printf("blanked, they can be erased only by id:\n")
		list(e.Shared)
	}
}
