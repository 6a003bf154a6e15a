package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam/internal/coding/setup"
	"github.com/loam-memory/loam/internal/coding/workspace"
)

type setupOptions struct {
	project bool
	remove  bool
	dryRun  bool
	offline bool
	yes     bool
}

type setupResult struct {
	DryRun  bool           `json:"dry_run,omitempty"`
	Changes []setup.Change `json:"changes"`
	Offers  []offer        `json:"offers,omitempty"`
	// Steps are what the user must still do, since setup may not do it for them.
	Steps []string `json:"steps,omitempty"`
}

func newSetupCommand(g *globals) *cobra.Command {
	var opts setupOptions
	cmd := &cobra.Command{
		Use:        "setup [" + strings.Join(setup.Names, "|") + "]...",
		SuggestFor: []string{"install", "uninstall", "init"},
		Short:      "Give your coding agents memory",
		Long: `Register Loam's MCP server and hooks with coding agents.
With no name, it does so for each one that is installed.

All else in their files stays as it is, and it is safe to run again. A store, server
or key that is set by a flag or a variable is saved in Loam's own config.yaml,
since an app that is started from a dock sees no shell variables.`,
		Example: `  loam setup
  loam setup cursor --project --dry-run
  LOAM_API_KEY=loam_... loam setup --server https://loam.example.com
  LOAM_API_KEY=loam_... loam setup --server https://loam.example.com --offline`,
		Args:              argCount(0, unlimited),
		ValidArgsFunction: cobra.FixedCompletions(setup.Names, cobra.ShellCompDirectiveNoFileComp),
		RunE: g.withSettings(func(ctx context.Context, names []string) error {
			return runSetup(ctx, g.term, g.settings, opts, names)
		}),
	}
	cmd.Flags().BoolVar(&opts.project, "project", false, "write this repository's files, for everyone who works in it, and not your own")
	cmd.Flags().BoolVar(&opts.remove, "remove", false, "take Loam out of the files; the memories stay")
	cmd.Flags().BoolVar(&opts.dryRun, "dry-run", false, "show the changes, and make none")
	cmd.Flags().BoolVar(&opts.offline, "offline", false, "work on a local copy, which is synced with the server in the background")
	cmd.Flags().BoolVarP(&opts.yes, "yes", "y", false, "with --offline, do not ask before the first upload")
	cmd.MarkFlagsMutuallyExclusive("offline", "remove")
	return cmd
}

func runSetup(ctx context.Context, term *terminal, s *settings, opts setupOptions, names []string) error {
	clients, err := selectClients(opts, names)
	if err != nil {
		return err
	}
	if err := chooseOffline(s, opts); err != nil {
		return err
	}
	result := setupResult{DryRun: opts.dryRun}
	if opts.remove {
		for _, c := range clients {
			result.Changes = append(result.Changes, c.Remove(opts.dryRun, clients...)...)
		}
	} else {
		leftBehind := describeMemoriesLeftBehind(s) // before the server is saved
		result.Changes, err = registerClients(s, clients, opts.dryRun)
		if err != nil {
			return err
		}
		result.Offers = findOffers(s, clients)
		result.Steps = stepsForClients(clients)
		if leftBehind != "" {
			result.Steps = append(result.Steps, leftBehind)
		}
	}
	result.Changes = oncePerFile(result.Changes)
	if err := term.print(result, func() { printSetupChanges(term.out, result.Changes, opts) }); err != nil {
		return err
	}
	if !opts.remove {
		noteCapture(term, s)
		noteNextSteps(term, s, result.Changes, opts)
		noteFolderToSync(term, s)
		for _, step := range result.Steps {
			term.notef("%s", step)
		}
	}
	if slices.ContainsFunc(result.Changes, func(c setup.Change) bool { return c.Error != "" }) {
		return errors.New("not every file could be changed; see to those that were left alone, and run this again")
	}
	if opts.offline && !opts.dryRun {
		syncAfterSetup(ctx, term, s, opts.yes)
	}
	return makeOffers(ctx, term, result.Offers, opts.dryRun)
}

// selectClients returns the named clients. With no names, it returns those that are installed, or for a removal, all.
func selectClients(opts setupOptions, names []string) ([]setup.Client, error) {
	known := strings.Join(setup.Names, ", ")
	for _, name := range names {
		if !slices.Contains(setup.Names, name) {
			return nil, usagef("unknown client %q; use one of %s", name, known)
		}
	}
	var project string
	if opts.project {
		dir, err := os.Getwd()
		if err != nil {
			return nil, err
		}
		project = setup.ProjectOf(dir)
	}
	clients, err := setup.Clients(project)
	if err != nil {
		return nil, err
	}
	clients = slices.DeleteFunc(clients, func(c setup.Client) bool {
		if len(names) > 0 {
			return !slices.Contains(names, c.Name)
		}
		return !opts.remove && !c.Installed()
	})
	if len(clients) == 0 {
		return nil, fmt.Errorf("found no coding agent; name one of %s", known)
	}
	return clients, nil
}

