package cli

import (
	"context"
	"time"

	"github.com/loam-memory/loam/internal/coding/anchor"
	"github.com/loam-memory/loam/internal/describe"
	"github.com/loam-memory/loam/policy"
)

const staleCountTime = 3 * time.Second

// A staleCount says how many of a repository's facts are stale in this checkout.
type staleCount struct {
	Facts int `json:"facts"`
	// Incomplete says that not every fact was checked, so there may be more.
	Incomplete bool `json:"incomplete,omitempty"`
}

// countStale returns nil outside a checkout.
func countStale(ctx context.Context, conn *connection) *staleCount {
	if conn.checkout == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, staleCountTime)
	defer cancel()
	found, err := findWorkspace(ctx, conn.settings, ".")
	if err != nil {
		return &staleCount{Incomplete: true}
	}
	inCheckout := anchor.Engine{Engine: conn.engine, Checkout: conn.checkout}
	stale, err := inCheckout.Stale(ctx, conn.caller, policy.NormalizeScope(found.Scope))
	return &staleCount{Facts: len(stale), Incomplete: err != nil}
}

func printStaleCount(p *printer, c *staleCount) {
	if c == nil {
		return
	}
	label := p.paint(yellow, "stale:")
	facts := describe.Number(c.Facts, "fact", "facts")
	if c.Incomplete {
		p.printf("%s %s so far, but the check did not finish; 'loam verify' has no time limit\n", label, facts)
	} else if c.Facts > 0 {
		p.printf("%s %s in this checkout; see 'loam verify'\n", label, facts)
	}
}
