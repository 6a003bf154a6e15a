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
	empty  chan struct{} // made when it is shut, and closed when the last work has left
}

// Do runs work and returns its error. It runs nothing if ctx is done already, or if the gate
// is shut, when it returns refusal.
func (g *Gate) Do(ctx context.Context, refusal error, work func() error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	g.mu.Lock()
	if g.empty != nil {
		g.mu.Unlock()
		return refusal
	}
	g.inside++
	g.mu.Unlock()
	defer g.leave()
	return work()
}

func (g *Gate) leave() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.inside--
	if g.inside == 0 && g.empty != nil {
		close(g.empty)
	}
}

// Shut refuses all later work, and returns a channel that is closed once the work under way
// is done. It may be called again.
func (g *Gate) Shut() <-chan struct{} {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.empty == nil {
		g.empty = make(chan struct{})
		if g.inside == 0 {
			close(g.empty)
		}
	}
	return g.empty
}

// Drain shuts the gate, and waits for the work under way, unless ctx ends first.
func (g *Gate) Drain(ctx context.Context) error {
	empty := g.Shut()
	select {
	case <-empty: // a gate that is empty is drained, even if ctx is done
		return nil
	default:
	}
	select {
	case <-empty:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
