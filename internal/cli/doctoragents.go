package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/loam-memory/loam/internal/coding/setup"
	"github.com/loam-memory/loam/internal/redact"
	"github.com/loam-memory/loam/internal/serve/mcp"
)

const probeTimeout = 15 * time.Second

// A checkedAgent is a coding agent's entry for Loam, with what its server said when it was started.
type checkedAgent struct {
	setup.Registration
	mcp.Status
}

// checkAgents starts the server of each coding agent that is set up, as the agent would.
// ownBackend is the store or server that this command uses.
func checkAgents(ctx context.Context, ownBackend string) ([]checkedAgent, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	var checked []checkedAgent
	for _, r := range setup.Registrations(dir) {
		c := checkedAgent{Registration: r}
		if r.Start != nil {
			c.probe(ctx, ownBackend)
		}
		checked = append(checked, c)
	}
	return checked, ctx.Err()
}

// probe starts the agent's server, and records its status and any problem.
func (c *checkedAgent) probe(ctx context.Context, ownBackend string) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	var stderr strings.Builder
	var err error
	c.Start.Stderr = &stderr
	c.Status, err = mcp.Probe(ctx, c.Start)
	switch {
	case err != nil && ctx.Err() != nil:
		c.Problem = fmt.Sprintf("the server did not answer in %s; check the entry's command, or run '%s'", probeTimeout, c.Setup)
	case err != nil:
		cause := strings.TrimPrefix(err.Error(), `calling "loam/status": `)
		if state := c.Start.ProcessState; state != nil && !state.Success() {
			cause = cmp.Or(strings.TrimPrefix(strings.TrimSpace(stderr.String()), "loam: "), state.String())
		}
		cause, _ = redact.Text(cause)
		c.Problem = fmt.Sprintf("the server fails: %s; if a variable of your shell mends that, '%s' saves it", clip(cause, 400), c.Setup)
	case c.Store != ownBackend:
		c.Warning = fmt.Sprintf("this command uses %s instead; "+
			"to have the client use that too, run 'loam setup %s' with the same flags and variables", ownBackend, c.Client)
	}
}

func printAgent(p *printer, c checkedAgent) {
	p.printf("%s %s\n", p.paint(bold, c.Client), sanitise(c.File))
	switch {
	case c.Problem != "":
		p.printf("  %s %s\n", p.paint(red, "problem:"), sanitise(c.Problem))
	case c.Hooks:
		p.printf("  hooks registered\n")
	case c.Store != "":
		p.printf("  store %s, scope %s\n", sanitise(c.Store), sanitise(cmp.Or(c.Scope, "personal (not in a repository)")))
	}
	if c.Warning != "" {
		p.printf("  %s %s\n", p.paint(yellow, "warning:"), sanitise(c.Warning))
	}
}
