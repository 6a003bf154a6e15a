// Package mcp serves the agent tools over the Model Context Protocol.
package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/loam-memory/loam/internal/coding/anchor"
	"github.com/loam-memory/loam/internal/coding/workspace"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/serve/api"
	"github.com/loam-memory/loam/internal/serve/tools"
	"github.com/loam-memory/loam/memory"
)

// Config is what a server needs.
type Config struct {
	Engine api.Engine
	// Caller's agent defaults to the client's name, and its session to a new one.
	Caller memory.Caller
	// Scope, if empty, comes from the client's workspace, or else from Dir.
	Scope, Dir string
	// CacheDir keeps the slow checks of facts against the code. Only a server that has a Dir makes those.
	CacheDir string
	// Claims tells apart the repositories that would have the same scope.
	Claims workspace.Claims
	// Remote says that Engine is a server, which has its own rule for a write from outside any repository.
	Remote bool
	// Store, if set, is the name of the store that the server reports to [Probe].
	Store string
	// Bound, if set, is an agent that was built from a spec, whose tools and slots are served in place of the plain ones.
	Bound   *Bound
	Version string
	Logger  *slog.Logger
	// Gate is required by [Handler]. [Serve] has its own.
	Gate Gate
}

type server struct {
	Config
	workspaces workspaceFinder
}

// Serve serves one client until in ends or ctx is done.
func Serve(ctx context.Context, cfg Config, in io.Reader, out io.Writer) error {
	cfg.Caller.Session = cmp.Or(cfg.Caller.Session, "mcp-"+memory.NewID())
	transport := &stdio{in: in, out: &sharedWriter{w: out}}
	cfg.Gate = streamGate(transport.out)
	err := newServer(cfg, nil).Run(ctx, transport)
	if ctx.Err() != nil {
		return nil
	}
	return cmp.Or(transport.abandoned(), err)
}

// Handler serves streamable HTTP. It keeps no session, so any node can answer any
// request; configure gives the caller and home of each. Checking the request's
// credentials, Host and Origin is for whoever mounts it.
func Handler(configure func(*http.Request) (Config, core.Home)) http.Handler {
	return sdk.NewStreamableHTTPHandler(func(r *http.Request) *sdk.Server {
		cfg, home := configure(r)
		return newServer(cfg, &workspace.Workspace{Home: home})
	}, &sdk.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true, DisableLocalhostProtection: true, MaxRequestBodyBytes: api.MaxBodyBytes,
	})
}

// newServer returns a server that finds its workspace, unless it is given one.
func newServer(cfg Config, place *workspace.Workspace) *sdk.Server {
	s := &server{Config: cfg, workspaces: workspaceFinder{scope: cfg.Scope, dir: cfg.Dir, log: cfg.Logger, found: place}}
	s.workspaces.evidence = workspace.Evidence{Engine: cfg.Engine, Caller: cfg.Caller, Claims: cfg.Claims}
	s.workspaces.evidence.Caller.Agent = cmp.Or(cfg.Caller.Agent, "mcp")
	instructions := tools.Instructions
	if cfg.Bound != nil {
		instructions = cfg.Bound.Agent.Instructions()
	}
	srv := sdk.NewServer(&sdk.Implementation{Name: "loam", Title: "Loam", Version: cfg.Version}, &sdk.ServerOptions{
		Instructions: instructions,
		Logger:       cfg.Logger,
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
		RootsListChangedHandler: func(context.Context, *sdk.RootsListChangedRequest) { //nolint:staticcheck // see roots.go
			if place == nil {
				s.workspaces.forget()
			}
		},
	})
	srv.AddReceivingMiddleware(refuseUndeclared(cfg.Bound != nil))
	if cfg.Bound != nil {
		cfg.Bound.addSlots(srv)
	}
	if cfg.Store != "" {
		_ = sdk.AddReceivingCustomMethod(srv, statusMethod, s.status) // fails only for a standard name
	}
	for _, t := range tools.All() {
		if cfg.Bound != nil {
			t = cfg.Bound.through(t)
		}
		srv.AddTool(&sdk.Tool{
			Name: t.Name, Title: t.Title, Description: t.Description, InputSchema: t.Schema,
			Annotations: &sdk.ToolAnnotations{
				ReadOnlyHint: t.ReadOnly, IdempotentHint: t.ReadOnly, DestructiveHint: new(t.Alters), OpenWorldHint: new(false),
			},
		}, func(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			return s.call(ctx, t, req)
		})
	}
	return srv
}

// homeOf returns the home that the engine is called with in a workspace.
func (s *server) homeOf(w workspace.Workspace) core.Home {
	if s.Remote {
		return w.ThroughServer()
	}
	return w.Home
}

func (s *server) call(ctx context.Context, t tools.Tool, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	place, ask, err := s.workspaces.find(ctx, req)
	result := &sdk.CallToolResult{InputRequests: ask}
	if err != nil {
		result.SetError(err)
	}
	if err != nil || ask != nil {
		return result, nil
	}
	env := tools.Env{Engine: s.Engine, Caller: s.Caller, Home: s.homeOf(place)}
	if s.Dir != "" {
		env.Checkout = anchor.Open(cmp.Or(place.Dir(), s.Dir), s.CacheDir, func() string { return place.Scope })
		env.Engine = anchor.In(env.Checkout, env.Engine)
	}
	if client := req.ClientInfo(); client != nil {
		env.Caller.Agent = cmp.Or(env.Caller.Agent, strings.Join(strings.Fields(client.Name), " "))
	}
	env.Caller.Agent = cmp.Or(env.Caller.Agent, "mcp")

	var data []byte
	err = s.Gate(ctx, func(ctx context.Context) (int, error) {
		value, err := t.Call(ctx, env, req.Params.Arguments)
		if err != nil {
			return 0, err
		}
		if data, err = encodeResult(t, value); err != nil {
			return 0, err
		}
		if t.ReadOnly { // the others cannot be run again, and their results are brief
			if err := holdResults(ctx, len(data)); err != nil {
				return 0, err
			}
		}
		return len(data), nil
	})
	if err != nil {
		result.SetError(errors.New(api.Abridge(err.Error())))
		return result, nil
	}
	var notes []string
	if place.Doubt != "" {
		notes = append(notes, "Tell the user: "+place.Doubt)
	}
	if !t.ReadOnly {
		if note := s.workspaces.pin(ctx); note != "" {
			notes = append(notes, "Note: "+note)
		}
	}
	data = withNotes(data, notes)
	result.StructuredContent = json.RawMessage(data)
	result.Content = []sdk.Content{&sdk.TextContent{Text: string(data)}}
	for _, note := range notes {
		result.Content = append(result.Content, &sdk.TextContent{Text: note})
	}
	return result, nil
}

// withNotes adds notes to a result, which is a JSON object. Some clients show a model only the structured result.
func withNotes(result []byte, notes []string) []byte {
	if len(notes) == 0 {
		return result
	}
	note, _ := json.Marshal(strings.Join(notes, "\n")) // a string cannot fail
	return fmt.Appendf(result[:len(result)-1], `,"note":%s}`, note)
}

// refuseUndeclared refuses the requests for what the server does not say that it has. The SDK would answer them with empty lists.
func refuseUndeclared(hasResources bool) sdk.Middleware {
	return func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
			if strings.HasPrefix(method, "prompts/") || strings.HasPrefix(method, "resources/") && !hasResources {
				return nil, &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "Loam does not offer " + method}
			}
			return next(ctx, method, req)
		}
	}
}
