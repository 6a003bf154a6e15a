package cli

import (
	"context"
	"errors"
	"log/slog"
	"os/exec"
	"runtime"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/serve/server"
	"github.com/loam-memory/loam/policy"
)

// serve serves the demo's store until it is interrupted.
func (d *demo) serve(ctx context.Context, term *terminal, logger *slog.Logger, addr string) error {
	if err := d.addRevisions(ctx); err != nil {
		return err
	}
	if _, err := d.lint(ctx); err != nil && !errors.Is(err, exec.ErrNotFound) {
		return err
	}
	if _, err := d.engine.Upkeep(ctx, d.caller, loam.UpkeepOptions{}); err != nil {
		return err
	}
	options := d.options
	options.Logger = logger
	node, err := server.Listen(ctx, server.Config{
		Store:     d.storePath(),
		Addr:      addr,
		Local:     d.caller,
		Version:   version(),
		Engine:    options,
		Retention: func() (policy.Retention, error) { return policy.Retention{}, nil },
	})
	if err != nil {
		return err
	}
	err = term.print(map[string]string{"url": node.URL()}, func() {
		term.out.printf("The demo is at %s; Ctrl-C ends it, and throws its store away.\n", node.URL())
	})
	if term.out.isTerminal {
		go openInBrowser(node.URL())
	}
	return errors.Join(err, node.Serve(ctx))
}

// openInBrowser ignores a failure, since the address has been printed too.
func openInBrowser(address string) {
	openers := map[string]string{"darwin": "open", "windows": "explorer", "linux": "xdg-open"}
	_ = exec.Command(openers[runtime.GOOS], address).Run()
}

// addRevisions gives the pages a fork, a merge and a dispute to show.
func (d *demo) addRevisions(ctx context.Context) error {
	var errs error
	idOf := func(r loam.Remembered, err error) string {
		errs = errors.Join(errs, err)
		return r.Memory.ID
	}
	remember := func(name, fact string) string {
		return idOf(d.engine.Remember(ctx, d.as(name), loam.Draft{Scope: demoScope, Text: fact, Tags: []string{"ops"}}))
	}

	timeout := remember("tomas", "Calls to the payment provider time out after 10 seconds.")
	retries := remember("priya", "Failed calls to the payment provider are retried twice.")
	timeout = idOf(d.engine.Supersede(ctx, d.as("priya"), timeout, loam.Revision{
		Text:   "Calls to the payment provider time out after 30 seconds.",
		Reason: "3-D Secure is slow",
	}))
	idOf(d.engine.Fork(ctx, d.as("priya"), timeout, loam.Revision{
		Text:   "In tests, calls to the payment provider time out after 1 second.",
		Reason: "the fake answers at once",
	}))
	idOf(d.engine.Merge(ctx, d.as("priya"), []string{timeout, retries}, loam.Revision{
		Text:   "Calls to the payment provider time out after 30 seconds, and are retried twice.",
		Reason: "one policy",
	}))
	remember("ana", "Prices are stored as whole cents in an int64, never floats.")
	disputed := remember("ana", "Feature flags are removed after 30 days.")
	rival := remember("tomas", "Feature flags may stay for a quarter.")
	_, err := d.engine.Contest(ctx, d.as("tomas"), disputed, rival, "the platform review said otherwise")
	return errors.Join(errs, err)
}
