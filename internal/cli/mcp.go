package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/conversation"
	"github.com/loam-memory/loam/internal/serve/mcp"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
	"github.com/loam-memory/loam/session"
	"github.com/loam-memory/loam/session/binding"
)

type mcpOptions struct {
	spec string
	dir  string
}

func newMCPCommand(g *globals) *cobra.Command {
	var opts mcpOptions
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve memory to an agent, over MCP on standard input and output",
		Long: `Serve memory to an agent, over the Model Context Protocol on standard input and output.

The agent's client starts this. The scope is that of the client's workspace, and
the agent is the client's name, unless they are set.

With --spec, the tools follow an agent's spec, and its slots are the resource loam://slots.`,
		Example: `  loam setup

  or in a client's config file:
  {"mcpServers": {"loam": {"command": "loam", "args": ["mcp"]}}}`,
		RunE: g.withSettings(func(ctx context.Context, _ []string) error {
			return runMCP(ctx, g.term, g.settings, opts)
		}),
	}
	cmd.Flags().StringVar(&opts.spec, "spec", "", "apply the agent spec in this YAML or JSON `file`")
	cmd.Flags().StringVar(&opts.dir, "dir", "", "the client's workspace `folder`, unless it lists roots (default: the current one)")
	return cmd
}

func runMCP(ctx context.Context, term *terminal, s *settings, opts mcpOptions) (err error) {
	logger := term.logger(s.logLevel)
	dir := expandHome(opts.dir)
	if !isDir(dir) { // a client with no folder open passes "", or its variable unexpanded
		logger.Info("using the current folder", "dir", opts.dir)
		dir = "."
	}
	var conn *connection
	if s.Server != "" {
		conn, err = connectToServer(s)
	} else {
		conn, err = connectToStore(ctx, term, s, embedInBackground)
	}
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, conn.engine.Close()) }()

	if !conn.isRemote() { // the first call for a tenant starts the background work on its backlog
		_, _ = conn.local.Embed(ctx, conn.caller, loam.EmbedOptions{OwnWrites: true})
	}
	if isTerminal(term.stdin) {
		term.notef("waiting for an MCP client on standard input; see 'loam mcp --help'")
	}
	cfg := mcp.Config{
		Engine:   conn.engine,
		Caller:   conn.caller,
		Scope:    s.scope,
		Dir:      dir,
		CacheDir: s.cacheDir(),
		Claims:   s.claims(),
		Store:    s.absoluteBackendName(),
		Remote:   conn.isRemote(),
		Version:  version(),
		Logger:   logger,
	}
	cfg.Caller.Agent = s.Agent // if none is set, the agent is the client's name
	if s.flagGiven("spec") {
		return serveSpec(ctx, term, conn, cfg, opts.spec)
	}
	return mcp.Serve(ctx, cfg, term.stdin, term.out.w)
}

// serveSpec serves MCP with the tools and slots of the agent spec in a file.
func serveSpec(ctx context.Context, term *terminal, conn *connection, cfg mcp.Config, file string) (err error) {
	spec, err := loadSpecForMCP(file)
	if err != nil {
		return err
	}
	found, err := findWorkspace(ctx, conn.settings, cfg.Dir)
	if err != nil {
		return err
	}
	if err := settleScope(ctx, term, &found, conn.scopeEvidence()); err != nil {
		return err
	}
	scope, private := found.Place(spec.Memory.Scope, !spec.Memory.Shared)
	cfg.Scope = cmp.Or(scope, policy.RootScope)

	caller := cfg.Caller
	caller.Agent = cmp.Or(caller.Agent, spec.Name, "mcp")
	caller.Session = cmp.Or(caller.Session, "mcp-"+memory.NewID())
	mayHaveUser := caller.User != "" || conn.isRemote() // a server can take the user from the key
	caller.PrivateOnly = private && mayHaveUser

	bound, err := conn.engine.Bind(binding.Options{Caller: caller, Scope: found.Scope})
	if err != nil {
		return err
	}
	agent := new(session.Agent)
	defer func() { err = errors.Join(err, agent.Close(context.WithoutCancel(ctx))) }()
	if _, err := session.Apply(ctx, agent, spec, bound); err != nil {
		return err
	}
	cfg.Bound = &mcp.Bound{Agent: agent, Binding: bound}
	return mcp.Serve(ctx, cfg, term.stdin, term.out.w)
}

// loadSpecForMCP returns a spec that has a memory section, but no conversation or tasks.
// An MCP client does not show its turns to a server, and runs no tasks for it.
func loadSpecForMCP(file string) (*session.Spec, error) {
	in, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	spec, err := session.Load(in)
	if err != nil {
		return nil, fmt.Errorf("%s is not a valid spec:\n%w", file, err)
	}
	if spec.Memory == nil {
		spec.Memory = &session.MemorySpec{}
	}
	spec.Memory.Conversation = &session.ConversationSpec{Strategy: string(conversation.None)}
	spec.Tasks = nil
	return spec, nil
}
