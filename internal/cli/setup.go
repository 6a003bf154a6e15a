package cli

import (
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

type setupOptions struct{ project, remove, dryRun bool }

type setupResult struct {
	DryRun  bool           `json:"dry_run,omitempty"`
	Changes []setup.Change `json:"changes"`
	Offers  []offer        `json:"offers,omitempty"`
}

func (a *app) setup() *cobra.Command {
	var opts setupOptions
	cmd := &cobra.Command{
		Use:   "setup [" + strings.Join(setup.Names, "|") + "]...",
		Short: "Give your coding agents memory",
		Long: `Register Loam's MCP server with coding agents, and its hooks with Claude Code.
With no name, it does so for each one that is installed.

All else in their files stays as it is, and it is safe to run again. A store, server
or key that is set by a flag or a variable is saved in Loam's own config.yaml,
since an app that is started from a dock sees no shell variables.`,
		Example: `  loam setup
  loam setup cursor --project --dry-run
  LOAM_API_KEY=loam_... loam setup --server https://loam.example.com`,
		ValidArgsFunction: cobra.FixedCompletions(setup.Names, cobra.ShellCompDirectiveNoFileComp),
	}
	cmd.Flags().BoolVar(&opts.project, "project", false, "write this repository's files, for everyone who works in it, and not your own")
	cmd.Flags().BoolVar(&opts.remove, "remove", false, "take Loam out of the files; the memories stay")
	cmd.Flags().BoolVar(&opts.dryRun, "dry-run", false, "show the changes, and make none")
	return a.command(cmd, 0, -1, func(names []string) error {
		clients, err := opts.clients(names)
		if err != nil {
			return err
		}
		result, err := a.register(clients, opts)
		if err != nil {
			return err
		}
		if err := a.print(result, func() { a.out.changes(result.Changes, opts) }); err != nil {
			return err
		}
		if !opts.remove {
			a.setupNotes(clients, result.Changes, opts)
		}
		if slices.ContainsFunc(result.Changes, func(c setup.Change) bool { return c.Error != "" }) {
			return errors.New("not every file could be changed; see to those that were left alone, and run this again")
		}
		return a.makeOffers(result.Offers, opts.dryRun)
	})
}

func (o setupOptions) clients(names []string) ([]setup.Client, error) {
	known := strings.Join(setup.Names, ", ")
	for _, name := range names {
		if !slices.Contains(setup.Names, name) {
			return nil, usagef("unknown client %q; use one of %s", name, known)
		}
	}
	var project string
	if o.project {
		dir, err := os.Getwd()
		if err != nil {
			return nil, err
		}
		project = setup.ProjectOf(dir)
	}
	clients, err := setup.Clients(project)
	clients = slices.DeleteFunc(clients, func(c setup.Client) bool {
		if len(names) > 0 {
			return !slices.Contains(names, c.Name)
		}
		return !o.remove && !c.Installed()
	})
	if err == nil && len(clients) == 0 {
		err = fmt.Errorf("found no coding agent; name one of %s", known)
	}
	return clients, err
}

func (a *app) register(clients []setup.Client, opts setupOptions) (result setupResult, _ error) {
	if result.DryRun = opts.dryRun; opts.remove {
		for _, c := range clients {
			result.Changes = append(result.Changes, c.Remove(opts.dryRun)...)
		}
		return result, nil
	}
	self, err := setup.Self()
	if err != nil {
		return result, err
	}
	unsaved, err := a.settings.unsaved()
	if err != nil {
		return result, err
	}
	if len(unsaved) > 0 {
		saved := setup.Save(a.settings.file(), unsaved, opts.dryRun)
		if result.Changes = append(result.Changes, saved); saved.Error != "" { // the clients would get another store
			return result, fmt.Errorf("nothing was changed, because of %s: %s", saved.File, saved.Error)
		}
	}
	for _, c := range clients {
		result.Changes = append(result.Changes, c.Register(setup.Launch{Command: self, Home: a.settings.movedHome()}, opts.dryRun)...)
	}
	result.Offers = a.offers(clients)
	return result, nil
}

func (p *printer) changes(changes []setup.Change, opts setupOptions) {
	verb, quiet := "Changed", true
	if opts.dryRun {
		verb = "Would change"
	}
	for _, c := range changes {
		switch {
		case c.Error != "":
			p.printf("%s %s: %s\n", p.paint(red, "Left alone"), inert(c.File), inert(c.Error))
		case len(c.Edits) > 0:
			p.printf("%s %s\n", p.paint(bold, verb), inert(c.File))
		case opts.remove:
			continue
		default:
			p.printf("Up to date: %s\n", inert(c.File))
		}
		for _, edit := range c.Edits {
			p.printf("  %s\n", inert(edit))
		}
		quiet = false
	}
	if quiet {
		p.printf("Loam is not registered there.\n")
	}
}

func (a *app) setupNotes(clients []setup.Client, changes []setup.Change, opts setupOptions) {
	s := &a.settings
	switch {
	case !slices.ContainsFunc(clients, setup.Client.HasHooks):
	case s.Capture != "" && !workspace.IsOn(s.Capture):
		a.notef("exchanges with Claude Code are not captured, since capture is off in %s", s.file())
	case s.Server != "":
		a.notef("exchanges with Claude Code go to the server, as private memories, only from a repository where you run 'git config loam.capture true'")
	default:
		a.notef("exchanges with Claude Code are captured as private memories, with secrets masked; to turn that off, put 'capture: false' in %s, or run 'git config loam.capture false' in a repository", s.file())
	}
	if s.scope != "" {
		a.notef("the scope is not saved; to set a repository's, run 'git config loam.scope %s' there", s.scope)
	}
	if _, err := exec.LookPath("loam"); opts.project && err != nil {
		a.notef("a project's files run plain 'loam', which is not on your PATH; add its folder")
	}
	if opts.project && s.movedHome() != "" {
		a.notef("a project's files do not name your Loam folder; start the client with LOAM_HOME=%s, or run this without --project", setup.Quote(s.home))
	}
	if !opts.dryRun && slices.ContainsFunc(changes, func(c setup.Change) bool { return len(c.Edits) > 0 }) {
		a.notef("restart the clients that are running; 'loam doctor' checks the result")
	}
}
