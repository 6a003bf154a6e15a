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

const probeWait = 15 * time.Second

type checkedAgent struct {
	setup.Registration
	mcp.Status
}

func (a *app) checkAgents() (checked []checkedAgent, _ error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	for _, r := range setup.Registrations(dir) {
		c := checkedAgent{Registration: r}
		if r.Start != nil {
			a.probe(&c)
		}
		checked = append(checked, c)
	}
	return checked, a.ctx.Err()
}

func (a *app) probe(c *checkedAgent) {
	ctx, cancel := context.WithTimeout(a.ctx, probeWait)
	defer cancel()
	var stderr strings.Builder
	var err error
	c.Start.Stderr = &stderr
	c.Status, err = mcp.Probe(ctx, c.Start)
	switch own := a.settings.where(); {
	case err != nil && ctx.Err() != nil:
		c.Problem = fmt.Sprintf("the server did not answer in %s; check the entry's command, or run '%s'", probeWait, c.Setup)
	case err != nil:
		cause := strings.TrimPrefix(err.Error(), `calling "loam/status": `)
		if state := c.Start.ProcessState; state != nil && !state.Success() {
			cause = cmp.Or(strings.TrimPrefix(strings.TrimSpace(stderr.String()), "loam: "), state.String())
		}
		cause, _ = redact.Text(cause)
		c.Problem = fmt.Sprintf("the server fails: %s; if a variable of your shell mends that, '%s' saves it", clip(cause, 400), c.Setup)
	case c.Store != own:
		c.Warning = fmt.Sprintf("this command uses %s instead; to have the client use that too, run 'loam setup %s' with the same flags and variables", own, c.Client)
	}
}

func (p *printer) agent(c checkedAgent) {
	p.printf("%s %s\n", p.paint(bold, c.Client), inert(c.File))
	switch {
	case c.Problem != "":
		p.printf("  %s %s\n", p.paint(red, "problem:"), inert(c.Problem))
	case c.Hooks:
		p.printf("  hooks registered\n")
	case c.Store != "":
		p.printf("  store %s, scope %s\n", inert(c.Store), inert(cmp.Or(c.Scope, "personal (not in a repository)")))
	}
	if c.Warning != "" {
		p.printf("  %s %s\n", p.paint(yellow, "warning:"), inert(c.Warning))
	}
}
