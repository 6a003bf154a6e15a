package cli

import (
	"github.com/spf13/cobra"

	"github.com/loam-memory/loam/internal/mcp"
)

func (a *app) mcp() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve memory to an agent, over MCP on standard input and output",
		Long: `Serve memory to an agent, over the Model Context Protocol on standard input and output.

The agent's client starts this. The scope is that of the client's workspace, and
the agent is the client's name, unless they are set.`,
		Example: `  claude mcp add loam -- loam mcp

  or in a client's config file:
  {"mcpServers": {"loam": {"command": "loam", "args": ["mcp"]}}}`,
	}
	return a.command(cmd, 0, 0, func([]string) error {
		a.longRunning = true
		if err := a.open(); err != nil {
			return err
		}
		if isTerminal(a.stdin) {
			a.notef("waiting for an MCP client on standard input; see 'loam mcp --help'")
		}
		caller := a.caller()
		caller.Agent = a.settings.Agent
		cfg := mcp.Config{Engine: a.engine, Caller: caller, Scope: a.settings.scope, Dir: ".", Remote: a.settings.Server != "", Version: version(), Logger: a.logger()}
		return mcp.Serve(a.ctx, cfg, a.stdin, a.out.w)
	})
}
