package llm

import (
	"context"
	"math"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/loam-memory/loam/memory"
)

const (
	// maxWait is the longest that a call sleeps. If it would have to wait longer, it fails.
	maxWait = 30 * time.Second
	// maxHold caps Retry-After, so that one absurd header does not block calls until a restart.
	maxHold = 24 * time.Hour
)

// A hold delays all of a client's calls until the time that the service named in a Retry-After header.
type hold struct {
	host string // of the service, for errors

	mu     sync.Mutex
	until  time.Time
	status int // of the response that had the header
}

// extend makes the hold last as long as a Retry-After header asks, in seconds or as a date.
func (h *hold) extend(retryAfter string, status int) {
	var wait time.Duration
	if seconds, err := strconv.ParseFloat(retryAfter, 64); err == nil && seconds > 0 {
		wait = time.Duration(min(seconds, maxHold.Seconds()) * float64(time.Second))
	} else if date, err := http.ParseTime(retryAfter); err == nil {
		wait = min(time.Until(date), maxHold)
	}
	until := time.Now().Add(wait)

	h.mu.Lock()
	defer h.mu.Unlock()
	if wait > 0 && until.After(h.until) {
		h.until = until
		h.status = status
	}
}

// remaining returns how long the hold still lasts. It returns an error if that is
// over maxWait, or past the deadline of ctx.
func (h *hold) remaining(ctx context.Context) (time.Duration, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	left := max(time.Until(h.until), 0)
	if left > maxWait || left >= timeLeft(ctx) {
		return 0, memory.Errorf(memory.ErrUnavailable, "the model service at %s answered %d %s, and asked for a pause; try again in %v",
			h.host, h.status, http.StatusText(h.status), max(left.Round(time.Second), time.Second))
	}
	return left, nil
}

// wait sleeps until the hold is over. If that is too far off, it fails at once.
func (h *hold) wait(ctx context.Context) error {
	for { // another call may extend the hold meanwhile
		left, err := h.remaining(ctx)
		if err != nil || left == 0 {
			return err
		}
		select {
		case <-time.After(left):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// timeLeft returns the time until the deadline of ctx, or the longest duration if it has none.
// The result is always positive, since package backoff takes zero to mean no limit.
func timeLeft(ctx context.Context) time.Duration {
	deadline, ok := ctx.Deadline()
	if !ok {
		return math.MaxInt64
	}
	return max(time.Until(deadline), time.Nanosecond)
}
