package hub

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/loam-memory/loam/memory"
)

// maxRateLimitWait is a little more than the Hub's window, which is five minutes.
const maxRateLimitWait = 6 * time.Minute

// A rateLimitError is a refusal that says how long to wait.
type rateLimitError struct {
	error
	wait time.Duration
}

func (e rateLimitError) Unwrap() error { return e.error }

// usedUpLimit matches a limit with no requests remaining, as in `"api";r=0;t=55`, and captures the
// seconds until it is reset. The Hub sends the header with every answer, so any other limit is not the cause.
var usedUpLimit = regexp.MustCompile(`;\s*r\s*=\s*0\s*;\s*t\s*=\s*(\d+)`)

// rateLimit returns the error for an answer that asks for a wait, and otherwise nil.
func rateLimit(resp *http.Response) error {
	if resp.StatusCode != http.StatusTooManyRequests {
		return nil
	}
	asked := resp.Header.Get("Retry-After")
	if match := usedUpLimit.FindStringSubmatch(strings.Join(resp.Header.Values("RateLimit"), ",")); match != nil {
		asked = match[1]
	}
	seconds, err := strconv.ParseUint(asked, 10, 32)
	if err != nil {
		return nil
	}
	wait := time.Duration(seconds+1) * time.Second // the count may have been rounded down
	err = memory.Errorf(memory.ErrUnavailable,
		"%s has had too many requests; pull again in %s, or set HF_TOKEN for a higher limit", resp.Request.URL.Host, wait)
	if wait > maxRateLimitWait {
		return err
	}
	return temporaryError{rateLimitError{err, wait}}
}
