package sqlite

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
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

// scrubs lets one rewrite of the file serve every scrub that was asked for before it began.
// Rewrites are numbered from 1.
type scrubs struct {
	turn  chan struct{} // held by the scrub that is at work
	begun atomic.Int64  // the last rewrite to begin

	// The turn guards these.
	rewritten int64     // the last rewrite to finish
	clean     int64     // the last rewrite after which the WAL was emptied
	gaveUp    time.Time // when a scrub last gave up on a reader
}

// Scrub rewrites the whole file and empties the WAL. SQLite's secure_delete would be
// quicker, but leaves the copies of a row that splitting pages has strewn about.
func (d *db) Scrub(ctx context.Context) error {
	s := &d.scrubs
	asked := time.Now()
	needed := s.begun.Load() + 1
	return d.with(ctx, s.turn, func(c *conn) error {
		if s.clean >= needed {
			return nil
		}
		deadline := time.Now().Add(readerWait)
		if s.gaveUp.After(asked) { // the time in the queue was spent on the same reader
			deadline = asked.Add(readerWait)
		}
		if s.rewritten < needed {
			// While an old reader stays, a rewrite would only add a copy of the store to the WAL.
			if err := d.awaitOldReaders(ctx, c, deadline); err != nil {
				return err
			}
			if err := d.rewrite(ctx); err != nil {
				return err
			}
			deadline = time.Now().Add(readerWait)
		}
		if err := d.emptyWAL(ctx, c, deadline); err != nil {
			return err
		}
		s.clean = s.rewritten
		return nil
	})
}

func (d *db) rewrite(ctx context.Context) error {
	return d.with(ctx, d.writer, func(c *conn) error {
		number := d.scrubs.begun.Add(1)
		if err := c.execContext(ctx, "VACUUM"); err != nil {
			return err
		}
		d.scrubs.rewritten = number
		return nil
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
