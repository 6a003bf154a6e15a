package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"sync"

	"github.com/loam-memory/loam/memory"
)

// A pool hands out the connection that was used last, whose page cache and
// prepared statements are the warmest.
type pool struct {
	db *sql.DB

	mu     sync.Mutex
	idle   []*conn
	closed bool
	busy   sync.WaitGroup
}

func (p *pool) get(ctx context.Context) (*conn, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, memory.Errorf(memory.ErrClosed, "the store is closed")
	}
	if len(p.idle) == 0 {
		raw, err := p.db.Conn(ctx)
		if err != nil {
			return nil, err
		}
		p.idle = append(p.idle, &conn{raw: raw, prepared: map[string]*sql.Stmt{}})
	}
	c := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	p.busy.Add(1)
	return c, nil
}

func (p *pool) put(c *conn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	c.shrinkCacheIfDue()
	p.idle = append(p.idle, c)
	p.busy.Done()
}

// close waits for the connections in use to come back. If abandon then says so, it leaves
// them open, since closing the last one writes to the file.
func (p *pool) close(abandon func() bool) error {
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	p.busy.Wait()

	p.mu.Lock()
	defer p.mu.Unlock()
	if abandon() {
		p.idle = nil
	}
	var errs []error
	for _, c := range p.idle {
		for _, stmt := range c.prepared {
			errs = append(errs, stmt.Close())
		}
		errs = append(errs, c.raw.Close())
	}
	p.idle = nil
	return errors.Join(append(errs, p.db.Close())...)
}
