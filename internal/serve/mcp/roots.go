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

// places finds a client's workspace. It asks the client before it looks at the
// server's own folder, since some clients start servers in the home folder.
type places struct {
	scope, dir string
	log        *slog.Logger

	mu    sync.Mutex
	found *workspace.Workspace
}

// find returns the workspace, or else what the client must be asked first.
func (p *places) find(ctx context.Context, req *sdk.CallToolRequest) (workspace.Workspace, sdk.InputRequestMap, error) {
	if chosen := core.HomeIn(p.scope); !chosen.Personal {
		return workspace.Workspace{Home: chosen}, nil, nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.found != nil {
		return *p.found, nil, nil
	}
	ctx = context.WithoutCancel(ctx) // the answer is kept, so it must not depend on one call's fate
	roots, _ := req.Params.InputResponses["roots"].(*sdk.ListRootsResult)
	if can := req.ClientCapabilities(); roots == nil && can != nil && can.RootsV2 != nil {
		if req.ProtocolVersion() < roundTripVersion {
			roots = p.ask(ctx, req.Session)
		} else if req.Params.InputResponses == nil {
			return workspace.Workspace{}, sdk.InputRequestMap{"roots": &sdk.ListRootsParams{}}, nil
		}
	}
	for _, dir := range append(folders(roots), p.dir) {
		found, err := workspace.Find(ctx, dir)
		if err != nil {
			p.found = nil
			return found, nil, err
		}
		p.found = &found
		if !found.Personal {
			break
		}
	}
	p.log.Debug("found the workspace", "scope", p.found.Scope, "personal", p.found.Personal)
	return *p.found, nil, nil
}

func (p *places) ask(ctx context.Context, session *sdk.ServerSession) *sdk.ListRootsResult {
	ctx, cancel := context.WithTimeout(ctx, rootsWait)
	defer cancel()
	roots, err := session.ListRoots(ctx, nil)
	if err != nil {
		p.log.Warn("the client did not list its roots", "error", err)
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

func (p *places) forget() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.found = nil
}

func (p *places) pin(ctx context.Context) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.found == nil {
		return ""
	}
	return p.found.Pin(ctx)
}
