//nolint:staticcheck // Roots are deprecated, but are still how clients name their workspace.
package mcp

import (
	"context"
	"log/slog"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/loam-memory/loam/internal/coding/workspace"
	"github.com/loam-memory/loam/internal/core"
)

const (
	// From this version on, a server asks for roots in a result, not by a request.
	roundTripVersion = "2026-07-28"
	rootsWait        = 2 * time.Second
)

// A workspaceFinder finds a client's workspace. It asks the client before it looks at the
// server's own folder, since some clients start servers in the home folder.
type workspaceFinder struct {
	scope, dir string
	log        *slog.Logger
	evidence   workspace.Evidence

	mu    sync.Mutex
	found *workspace.Workspace
}

// find returns the workspace, or else what the client must be asked first.
func (f *workspaceFinder) find(ctx context.Context, req *sdk.CallToolRequest) (workspace.Workspace, sdk.InputRequestMap, error) {
	if chosen := core.HomeIn(f.scope); !chosen.Personal {
		return workspace.Workspace{Home: chosen}, nil, nil
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.found != nil && f.found.Unpinned() {
		now, err := f.found.Refresh(ctx)
		if err != nil {
			return now, nil, err
		}
		return f.settle(ctx, now)
	}
	if f.found != nil {
		return *f.found, nil, nil
	}
	ctx = context.WithoutCancel(ctx) // the answer is kept, so it must not depend on one call's fate
	roots, _ := req.Params.InputResponses["roots"].(*sdk.ListRootsResult)
	if capabilities := req.ClientCapabilities(); roots == nil && capabilities != nil && capabilities.RootsV2 != nil {
		if req.ProtocolVersion() < roundTripVersion {
			roots = f.ask(ctx, req.Session)
		} else if req.Params.InputResponses == nil {
			return workspace.Workspace{}, sdk.InputRequestMap{"roots": &sdk.ListRootsParams{}}, nil
		}
	}
	for _, dir := range append(folders(roots), f.dir) {
		found, err := workspace.Find(ctx, dir)
		if err != nil {
			f.found = nil
			return found, nil, err
		}
		f.found = &found
		if !found.Personal {
			break
		}
	}
	return f.settle(ctx, *f.found)
}

// settle chooses a workspace's scope, and keeps the workspace for later calls.
func (f *workspaceFinder) settle(ctx context.Context, found workspace.Workspace) (workspace.Workspace, sdk.InputRequestMap, error) {
	if err := found.Settle(ctx, f.evidence); err != nil {
		return found, nil, err
	}
	f.found = &found
	f.log.Debug("found the workspace", "scope", found.Scope, "personal", found.Personal)
	return found, nil, nil
}

func (f *workspaceFinder) ask(ctx context.Context, session *sdk.ServerSession) *sdk.ListRootsResult {
	ctx, cancel := context.WithTimeout(ctx, rootsWait)
	defer cancel()
	roots, err := session.ListRoots(ctx, nil)
	if err != nil {
		f.log.Warn("the client did not list its roots", "error", err)
	}
	return roots
}

func folders(roots *sdk.ListRootsResult) (dirs []string) {
	if roots == nil {
		return nil
	}
	for _, root := range roots.Roots {
		if root == nil {
			continue
		}
		if u, err := url.Parse(root.URI); err == nil && u.Scheme == "file" && u.Path != "" {
			if drive := strings.TrimPrefix(u.Path, "/"); filepath.VolumeName(drive) != "" {
				u.Path = drive
			}
			dirs = append(dirs, filepath.FromSlash(u.Path))
		}
	}
	return dirs
}

func (f *workspaceFinder) forget() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.found = nil
}

func (f *workspaceFinder) pin(ctx context.Context) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.found == nil {
		return ""
	}
	f.found.Doubt = "" // the write's result has told of it
	return f.found.Pin(ctx)
}
