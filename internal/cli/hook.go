package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam/internal/coding/hook"
	"github.com/loam-memory/loam/internal/coding/workspace"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/hookstate"
	"github.com/loam-memory/loam/internal/importer"
)

const hookName = "hook"

func (a *app) hook() *cobra.Command {
	cmd := &cobra.Command{
		Use:   hookName,
		Short: "Answer a Claude Code hook event from standard input",
		Long: `Answer a Claude Code hook event from standard input. 'loam setup' registers this.

It briefs the agent at the start, reminds it of what bears on each prompt, stores
each exchange privately, and counts the memories that a reply cites as used. It
always exits with status 0; 'loam doctor' shows its troubles.`,
	}
	return a.command(cmd, 0, 0, func([]string) error {
		ctx, cancel := context.WithTimeout(a.ctx, hookPatience())
		defer cancel()
		a.ctx, a.err = ctx, newPrinter(io.Discard)
		var h hook.Hook
		if err := json.NewDecoder(io.LimitReader(decoded(a.stdin), 64<<20)).Decode(&h.Event); err != nil {
			return fmt.Errorf("standard input is no hook event: %w", err)
		}
		a.hookEvent.Store(&h.Name)
		if a.settings.home == "" {
			return errors.New("there is no folder for Loam; set LOAM_HOME")
		}
		notes, err := h.OpenNotes(ctx, a.settings.cacheDir())
		if err != nil {
			return err
		}
		defer notes.Close()
		h.Notes = notes
		if err := a.prepareHook(&h); err != nil {
			return err
		}
		told, stored, err := h.Run(ctx)
		if stored {
			a.wrote()
		}
		if a.json = true; told != "" {
			err = errors.Join(err, a.print(map[string]any{"hookSpecificOutput": map[string]string{"hookEventName": h.Name, "additionalContext": told}}, nil))
		}
		return err
	})
}

// prepareHook gives the hook its engine, caller and scope, and decides whether it captures.
func (a *app) prepareHook(h *hook.Hook) error {
	s := &a.settings
	place := h.Place(os.Getenv("CLAUDE_PROJECT_DIR"))

	// Asking git takes as long as opening the store, so the two run together.
	var gitAllows bool
	var asking sync.WaitGroup
	asking.Go(func() { gitAllows = place.Captures(a.ctx, &h.Notes.Notes, s.Server == "") })
	err := cmp.Or(a.locateIn(place.ScopeDir()), a.open())
	asking.Wait()
	if err != nil {
		return err
	}

	a.embedder = nil // what it writes is left to the backlog
	h.Engine = a.engine
	h.Caller = a.caller()
	h.Caller.Agent = cmp.Or(s.Agent, "claude-code")
	h.Scope = a.workspace.Scope
	h.Destination = a.hookDestination()
	h.Capture = gitAllows && workspace.IsOn(cmp.Or(s.Capture, "on"))
	h.CaptureScope = h.Scope
	if a.workspace.Personal { // every repository reads the root
		h.CaptureScope = chatScopes + string(importer.ClaudeCode)
	}
	return nil
}

// hookDestination says whose memory the open engine reaches.
func (a *app) hookDestination() hookstate.Destination {
	var to hookstate.Destination
	if a.local != nil {
		to.Store = core.Of(a.local).Store.ID()
	} else {
		to = hookstate.ServerDestination(a.settings.Server, a.settings.APIKey)
	}
	to.Tenant = a.caller().Tenant
	to.User = a.caller().User
	return to
}

// hookPatience is how long a hook has to answer. It may go on a second longer, to save an index.
func hookPatience() time.Duration {
	if d, err := time.ParseDuration(env("hook_timeout")); err == nil && d > 0 {
		return d
	}
	return 3 * time.Second
}

// runHook runs work so that nothing can make the hook fail or hang. Status 2, which Go gives
// on a panic, would erase the user's prompt.
func (a *app) runHook(work func() error) {
	debug.SetTraceback("crash") // a panic on another goroutine then ends in a signal
	a.hookEvent = new(atomic.Pointer[string])
	done := make(chan error, 1)
	go func() {
		defer func() {
			if r := recover(); r != nil {
				done <- fmt.Errorf("panic: %v", r)
			}
		}()
		debug.SetPanicOnFault(true)
		done <- work()
	}()
	var err error
	select {
	case err = <-done:
	case <-time.After(hookPatience() + time.Second):
		err = context.DeadlineExceeded
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("gave up after %s; the store or server is busy, or a large index is missing, which one 'loam recall' builds", hookPatience())
	}
	if err != nil {
		logHook(*cmp.Or(a.hookEvent.Load(), new("")), err)
	}
}
