package cli

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"time"

	"github.com/loam-memory/loam/internal/coding/hook"
	"github.com/loam-memory/loam/internal/coding/workspace"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/job"
	"github.com/loam-memory/loam/internal/replica/team"
	"github.com/loam-memory/loam/memory"
)

// This file has the work on a local copy that is synced in the background, which 'loam setup --offline' arranges.

// onlySyncFlag is the hidden flag of upkeep with which a hook starts a sync.
const onlySyncFlag = "only-sync"

// chooseOffline decides whether setup saves the server as one to call, or as one to sync with.
func chooseOffline(s *settings, opts setupOptions) error {
	switch {
	case opts.offline && s.serverToSync() == "":
		return usagef("--offline needs a server to sync with; give --server URL")
	case opts.offline:
		s.SyncServer = s.serverToSync()
		s.Server = ""
		_, err := newPeer(s, s.SyncServer) // only to check the address
		return err
	case s.Server != "" || s.flagGiven("store"):
		s.SyncServer = ""
	}
	return nil
}

// syncAfterSetup makes the first sync, which the background job may not. Setup holds even if that fails.
func syncAfterSetup(ctx context.Context, term *terminal, s *settings, yes bool) {
	result, err := syncWithServer(ctx, term, s, syncOptions{yes: yes})
	if err != nil {
		term.notef("%v", err)
		term.notef("the agents work on the local copy; to start syncing it, run: loam sync --server %s", s.SyncServer)
		return
	}
	for _, refusal := range result.Refused {
		term.notef("skipped %s: %s", refusal.ID, refusal.Reason)
	}
	term.notef("synced with %s: sent %d, received %d; from now on that happens in the background",
		s.SyncServer, len(result.Sent), len(result.Received))
}

// addSyncJob has a store report on its sync, and run it along with its other jobs.
func addSyncJob(conn *connection) error {
	if conn.settings.SyncServer == "" {
		return nil
	}
	peer, err := newPeer(conn.settings, conn.settings.SyncServer)
	if err != nil {
		return err
	}
	kernel := core.Of(conn.local.Engine)
	kernel.AddJob(peer.Job(kernel, conn.caller))
	conn.peer = peer
	return nil
}

// noteTeamCapture tells the sync whether the chat that a hook is about to store may go to the server.
func noteTeamCapture(ctx context.Context, conn *connection, h *hook.Hook) error {
	if conn.peer == nil || h.IsBeforeTool() || h.Name == hook.Prompted {
		return nil
	}
	c, err := core.Of(conn.local.Engine).Begin(ctx, conn.caller, "note capture", memory.Writer)
	if err != nil {
		return err
	}
	defer c.End()
	dir := workspace.Top(h.Place().ScopeDir())
	isOn := dir != "" && conn.peer.Captures(ctx, dir)
	if ctx.Err() != nil { // a git that was stopped says that capture is off
		return ctx.Err()
	}
	return conn.peer.NoteCapture(c, h.CaptureScope, dir, isOn)
}

// startSync starts a sync in a process that outlives the hook, so that no prompt waits on the network.
func startSync(conn *connection, h *hook.Hook) error {
	if conn.peer == nil || h.IsBeforeTool() || h.Name == hook.Prompted {
		return nil
	}
	return startUpkeep(conn.settings, conn.caller, "--"+onlySyncFlag)
}

// startUpkeep runs 'loam upkeep' with a flag, in a process that outlives this one.
func startUpkeep(s *settings, caller memory.Caller, flag string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(self, "upkeep", flag, "--tenant="+caller.Tenant, "--user="+caller.User)
	cmd.Env = append(os.Environ(), "LOAM_HOME="+s.home)
	detach(cmd)
	if err := cmd.Start(); err != nil {
		return err
	}
	return cmd.Process.Release()
}

// runOnlySync is the process that a hook starts. If another is syncing, it waits its turn,
// since that one may have missed what the hook stored.
func runOnlySync(ctx context.Context, conn *connection) error {
	if conn.peer == nil {
		return errors.New("there is no server to sync with; see 'loam setup --help'")
	}
	kernel := core.Of(conn.local.Engine)
	giveUp := time.Now().Add(job.LeaseLife + 5*time.Second)
	for time.Now().Before(giveUp) {
		ran, err := conn.peer.SyncAlone(ctx, kernel, conn.caller)
		if ran || err != nil {
			kernel.Health.Record(ctx, conn.caller.Tenant, team.JobName, err)
			return err
		}
		if !job.Sleep(ctx, 250*time.Millisecond) {
			break
		}
	}
	return ctx.Err()
}
