package sqlite

import (
	"context"
	"sync"
	"time"

	"github.com/loam-memory/loam/store/sqlite/internal/zerovfs"
)

// progressEvery is how often a rewrite says how far it has come.
const progressEvery = time.Second

// RewriteIfOld rewrites a file that was written in format 1, which left stale copies of rows
// in it, unless that has been done. Opening such a file does not wait for a rewrite.
func (d *db) RewriteIfOld(ctx context.Context, progress func(percent int)) error {
	var pending bool
	err := d.with(ctx, d.readers, func(c *conn) (err error) {
		pending, err = c.rewriteIsPending()
		return err
	})
	if err != nil || !pending {
		return err
	}
	return d.scrub(ctx, false, progress)
}

func (c *conn) rewriteIsPending() (pending bool, err error) {
	err = c.row([]any{&pending}, "SELECT true FROM pending_rewrite")
	return pending, err
}

// Rewrite builds the file anew from its rows, in one transaction, and empties the WAL.
func (d *db) Rewrite(ctx context.Context, progress func(percent int)) error {
	return d.scrub(ctx, true, progress)
}

// vacuum drops the note that a rewrite is pending only afterwards, so one that is cut short is done again.
func (d *db) vacuum(ctx context.Context, progress func(percent int)) error {
	return d.with(ctx, d.writer, func(c *conn) error {
		var size int64
		err := c.row([]any{&size}, `
			SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size`)
		if err != nil {
			return err
		}
		if progress != nil {
			stop := reportProgress(size, progress)
			defer stop()
		}
		if err := c.execContext(ctx, "VACUUM"); err != nil {
			return err
		}
		return c.exec("DELETE FROM pending_rewrite")
	})
}

// reportProgress estimates how far a VACUUM of size bytes has come, until it is stopped.
func reportProgress(size int64, progress func(percent int)) (stop func()) {
	before := zerovfs.Staged()
	stopped := make(chan struct{})
	var reporter sync.WaitGroup
	reporter.Go(func() {
		for {
			select {
			case <-stopped:
				return
			case <-time.After(progressEvery):
				progress(int(min(99, 100*(zerovfs.Staged()-before)/(2*size))))
			}
		}
	})
	return func() {
		close(stopped)
		reporter.Wait()
	}
}
