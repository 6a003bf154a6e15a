package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/loam-memory/loam/internal/coding/hook"
	"github.com/loam-memory/loam/internal/coding/workspace"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/describe"
	"github.com/loam-memory/loam/internal/replica/folder"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

func runFolderSync(ctx context.Context, term *terminal, s *settings, opts syncOptions, args []string) (err error) {
	if s.Server != "" {
		return usagef("a folder syncs with a store on this machine, and your memories are on the server %s; "+
			"name a store with --store, or leave out the folder to sync with the server", s.Server)
	}
	dir, err := findSyncFolder(args)
	if err != nil {
		return err
	}
	scopeDir := scopeDirOf(dir)
	if err := checkSyncScope(ctx, s, scopeDir); err != nil {
		return err
	}
	conn, err := connectInWorkspace(ctx, term, s, scopeDir)
	if err != nil {
		return err
	}
	// What arrives is embedded and compared as part of the backlog, which may be long, so a sync does not wait for that.
	defer func() { err = errors.Join(err, conn.engine.Close()) }()

	result, err := syncFolder(ctx, term, conn, opts, dir)
	if err != nil {
		return err
	}
	if !opts.dryRun {
		pinScope(ctx, term, &conn.workspace)
	}
	shown := shortPath(dir)
	report := syncReport{
		Sent: result.Sent, Received: result.Received, Conflicts: result.Conflicts,
		ErasuresWaiting: result.ErasuresWaiting, DryRun: opts.dryRun,
	}
	for _, skip := range result.Skipped {
		if skip.File != "" {
			skip.File = filepath.Join(shown, filepath.FromSlash(skip.File))
		}
		report.Skipped = append(report.Skipped, syncSkip{ID: skip.ID, File: skip.File, Reason: skip.Reason})
	}
	if err := printSyncReport(term, shown, report); err != nil {
		return err
	}
	if result.Sent > 0 && !opts.dryRun {
		noteFolderToCommit(term, dir)
	}
	return nil
}

func syncFolder(ctx context.Context, term *terminal, conn *connection, opts syncOptions, dir string) (folder.Result, error) {
	c, err := core.Of(conn.local.Engine).Begin(ctx, conn.caller, "sync", memory.Admin)
	if err != nil {
		return folder.Result{}, err
	}
	defer c.End()
	bar := newProgress(term, "Syncing")
	defer bar.end()
	result, err := folder.Sync(c, folder.Options{
		Dir: dir, Scope: conn.workspace.Scope, DryRun: opts.dryRun,
		Progress: func(done, total int) { bar.set(int64(done), int64(total)) },
		ConfirmErasure: func(facts []memory.Memory) bool {
			return opts.yes || !opts.dryRun && confirmFolderErasure(ctx, term, facts)
		},
	})
	if err != nil || opts.dryRun {
		return result, err
	}
	if err := folder.Follow(c, conn.workspace.Scope, dir); err != nil {
		term.notef("the start hook will not pick up this folder's changes: %v", err)
	}
	return result, nil
}

// confirmFolderErasure asks whether to erase the facts that a folder says were erased. With no terminal, they wait.
func confirmFolderErasure(ctx context.Context, term *terminal, facts []memory.Memory) bool {
	if !isTerminal(term.stdin) {
		return false
	}
	term.err.printf("The folder says that someone erased %s:\n", describe.Number(len(facts), "fact", "facts"))
	term.err.memoryLines(facts)
	return term.confirm(ctx, "It cannot be undone. Erase here too?")
}

