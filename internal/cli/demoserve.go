package cli

import (
	"errors"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/serve/server"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

// serveDemo serves the demo's store until it is interrupted.
func (a *app) serveDemo(engine *loam.Engine, dir string, caller memory.Caller, addr string) error {
	_, err := engine.Import(a.ctx, caller, strings.NewReader(demoHistory), loam.ImportOptions{Scope: demoScope})
	if err == nil {
		err = a.demoRevisions(engine, caller)
	}
	if err != nil {
		return err
	}
	if _, err := a.demoPromotion(engine, caller, dir); err != nil && !errors.Is(err, exec.ErrNotFound) {
		return err
	}
	node, err := server.Listen(a.ctx, server.Config{
		Store: filepath.Join(dir, "demo.db"), Addr: addr, Local: caller, Version: version(), Engine: loam.Options{Logger: a.logger()},
		Retention: func() (policy.Retention, error) { return policy.Retention{}, nil },
	})
	if err != nil {
		return err
	}
	err = a.print(map[string]string{"url": node.URL()}, func() { a.out.printf("The demo is at %s; Ctrl-C ends it, and throws its store away.\n", node.URL()) })
	if opener := map[string]string{"darwin": "open", "windows": "explorer", "linux": "xdg-open"}[runtime.GOOS]; a.out.terminal {
		go exec.Command(opener, node.URL()).Run() //nolint:errcheck // the address has been printed
	}
	return errors.Join(err, node.Serve(a.ctx))
}

// demoRevisions gives the pages a fork, a merge and a dispute to show.
func (a *app) demoRevisions(engine *loam.Engine, caller memory.Caller) error {
	var errs error
	id := func(r loam.Remembered, err error) string {
		errs = errors.Join(errs, err)
		return r.Memory.ID
	}
	note := func(user, text string) string {
		caller.User = user
		return id(engine.Remember(a.ctx, caller, loam.Draft{Scope: demoScope, Text: text, Tags: []string{"ops"}}))
	}
	timeout, retries := note("tomas", "Calls to the payment provider time out after 10 seconds."), note("priya", "Failed calls to the payment provider are retried twice.")
	timeout = id(engine.Supersede(a.ctx, caller, timeout, loam.Revision{Text: "Calls to the payment provider time out after 30 seconds.", Reason: "3-D Secure is slow"}))
	id(engine.Fork(a.ctx, caller, timeout, loam.Revision{Text: "In tests, calls to the payment provider time out after 1 second.", Reason: "the fake answers at once"}))
	id(engine.Merge(a.ctx, caller, []string{timeout, retries}, loam.Revision{Text: "Calls to the payment provider time out after 30 seconds, and are retried twice.", Reason: "one policy"}))
	note("ana", "Prices are stored as whole cents in an int64, never floats.")
	_, err := engine.Contest(a.ctx, caller, note("ana", "Feature flags are removed after 30 days."), note("tomas", "Feature flags may stay for a quarter."), "the platform review said otherwise")
	return errors.Join(errs, err)
}
