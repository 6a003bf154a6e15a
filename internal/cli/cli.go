// Package cli is the loam command. Each subcommand parses, calls the engine and
// prints; results go to stdout, and all else to stderr.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	_ "github.com/loam-memory/loam/store/inmem"    // registers inmem:
	_ "github.com/loam-memory/loam/store/postgres" // registers postgres://
	_ "github.com/loam-memory/loam/store/sqlite"   // registers paths
)

// Main runs the command line of this process, and returns its exit status.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal kills
	return run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
}

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{ctx: ctx, stdin: stdin, out: newPrinter(stdout), err: newPrinter(stderr)}
	root := a.root()
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	grace := stopGrace
	if cmd, _, _ := root.Find(args); cmd != nil {
		switch cmd.Name() {
		case hookName:
			a.runHook(func() error { return errors.Join(root.Execute(), a.close()) })
			return 0
		case "serve", "mcp", "demo":
			grace = serverStopGrace
		}
	}

	finished := make(chan int, 1)
	go func() { finished <- a.execute(root) }()
	select {
	case status := <-finished:
		return status
	case <-ctx.Done():
	}
	select {
	case status := <-finished:
		return status
	case <-time.After(grace):
		fmt.Fprintln(stderr, "loam: interrupted")
		return 1
	}
}

// After a signal, a command has this long to finish. Work that cannot be cancelled, such as a
// read of standard input, is then abandoned, which a store survives as it does a kill.
const (
	stopGrace       = 2 * time.Second
	serverStopGrace = 45 * time.Second // the HTTP server gives the requests under way 30 seconds
)

// execute runs the command, reports its failure, and returns the exit status.
func (a *app) execute(root *cobra.Command) int {
	cmd, err := root.ExecuteC()
	err = errors.Join(err, a.close(), a.out.failed)

	_, misused := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return 0
	case misused || !a.started:
		a.notef("%v\nSee '%s --help'.", err, cmd.CommandPath())
		return 2
	case errors.Is(err, context.Canceled):
		a.notef("interrupted")
	default:
		a.notef("%v", err)
	}
	return 1
}

// A usageError says that a command was typed wrongly, not that it failed.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "loam",
		Short: "Memory for AI agents that stays true",
		Long: `Loam is memory for AI agents that stays true.

Memories belong to a scope, by default the git repository that you are in.
Outside a repository they are private to you.`,
		Example: `  loam demo
  loam remember "We deploy on Tuesdays, after the standup"
  loam recall "when do we deploy?"`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("loam {{.Version}}\n")
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		if message := err.Error(); strings.HasPrefix(message, "unknown shorthand flag") || strings.HasPrefix(message, "bad flag syntax") {
			return errors.New("an argument starts with a dash but is no flag; put -- before a text that does")
		}
		return err
	})
	a.settings.register(root.PersistentFlags())
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print the result as JSON")
	_ = root.RegisterFlagCompletionFunc("scope", a.completeScope)

	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	cobra.EnableCommandSorting = false
	group("Memories", a.remember(), a.recall(), a.list(), a.show(), a.used(), a.set())
	group("Corrections", a.supersede(), a.fork(), a.merge(), a.retract(), a.contest(), a.resolve(), a.restore(), a.history())
	group("The store", a.importFiles(), a.export(), a.model(), a.lint(), a.retain(), a.upkeep(), a.erase(), a.backup(), a.doctor(), a.audit(), a.stats(), a.eval())
	group("Agents and teams", a.setup(), a.mcp(), a.hook(), a.conversation(), a.serve(), a.keys())
	root.AddCommand(a.demo(), a.version())
	return root
}

// command completes cmd with its work, and a check of how many arguments it has.
// A most of -1 allows any number.
func (a *app) command(cmd *cobra.Command, least, most int, work func(args []string) error) *cobra.Command {
	cmd.Args = func(_ *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return fmt.Errorf("an argument is missing; the form is: loam %s", cmd.Use)
		case most >= 0 && len(args) > most:
			return fmt.Errorf("unexpected argument %q; the form is: loam %s", args[most], cmd.Use)
		}
		return nil
	}
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		a.started = true
		if err := a.settings.resolve(cmd.Flags()); err != nil {
			return err
		}
		a.lookAtStoreFile()
		return work(args)
	}
	if cmd.ValidArgsFunction == nil {
		cmd.ValidArgsFunction = cobra.NoFileCompletions
	}
	cmd.Flags().SortFlags = false
	return cmd
}
