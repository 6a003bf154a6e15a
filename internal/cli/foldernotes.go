package cli

import (
	"context"
	"path/filepath"

	"github.com/loam-memory/loam/internal/coding/workspace"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/replica/folder"
	"github.com/loam-memory/loam/memory"
)

// These notes tell people who share facts through git what is left for them to do.

const folderToSync = "this repository shares facts in " + folder.DefaultName + "; they are read only after you have run 'loam sync' in this clone"

// repositoryFolder returns the path of the current repository's own folder if that holds facts, and otherwise "".
func repositoryFolder() string {
	top := workspace.Top(".")
	if top == "" {
		return ""
	}
	dir := filepath.Join(top, folder.DefaultName)
	if !folder.HasFacts(dir) {
		return ""
	}
	return dir
}

// noteFolderToSync says that the repository shares facts, for a command that has no store open.
func noteFolderToSync(term *terminal, s *settings) {
	if s.serverToSync() == "" && repositoryFolder() != "" {
		term.notef(folderToSync)
	}
}

// noteUnreadFolder says that the repository shares facts, unless the user has synced a scope with them in this clone.
func noteUnreadFolder(ctx context.Context, term *terminal, conn *connection, scope string) {
	dir := repositoryFolder()
	if dir == "" || conn.isRemote() || conn.settings.serverToSync() != "" {
		return
	}
	c, err := core.Of(conn.local.Engine).Begin(ctx, conn.caller, "sync", memory.Admin)
	if err != nil {
		return
	}
	defer c.End()
	if isFollowed, err := folder.IsFollowed(c, scope, dir); err == nil && !isFollowed {
		term.notef(folderToSync)
	}
}

// noteFolderToCommit is for a sync that wrote to dir. A teammate's sync, or one on another branch, may write the
// same files, and git does not overwrite a file that is not committed, even with the same bytes.
func noteFolderToCommit(term *terminal, dir string) {
	if workspace.InRepository(dir) {
		term.notef("commit %s before you pull or switch branches", shortPath(dir))
	}
}

// noteErasedInFolder says that an erasure has not reached the repository.
func noteErasedInFolder(term *terminal, conn *connection) {
	if dir := repositoryFolder(); dir != "" && !conn.isRemote() {
		term.notef("%[1]s may still hold what was erased until you run 'loam sync %[1]s', and git's history keeps what was committed", shortPath(dir))
	}
}
