package llm

import (
	"context"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/loam-memory/loam/memory"
)

const (
	maxWait = 30 * time.Second // a call fails sooner than sleep for longer
	maxHold = 24 * time.Hour   // so that one absurd header does not last until a restart
)

// A hold keeps all of a client's calls from the service until the time that it asked for.
type hold struct {
	mu     sync.Mutex
	until  time.Time
	status int // of the answer that asked
}

// extend obeys a Retry-After header, in seconds or as a date.
func (h *hold) extend(retryAfter string, status int) {
	var wait time.Duration
	if seconds, err := strconv.ParseFloat(retryAfter, 64); err == nil && seconds > 0 {
		wait = time.Duration(min(seconds, maxHold.Seconds()) * float64(time.Second))
	} else if date, err := http.ParseTime(retryAfter); err == nil {
		wait = min(time.Until(date), maxHold)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if until := time.Now().Add(wait); wait > 0 && until.After(h.until) {
		h.until, h.status = until, status
	}
}

// wait sleeps for at least pause, and until the hold is over. If that is too far off, it fails at once.
func (h *hold) wait(ctx context.Context, host string, pause time.Duration) error {
	for ; ; pause = 0 { // another call may extend the hold meanwhile
		h.mu.Lock()
		left, status := time.Until(h.until), h.status
		h.mu.Unlock()
		if left > maxWait || left > 0 && !hasTime(ctx, left) {
			return memory.Errorf(memory.ErrUnavailable, "the model service at %s answered %d %s, and asked for a pause; try again in %v",
				host, status, http.StatusText(status), max(left.Round(time.Second), time.Second))
		}
		pause = max(pause, left)
		if pause <= 0 {
			return nil
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func hasTime(ctx context.Context, need time.Duration) bool {
	deadline, ok := ctx.Deadline()
	return !ok || time.Until(deadline) > need
}
