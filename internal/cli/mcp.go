package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/client"
	"github.com/loam-memory/loam/conversation"
	"github.com/loam-memory/loam/internal/serve/mcp"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
	"github.com/loam-memory/loam/session"
	"github.com/loam-memory/loam/session/binding"
)

func (a *app) mcp() *cobra.Command {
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
	}
	spec := cmd.Flags().String("spec", "", "apply the agent spec in this YAML or JSON `file`")
	dir := cmd.Flags().String("dir", "", "the client's workspace `folder`, unless it lists roots (default: the current one)")
	return a.command(cmd, 0, 0, func([]string) error {
		// A client with no folder open passes "", or its variable unexpanded.
		if info, err := os.Stat(expandHome(*dir)); err != nil || !info.IsDir() {
			a.logger().Info("using the current folder", "dir", *dir)
			*dir = "."
		}
		a.longRunning = true
		if err := a.open(); err != nil {
			return err
		}
		if a.embedder != nil { // any call starts the work on the tenant's backlog
			_, _ = a.local.Embed(a.ctx, a.caller(), loam.EmbedOptions{OwnWrites: true})
		}
		if isTerminal(a.stdin) {
			a.notef("waiting for an MCP client on standard input; see 'loam mcp --help'")
		}
		caller := a.caller()
		caller.Agent = a.settings.Agent
		cfg := mcp.Config{Engine: a.engine, Caller: caller, Scope: a.settings.scope, Dir: expandHome(*dir), Store: a.settings.where(), Remote: a.settings.Server != "", Version: version(), Logger: a.logger()}
		if cmd.Flags().Changed("spec") {
			return a.serveSpec(cfg, *spec)
		}
		return mcp.Serve(a.ctx, cfg, a.stdin, a.out.w)
	})
}

func (a *app) serveSpec(cfg mcp.Config, file string) (err error) {
	in, err := os.Open(file)
	if err != nil {
		return err
	}
	defer in.Close()
	spec, err := session.Load(in)
	if err != nil {
		return fmt.Errorf("%s is not a valid spec:\n%w", file, err)
	}
	if err := a.locateIn(cfg.Dir); err != nil {
		return err
	}
	// A client shows a server no turns, and runs no tasks.
	section := *cmp.Or(spec.Memory, &session.MemorySpec{})
	section.Conversation, spec.Memory, spec.Tasks = &session.ConversationSpec{Strategy: string(conversation.None)}, &section, nil

	opts := binding.Options{Caller: cfg.Caller, Scope: a.workspace.Scope}
	opts.Caller.Agent, opts.Caller.Session = cmp.Or(cfg.Caller.Agent, spec.Name, "mcp"), cmp.Or(cfg.Caller.Session, "mcp-"+memory.NewID())
	// With a server, only the key may know the user.
	opts.Caller.PrivateOnly = (a.local == nil || cfg.Caller.User != "") && (!section.Shared || section.Scope == "" && a.workspace.Personal)
	cfg.Bound, cfg.Scope = &mcp.Bound{Agent: new(session.Agent)}, cmp.Or(section.Scope, a.workspace.Scope, policy.RootScope)
	if a.local != nil {
		cfg.Bound.Binding, err = binding.Local(a.local, opts)
	} else {
		cfg.Bound.Binding, err = binding.Remote(a.engine.(*client.Client), opts)
	}
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, cfg.Bound.Agent.Close(context.WithoutCancel(a.ctx))) }()
	if _, err := session.Apply(a.ctx, cfg.Bound.Agent, spec, cfg.Bound.Binding); err != nil {
		return err
	}
	return mcp.Serve(a.ctx, cfg, a.stdin, a.out.w)
}