// registerClients saves the settings that the clients will need, and then registers Loam with each.
func registerClients(s *settings, clients []setup.Client, dryRun bool) ([]setup.Change, error) {
	self, err := setup.Self()
	if err != nil {
		return nil, err
	}
	unsaved, err := s.unsaved()
	if err != nil {
		return nil, err
	}
	var changes []setup.Change
	if len(unsaved) > 0 {
		saved := setup.Save(s.configFile(), unsaved, dryRun)
		if saved.Error != "" { // without the settings, the clients would use another store
			return nil, fmt.Errorf("nothing was changed, because of %s: %s", saved.File, saved.Error)
		}
		changes = append(changes, saved)
	}
	for _, c := range clients {
		changes = append(changes, c.Register(setup.Launch{Command: self, Home: s.movedHome()}, dryRun)...)
	}
	return changes, nil
}

// oncePerFile keeps the first change to a file that two clients share.
func oncePerFile(changes []setup.Change) []setup.Change {
	seen := map[string]bool{}
	return slices.DeleteFunc(changes, func(c setup.Change) bool {
		repeated := seen[c.File]
		seen[c.File] = true
		return repeated
	})
}

// stepsForClients returns the approvals that the clients still need from the user.
func stepsForClients(clients []setup.Client) []string {
	dir, _ := os.Getwd() // an unknown folder counts as not trusted
	var steps []string
	for _, c := range clients {
		if awaited := c.AwaitedTrust(dir); awaited != "" {
			steps = append(steps, awaited)
		}
		if advice := c.HeadlessAdvice(); advice != "" {
			steps = append(steps, advice)
		}
		if c.Name == "copilot" && c.Project != "" {
			steps = append(steps, "Copilot CLI reads a project's files only in a trusted folder; trust this one if it asks")
		}
	}
	return steps
}

// describeMemoriesLeftBehind says how to bring a store's memories to a server that is about to replace it.
// It returns "" if there is no such store.
func describeMemoriesLeftBehind(s *settings) string {
	saved, err := s.rereadConfig()
	if err != nil || s.Server == "" || saved.Server != "" {
		return ""
	}
	saved.Store = expandHome(cmp.Or(saved.Store, s.defaultStore()))
	if _, err := os.Stat(saved.Store); err != nil && !strings.Contains(saved.Store, "://") {
		return ""
	}
	store := setup.Quote(saved.storeName())
	return fmt.Sprintf("the memories in %s stay there, but drop out of the agents' view; to bring them along, "+
		"run 'loam sync --server %s'", store, setup.Quote(s.Server))
}

func printSetupChanges(p *printer, changes []setup.Change, opts setupOptions) {
	verb := "Changed"
	if opts.dryRun {
		verb = "Would change"
	}
	printedAny := false
	for _, c := range changes {
		switch {
		case c.Error != "":
			p.printf("%s %s: %s\n", p.paint(red, "Left alone"), sanitise(c.File), sanitise(c.Error))
		case len(c.Edits) > 0:
			p.printf("%s %s\n", p.paint(bold, verb), sanitise(c.File))
		case opts.remove:
			continue
		default:
			p.printf("Up to date: %s\n", sanitise(c.File))
		}
		for _, edit := range c.Edits {
			p.printf("  %s\n", sanitise(edit))
		}
		printedAny = true
	}
	if !printedAny {
		p.printf("Loam is not registered, so there is nothing to remove.\n")
	}
}

// noteCapture says whether the hooks will store exchanges, and how to change that.
func noteCapture(term *terminal, s *settings) {
	switch {
	case s.Capture != "" && !workspace.IsOn(s.Capture):
		term.notef("exchanges with the agents are not captured, since capture is off in %s", s.configFile())
	case s.SyncServer != "":
		term.notef("exchanges with the agents are captured as private memories on this machine; " +
			"they go to the server only from a repository where you run 'git config loam.capture true'")
	case s.Server != "":
		term.notef("exchanges with the agents go to the server, as private memories, " +
			"only from a repository where you run 'git config loam.capture true'")
	default:
		term.notef("exchanges with the agents are captured as private memories, with secrets masked; "+
			"to turn that off, put 'capture: false' in %s, or run 'git config loam.capture false' in a repository", s.configFile())
	}
}

// noteNextSteps says what setup has left for the user to do.
func noteNextSteps(term *terminal, s *settings, changes []setup.Change, opts setupOptions) {
	if s.scope != "" {
		term.notef("the scope is not saved; to set a repository's, run 'git config loam.scope %s' there", s.scope)
	}
	if _, err := exec.LookPath("loam"); opts.project && err != nil {
		term.notef("a project's files run plain 'loam', which is not on your PATH; add its folder")
	}
	if opts.project && s.movedHome() != "" {
		term.notef("a project's files do not name your Loam folder; start the client with LOAM_HOME=%s, or run this without --project",
			setup.Quote(s.home))
	}
	if !opts.dryRun && slices.ContainsFunc(changes, func(c setup.Change) bool { return len(c.Edits) > 0 }) {
		term.notef("restart the clients that are running; 'loam doctor' checks the result")
	}
}
