// Package cli is the loam command. Each subcommand parses, calls the engine and
// prints; results go to stdout, and all else to stderr.
//
// A subcommand has three parts, usually in a file of its name. For "list" they are listOptions, which
// its flags fill; newListCommand, which declares the help and the flags; and runList, which does the
// work. A run function is handed what it needs of these:
//
//   - the terminal: standard input, printing and notes (terminal.go)
//   - the settings: flags, variables and the config file (settings.go)
//   - a connection: the open engine, local or remote, with the caller and workspace (connection.go)
//
// root.go lists the subcommands.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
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
	g := &globals{term: newTerminal(stdin, stdout, stderr), settings: new(settings)}
	root := newRootCommand(g)
	root.SetContext(withUpgradeProgress(ctx, g.term))
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	grace := stopGrace
	if cmd, _, _ := root.Find(args); cmd != nil {
		switch cmd.Name() {
		case hookName:
			superviseHook(ctx, &g.hookEvent, root.ExecuteContext)
			return 0
		case "serve", "mcp", "demo":
			grace = serverStopGrace
		}
	}

	finished := make(chan int, 1)
	go func() { finished <- execute(g, root) }()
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
// read of standard input, is then abandoned. A store survives that, just as it survives a kill.
const (
	stopGrace       = 2 * time.Second
	serverStopGrace = 45 * time.Second // the HTTP server gives the requests under way 30 seconds
)

// execute runs the command, reports its failure, and returns the exit status.
func execute(g *globals, root *cobra.Command) int {
	cmd, err := root.ExecuteC()
	err = errors.Join(err, g.term.out.writeErr)

	_, misused := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return 0
	case misused || !g.argumentsParsed:
		g.term.notef("%v\nSee '%s --help'.", err, cmd.CommandPath())
		return 2
	case errors.Is(err, context.Canceled):
		g.term.notef("interrupted")
	default:
		g.term.notef("%v", err)
	}
	return 1
}

// A usageError says that a command was typed wrongly, not that it failed.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }
