package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam/internal/coding/hook"
	"github.com/loam-memory/loam/internal/coding/workspace"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/hookstate"
	"github.com/loam-memory/loam/internal/upgrade"
)

const hookName = "hook"

func newHookCommand(g *globals) *cobra.Command {
	var client string
	cmd := &cobra.Command{
		Use:   hookName,
		Short: "Answer a coding client's hook event from standard input",
		Long: `Answer a coding client's hook event from standard input. 'loam setup' registers this.

It briefs the agent at the start, reminds it of what bears on each prompt and each
file that it edits, stores each exchange privately, and counts the memories that a
reply cites as used. It always exits with status 0; 'loam doctor' shows its troubles.`,
		RunE: g.withSettings(func(ctx context.Context, _ []string) error {
			g.term.err = newPrinter(io.Discard) // troubles go to the hooks' log instead
			event, err := hook.Read(io.LimitReader(decoded(g.term.stdin), 64<<20), hook.Client(client), os.Getenv)
			if err != nil || event.Name == hook.Ignored {
				return err
			}
			g.hookEvent.Store(&event.Name)
			return runHook(ctx, g.term, g.settings, event)
		}),
	}
	cmd.Flags().StringVar(&client, "client", "", "the client that runs the hook: "+hook.ClientNames+" (default: recognise it)")
	return cmd
}

func runHook(ctx context.Context, term *terminal, s *settings, event hook.Event) (err error) {
	if s.home == "" {
		return errors.New("there is no folder for Loam; set LOAM_HOME")
	}
	conclude := guardAgainstOutage(s)
	defer func() { err = conclude(err) }()
	// The engine is closed last, since that may save an index, and the notes stay locked while they are open.
	// Closing the engine, and not the connection, leaves the embedding of what was written to the backlog.
	var conn *connection
	defer func() {
		if conn != nil {
			err = errors.Join(err, startIndexing(conn), conn.engine.Close())
		}
	}()
	h := &hook.Hook{Event: event}
	h.Notes, err = h.OpenNotes(ctx, s.cacheDir())
	if err != nil {
		return err
	}
	defer h.Notes.Close()
	if h.IsBeforeTool() { // facts are found by their file, so an edit need not wait for a model
		s.Embedder = "none"
	}
	conn, err = prepareHook(ctx, term, s, h)
	if err != nil {
		return err
	}

	var syncNote string
	if h.Name == hook.Started {
		syncNote = pickUpFolders(ctx, conn, h.Place().ScopeDir())
	}
	// Someone who has only hooks needs a long backlog worked off too, but not while a prompt waits.
	if !h.IsBeforeTool() {
		conn.catchUp(ctx, core.CatchUp{Scope: h.Scope, Patience: beforeRead, Persist: h.Name != hook.Prompted})
	}
	isRepeat := h.IsRepeat()
	captureErr := noteTeamCapture(ctx, conn, h)
	answer, stored, err := h.Run(ctx)
	err = errors.Join(err, captureErr, startSync(conn, h))
	if stored {
		pinScope(ctx, term, &conn.workspace)
		conn.catchUp(ctx, core.CatchUp{Patience: beforeRead}) // so that the next prompt need not wait for the learning
	}
	if h.Name == hook.Started {
		conn.workspace.ClaimPinned(ctx)
	}
	for _, note := range []string{conn.workspace.Doubt, syncNote} {
		if note != "" && h.Name == hook.Started && !isRepeat {
			answer = strings.TrimSpace(answer + "\n\nTell the user, from Loam: " + note)
		}
	}
	if answer != "" {
		err = errors.Join(err, term.printJSON(h.Answer(answer)))
	}
	return err
}

// prepareHook opens a connection, gives the hook its engine, caller and scope, and decides whether it captures.
func prepareHook(ctx context.Context, term *terminal, s *settings, h *hook.Hook) (*connection, error) {
	place := h.Place()

	// Asking git takes as long as opening the store, so the two run together.
	var gitAllows bool
	var asking sync.WaitGroup
	if !h.IsBeforeTool() { // that event captures nothing
		asking.Go(func() { gitAllows = place.Captures(ctx, &h.Notes.Notes, s.Server == "") })
	}
	conn, err := connectInWorkspace(upgrade.PostponeIfLong(ctx), term, s, place.ScopeDir())
	asking.Wait()
	if errors.Is(err, upgrade.ErrPostponed) {
		return nil, errors.Join(err, startUpgrade(s))
	}
	if err != nil {
		return nil, err
	}

	if conn.local != nil {
		core.Of(conn.local.Engine).Indexes.PostponeLongBuilds()
	}
	h.Engine = conn.engine
	h.Checkout = conn.checkout
	h.Caller = conn.caller
	h.Caller.Agent = cmp.Or(s.Agent, string(h.Client))
	h.Scope = conn.workspace.Scope
	h.Destination = hookDestination(conn)
	h.Capture = gitAllows && workspace.IsOn(cmp.Or(s.Capture, "on"))
	h.Learn = s.learns()
	h.CaptureScope = hook.CaptureScope(conn.workspace.Home, h.Client)
	return conn, nil
}

// hookDestination says whose memory a connection reaches.
func hookDestination(conn *connection) hookstate.Destination {
	var to hookstate.Destination
	if conn.isRemote() {
		to = hookstate.ServerDestination(conn.settings.Server, conn.settings.APIKey)
	} else {
		to.Store = core.Of(conn.local.Engine).Store.ID()
	}
	to.Tenant = conn.caller.Tenant
	to.User = conn.caller.User
	return to
}

// hookTimeout is how long a hook has to answer. It may go on a second longer, to save an index.
func hookTimeout() time.Duration {
	if d, err := time.ParseDuration(env("hook_timeout")); err == nil && d > 0 {
		return d
	}
	return 3 * time.Second
}

// superviseHook runs work so that nothing can make the hook fail or hang, and logs any trouble under the event's name.
// A failure matters: on status 2, which is Go's status for a panic, Claude Code erases the user's prompt.
func superviseHook(ctx context.Context, event *atomic.Pointer[string], work func(context.Context) error) {
	debug.SetTraceback("crash") // a panic on another goroutine then ends in a signal
	ctx, cancel := context.WithTimeout(ctx, hookTimeout())
	defer cancel()
	done := make(chan error, 1)
	go func() {
		defer func() {
			if r := recover(); r != nil {
				done <- fmt.Errorf("panic: %v", r)
			}
		}()
		debug.SetPanicOnFault(true)
		done <- work(ctx)
	}()
	var err error
	select {
	case err = <-done:
	case <-time.After(hookTimeout() + time.Second):
		err = context.DeadlineExceeded
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("gave up after %s; the store or server is busy, or a large index is being built",
			hookTimeout())
	}
	if err == nil {
		return
	}
	var name string
	if read := event.Load(); read != nil {
		name = *read
	}
	logHook(name, err)
}
