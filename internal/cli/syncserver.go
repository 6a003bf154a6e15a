package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/loam-memory/loam/client"
	"github.com/loam-memory/loam/internal/coding/workspace"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/describe"
	"github.com/loam-memory/loam/internal/replica/team"
	"github.com/loam-memory/loam/internal/serve/api"
	"github.com/loam-memory/loam/memory"
)

// serverToSync returns the server that the store is synced with, or "".
func (s *settings) serverToSync() string { return cmp.Or(s.Server, s.SyncServer) }

// newPeer returns a server as a local store sees it. It makes no request.
func newPeer(s *settings, server string) (*team.Peer, error) {
	remote, err := client.New(server, client.Options{APIKey: s.APIKey})
	if err != nil {
		return nil, err
	}
	post := api.PostOf(remote)
	return &team.Peer{
		Server: server,
		Post: func(ctx context.Context, user, route string, body, answer any) error {
			return post(ctx, memory.Caller{User: user}, route, body, answer)
		},
		Captures: func(ctx context.Context, dir string) bool { return workspace.Captures(ctx, dir, false) },
	}, nil
}

func runServerSync(ctx context.Context, term *terminal, s *settings, opts syncOptions) error {
	result, err := syncWithServer(ctx, term, s, opts)
	if errors.Is(err, team.ErrNotAgreed) {
		return fmt.Errorf("%w; run this at a terminal, or with --yes", err)
	}
	if err != nil {
		return err
	}
	report := syncReport{Sent: len(result.Sent), Received: len(result.Received), Conflicts: len(result.Conflicts), DryRun: opts.dryRun}
	if opts.dryRun {
		printLeaving(term, s.serverToSync(), *result.Leaving)
		report.Sent = result.Leaving.Total()
	}
	for _, refusal := range result.Refused {
		report.Skipped = append(report.Skipped, syncSkip{ID: refusal.ID, Reason: refusal.Reason})
	}
	return printSyncReport(term, s.serverToSync(), report)
}

// syncWithServer opens the local store, and syncs it while the user watches.
func syncWithServer(ctx context.Context, term *terminal, s *settings, opts syncOptions) (_ team.Result, err error) {
	peer, err := newPeer(s, s.serverToSync())
	if err != nil {
		return team.Result{}, err
	}
	local := *s
	local.Server = ""
	if opts.dryRun && storeIsMissing(&local) {
		local.Store = "inmem:"
	}
	here, err := findWorkspace(ctx, &local, ".")
	if err != nil {
		return team.Result{}, err
	}
	conn, err := connectToStore(ctx, term, &local, embedOnDemand)
	if err != nil {
		return team.Result{}, err
	}
	defer func() { err = errors.Join(err, conn.engine.Close()) }() // embedding what arrived is left to the backlog
	c, err := core.Of(conn.local.Engine).Begin(ctx, conn.caller, "sync", memory.Writer)
	if err != nil {
		return team.Result{}, err
	}
	defer c.End()

	bar := newProgress(term, "Syncing")
	defer bar.end()
	result, err := peer.Sync(c, team.Options{
		DryRun:   opts.dryRun,
		Scope:    here.Scope,
		Dir:      workspace.Top("."),
		Progress: func(copies int) { bar.set(int64(copies), -1) },
		Agree: func(leaving team.Preview) bool {
			printLeaving(term, peer.Server, leaving)
			agrees := opts.yes || isTerminal(term.stdin) && term.confirm(ctx, "Send these, and later changes too?")
			if !agrees && !leaving.First {
				term.notef("the chat that was captured here earlier stays on this machine; --yes sends it too")
			}
			return agrees
		},
	})
	if err == nil && !opts.dryRun && peer.Server == s.SyncServer {
		c.Health.Record(ctx, c.Tenant, team.JobName, nil)
	}
	return result, err
}

// printLeaving shows what would leave the machine.
func printLeaving(term *terminal, server string, leaving team.Preview) {
	if leaving.Total() == 0 {
		term.notef("there is nothing to send to %s yet; there, you are %s", server, leaving.User)
	} else {
		term.notef("these memories would go to %s, where you are %s:", server, leaving.User)
		rows := [][]string{{"scope", "shared", "private", "captured chat", "erasures"}}
		for _, s := range leaving.Scopes {
			rows = append(rows, []string{sanitise(s.Scope), fmt.Sprint(s.Shared), fmt.Sprint(s.Private), fmt.Sprint(s.Chat), fmt.Sprint(s.Erased)})
		}
		term.err.table(rows)
	}
	if leaving.ChatKeptBack > 0 {
		term.notef("%s on this machine; chat goes only from a repository where you run 'git config loam.capture true'",
			describe.Number(leaving.ChatKeptBack, "captured memory stays", "captured memories stay"))
	}
}
