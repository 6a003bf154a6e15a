// Package gate lets work in until it is shut, and then waits for what is inside.
package gate

import (
	"context"
	"sync"
)

// A Gate is open as its zero value. It is safe for concurrent use.
type Gate struct {
	mu     sync.Mutex
	inside int
	empty  chan struct{} // made when it is shut
}

// Enter reports whether the gate is open. If so, the caller must Leave.
func (g *Gate) Enter() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.empty == nil {
		g.inside++
	}
	return g.empty == nil
}

// Leave follows an Enter.
func (g *Gate) Leave() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.inside--; g.inside == 0 && g.empty != nil {
		close(g.empty)
	}
}

// Shut shuts the gate, and waits until all have left or ctx is done. It may be called again.
func (g *Gate) Shut(ctx context.Context) error {
	g.mu.Lock()
	if g.empty == nil {
		if g.empty = make(chan struct{}); g.inside == 0 {
			close(g.empty)
		}
	}
	idle := g.inside == 0
	g.mu.Unlock()
	if idle {
		return nil
	}
	select {
	case <-g.empty:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