// findSyncFolder returns the absolute path of the folder that was named, or else of the repository's own.
func findSyncFolder(args []string) (string, error) {
	if len(args) == 0 {
		top := workspace.Top(".")
		if top == "" {
			return "", usagef("this is not a git repository; sync inside one, or name a folder and a --scope, or a --server")
		}
		args = []string{filepath.Join(top, folder.DefaultName)}
	}
	if args[0] == "" {
		return "", usagef("the folder's name is empty")
	}
	dir, err := filepath.Abs(args[0])
	if err != nil {
		return "", err
	}
	if dir == workspace.Top(dir) {
		return "", usagef("%s is the top of a repository, and sync needs a folder of its own, such as %s",
			args[0], filepath.Join(args[0], folder.DefaultName))
	}
	// Anyone can commit a link, so none is followed inside a repository.
	for part := dir; part != filepath.Dir(part); part = filepath.Dir(part) {
		info, err := os.Lstat(part)
		if err == nil && info.Mode()&os.ModeSymlink != 0 && isInRepositoryOf(part, dir) {
			return "", fmt.Errorf("%s is a symbolic link, and sync follows none in a repository; name the real folder", shortPath(part))
		}
	}
	return dir, nil
}

// isInRepositoryOf reports whether a link lies in the repository of the current folder, or in that of dir.
func isInRepositoryOf(link, dir string) bool {
	top := workspace.Top(filepath.Dir(link))
	return top != "" && (link == dir || top == workspace.Top(".") || top == workspace.Top(dir))
}

// scopeDirOf returns the folder that gives the scope of a sync with dir. That is the current one, unless
// dir is another repository's own folder, or the current one is in no repository.
func scopeDirOf(dir string) string {
	top := workspace.Top(filepath.Dir(dir))
	if top != "" && (dir == filepath.Join(top, folder.DefaultName) || !workspace.InRepository(".")) {
		return top
	}
	return "."
}

// checkSyncScope refuses a scope above or below the repository's. The folder's scopes are relative, so
// everyone else would file its facts in the wrong place.
func checkSyncScope(ctx context.Context, s *settings, dir string) error {
	own, err := workspace.Find(ctx, dir)
	if s.scope == "" || err != nil || own.Personal || policy.ScopeEqual(own.Scope, s.scope) {
		return nil //nolint:nilerr // a scope that was given needs no git, and otherwise connecting reports the error
	}
	if policy.ScopeContains(own.Scope, s.scope) || policy.ScopeContains(s.scope, own.Scope) {
		return usagef("a folder holds its repository's whole scope, %s, and not %s; sync without --scope or LOAM_SCOPE", own.Scope, s.scope)
	}
	return nil
}

// shortPath returns a path from the current folder, if it is below that.
func shortPath(path string) string {
	here, _ := os.Getwd()
	if relative, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}

// pickUpFolders merges what a pull has brought to the folders that the user syncs with. It returns what to tell
// the user, if anything. It leaves half of the hook's time for the briefing, which no trouble here may prevent.
func pickUpFolders(ctx context.Context, conn *connection, dir string) string {
	if conn.isRemote() || conn.workspace.Personal {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, hookTimeout()/2)
	defer cancel()
	c, err := core.Of(conn.local.Engine).Begin(ctx, conn.caller, "sync", memory.Admin)
	if err != nil {
		logHook(hook.Started, err)
		return ""
	}
	defer c.End()
	result, err := folder.PickUp(c, conn.workspace.Scope, dir)
	if len(result.Skipped) > 0 { // a file's name is a stranger's text, so the agent is not told it
		first := result.Skipped[0]
		logHook(hook.Started, fmt.Errorf("skipped %s, such as %s: %s", describe.Number(len(result.Skipped), "file", "files"), first.File, first.Reason))
	}
	switch {
	case errors.Is(err, folder.ErrTooMuchToPickUp), errors.Is(err, context.DeadlineExceeded):
		return "the repository has more new facts than could be read at the start; run 'loam sync' on the default branch"
	case err != nil:
		logHook(hook.Started, fmt.Errorf("cannot pick up the repository's facts: %w", err))
	case len(result.ErasuresWaiting) > 0:
		return "these facts were erased in the repository, and 'loam sync' will ask to erase them here: " + firstFew(result.ErasuresWaiting)
	}
	return ""
}
