package sqlite

import (
	"context"
	"errors"
	"time"
)

// readerWait is how long a scrub waits for readers of the old pages to finish.
const readerWait = 10 * time.Second

// Scrub rewrites the whole file and empties the WAL. SQLite's secure_delete would be
// quicker, but leaves the copies of a row that splitting pages has strewn about.
func (d *db) Scrub(ctx context.Context) error {
	return d.with(ctx, d.writer, func(c *conn) error {
		if err := c.execContext(ctx, "VACUUM"); err != nil {
			return err
		}
		// A checkpoint holds up writers while it waits, so it waits a little at a time.
		if err := c.exec("PRAGMA busy_timeout = 250"); err != nil {
			return err
		}
		defer func() { _ = c.exec("PRAGMA busy_timeout = " + writerWait) }()
		for deadline := time.Now().Add(readerWait); time.Now().Before(deadline) && ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
			var busy bool
			if err := c.row([]any{&busy, new(int), new(int)}, "PRAGMA wal_checkpoint(TRUNCATE)"); err != nil || !busy {
				return err
			}
		}
		return errors.New("another process is in the middle of reading " + d.path)
	})
}
