package sqlite

import (
	"context"
	"database/sql"
	"iter"
	"time"
)

// A conn is one connection and its prepared statements. They run without a
// context, for which the driver would start a goroutine each time.
type conn struct {
	raw      *sql.Conn
	prepared map[string]*sql.Stmt
	// bulkUntil is when a large page cache is due to shrink, or zero if the cache is the ordinary one.
	bulkUntil time.Time
}

// take removes a statement from the cache until it is put back, so that a query
// can run inside a loop over its own rows.
func (c *conn) take(query string) (*sql.Stmt, error) {
	if stmt := c.prepared[query]; stmt != nil {
		c.prepared[query] = nil
		return stmt, nil
	}
	return c.raw.PrepareContext(context.Background(), query)
}

func (c *conn) putBack(query string, stmt *sql.Stmt) {
	if spare := c.prepared[query]; spare != nil {
		_ = spare.Close()
	}
	c.prepared[query] = stmt
}

func (c *conn) exec(query string, args ...any) error {
	return c.execContext(context.Background(), query, args...)
}

func (c *conn) execContext(ctx context.Context, query string, args ...any) error {
	stmt, err := c.take(query)
	if err != nil {
		return err
	}
	defer c.putBack(query, stmt)
	_, err = stmt.ExecContext(ctx, args...)
	return err
}

// rows yields nil for each row of a query, having scanned it into dest, or else
// yields an error and stops.
func (c *conn) rows(dest []any, query string, args ...any) iter.Seq[error] {
	return func(yield func(error) bool) {
		stmt, err := c.take(query)
		if err != nil {
			yield(err)
			return
		}
		defer c.putBack(query, stmt)
		rows, err := stmt.Query(args...)
		if err != nil {
			yield(err)
			return
		}
		defer rows.Close()
		for rows.Next() {
			if err := rows.Scan(dest...); !yield(err) || err != nil {
				return
			}
		}
		if err := rows.Err(); err != nil {
			yield(err)
		}
	}
}

// newRow returns n values of any type, and the dest that scans into them.
func newRow(n int) (row, dest []any) {
	row, dest = make([]any, n), make([]any, n)
	for i := range row {
		dest[i] = &row[i]
	}
	return row, dest
}

// row scans the first row of a query into dest, and leaves dest alone if there is none.
func (c *conn) row(dest []any, query string, args ...any) error {
	for err := range c.rows(dest, query, args...) {
		return err
	}
	return nil
}

// transact runs body in a transaction. Only the wait for the lock heeds ctx.
func (c *conn) transact(ctx context.Context, begin string, body func() error) error {
	committed := false
	defer func() {
		if !committed {
			_ = c.exec("ROLLBACK") // fails only if SQLite has rolled back already
		}
	}()
	if err := c.execContext(ctx, begin); err != nil {
		return err
	}
	if err := body(); err != nil {
		return err
	}
	err := c.exec("COMMIT")
	committed = err == nil
	return err
}
