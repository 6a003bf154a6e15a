package cli

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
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

func (a *app) prepareHook(h *hook.Hook) error {
	s := &a.settings
	dir := cmp.Or(h.Dir, ".")
	project := cmp.Or(h.Notes.Project, os.Getenv("CLAUDE_PROJECT_DIR"), dir)
	_, err := os.Stat(project)
	if err != nil { // a worktree can be removed in mid-conversation
		project = dir
	}
	projectIsGone := err != nil

	// The agent may have moved into a nested repository. Both it and the project must allow capture.
	var projectCaptures, dirCaptures bool
	var asking sync.WaitGroup
	asking.Go(func() {
		projectCaptures = workspace.Captures(a.ctx, project, s.Server == "")
		dirCaptures = project == dir || workspace.Captures(a.ctx, dir, true)
	})
	defer asking.Wait()
	if err := cmp.Or(a.locateIn(project), a.open()); err != nil {
		return err
	}
	if !workspace.InRepository(project) && project != dir { // it began in no project, so it follows the agent
		if err := a.locateIn(dir); err != nil {
			return err
		}
	}
	asking.Wait()
	if !projectIsGone {
		h.Notes.Project, h.Notes.CaptureOff = project, !projectCaptures
	}

	a.embedder = nil // what it writes is left to the backlog
	h.Engine, h.Caller, h.Scope = a.engine, a.caller(), a.workspace.Scope
	h.Caller.Agent = cmp.Or(s.Agent, "claude-code")
	backend := sha256.Sum256([]byte(s.where() + "\n" + s.APIKey))
	h.Destination = hookstate.Destination{Backend: hex.EncodeToString(backend[:8]), Tenant: h.Caller.Tenant, User: h.Caller.User}
	h.Capture = projectCaptures && dirCaptures && !h.Notes.CaptureOff && workspace.IsOn(cmp.Or(s.Capture, "on"))
	h.CaptureScope = h.Scope
	if a.workspace.Personal { // every repository reads the root
		h.CaptureScope = chatScopes + string(importer.ClaudeCode)
	}
	return nil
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
