package sqlite

import (
	"context"
	"errors"
	"fmt"
	"time"
)

const (
	// readerWait is how long a scrub waits for readers of the old pages to finish.
	readerWait = 10 * time.Second
	// readerPoll is how often it looks whether they have.
	readerPoll = 10 * time.Millisecond
	// A scrub that has found no gap between short reads for gapWait makes one of at most gapLength.
	gapWait   = time.Second
	gapLength = 250 * time.Millisecond
)

// scrubs has the scrubs of one process take turns.
type scrubs struct {
	turn   chan struct{} // held by the scrub that is at work
	gaveUp time.Time     // when a scrub last gave up on a reader; the turn guards it
}

// Scrub moves the WAL's pages into the main file and empties the WAL. That is enough, since
// the main file keeps nothing that was deleted: secure_delete zeroes what SQLite frees, and
// package zerovfs the copies that it leaves behind.
func (d *db) Scrub(ctx context.Context) error { return d.scrub(ctx, false, nil) }

// scrub rewrites the file first, if it is told to or the file needs it. progress may be nil.
func (d *db) scrub(ctx context.Context, rewrite bool, progress func(percent int)) error {
	asked := time.Now()
	return d.with(ctx, d.scrubs.turn, func(c *conn) error {
		deadline := time.Now().Add(readerWait)
		if d.scrubs.gaveUp.After(asked) { // the time in the queue was spent on the same reader
			deadline = asked.Add(readerWait)
		}
		pending, err := c.rewriteIsPending()
		if err != nil {
			return err
		}
		if rewrite || pending {
			// While an old reader stays, a rewrite would only add a copy of the store to the WAL.
			if err := d.awaitOldReaders(ctx, c, deadline); err != nil {
				return err
			}
			if err := d.vacuum(ctx, progress); err != nil {
				return err
			}
			deadline = time.Now().Add(readerWait)
		}
		if err := d.emptyWAL(ctx, c, deadline); err != nil {
			return err
		}
		// A cached page still has its stale copies, and would take them into the WAL when it is next
		// written. Every other connection drops its cache on seeing that the WAL has started again.
		return c.exec("PRAGMA shrink_memory")
	})
}

// awaitOldReaders returns once no snapshot, in any process, lacks a commit made before the call.
func (d *db) awaitOldReaders(ctx context.Context, c *conn, deadline time.Time) error {
	var first *checkpoint
	return d.poll(ctx, deadline, func() (bool, error) {
		now, err := c.checkpoint("PASSIVE")
		if err != nil || now.busy {
			return false, err
		}
		if first == nil {
			first = &now
		}
		return now.passed(*first), nil
	})
}

// emptyWAL truncates the WAL at a moment when no snapshot uses it. Writers go on while it waits.
//
// Steady writes and overlapping reads may never leave such a moment. Only then, when the
// reads are seen to be short, does it pause the writers to let those under way end.
func (d *db) emptyWAL(ctx context.Context, c *conn, deadline time.Time) error {
	var previous checkpoint
	lastGap := time.Now()
	return d.poll(ctx, deadline, func() (bool, error) {
		now, err := c.checkpoint("PASSIVE")
		if err != nil || now.busy {
			return false, err
		}
		readsAreShort := now.copied != previous.copied && now.copied < now.frames
		previous = now
		if readsAreShort && time.Since(lastGap) > gapWait {
			lastGap = time.Now()
			return d.truncateWAL(ctx, c, gapLength)
		}
		if now.copied < now.frames {
			return false, nil
		}
		return d.truncateWAL(ctx, c, 0)
	})
}

// truncateWAL reports whether it could, having waited no longer than patience.
func (d *db) truncateWAL(ctx context.Context, c *conn, patience time.Duration) (done bool, err error) {
	if err := c.exec(fmt.Sprintf("PRAGMA busy_timeout = %d", patience.Milliseconds())); err != nil {
		return false, err
	}
	err = d.with(ctx, d.writer, func(*conn) error {
		result, err := c.checkpoint("TRUNCATE")
		done = !result.busy
		return err
	})
	return done, errors.Join(err, c.exec("PRAGMA busy_timeout = "+writerWait))
}

// poll calls try until it is done, or until a reader has outlasted the deadline.
func (d *db) poll(ctx context.Context, deadline time.Time, try func() (done bool, err error)) error {
	for {
		if done, err := try(); done || err != nil {
			return err
		}
		if time.Now().After(deadline) || ctx.Err() != nil {
			d.scrubs.gaveUp = time.Now()
			return errors.New("another process is in the middle of reading " + d.path)
		}
		time.Sleep(readerPoll)
	}
}

// A checkpoint says how many frames the WAL has, and how many of them are now in the main
// file. Copying stops at the oldest snapshot.
type checkpoint struct {
	busy           bool
	frames, copied int
}

// passed reports whether all that was in the WAL at an earlier checkpoint has been copied.
// A WAL gets shorter only by starting again, which it does once all of it has been.
func (now checkpoint) passed(earlier checkpoint) bool {
	return now.copied >= earlier.frames || now.frames < earlier.frames
}

func (c *conn) checkpoint(mode string) (result checkpoint, err error) {
	err = c.row([]any{&result.busy, &result.frames, &result.copied}, "PRAGMA wal_checkpoint("+mode+")")
	return result, err
}
