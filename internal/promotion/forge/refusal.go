package forge

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/loam-memory/loam/memory"
)

// refusal returns the error for an answer that is not a success.
func (c *Client) refusal(resp *http.Response, body []byte) error {
	status, reason := resp.StatusCode, c.reason(resp.StatusCode, body)
	if wait, ok := rateLimit(resp, reason); ok {
		until := time.Now().Add(wait).UTC().Format(time.RFC3339)
		err := c.temporaryf("is limiting requests until %s; try again then", until)
		err.rateLimit = &backoff.RetryAfterError{Duration: wait}
		return err
	}
	switch {
	case status >= 500:
		return c.temporaryf("answered %d %.300q; try again later", status, reason)
	case status < 400:
		return c.errorf(memory.ErrUnavailable, "answered with a redirect; if %s/%s has moved, give its new address", c.owner, c.name)
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return c.errorf(memory.ErrForbidden,
			"refused access: %.300q; give a token that may write pull requests in %s/%s", reason, c.owner, c.name)
	case status == http.StatusNotFound:
		return c.errorf(memory.ErrNotFound,
			"answered %.300q; check that %s/%s exists, takes pull requests, and is visible to the token", reason, c.owner, c.name)
	case status == http.StatusConflict || strings.Contains(reason, "already exists"):
		return c.errorf(memory.ErrConflict, "answered %.300q; run again", reason)
	}
	return c.errorf(memory.ErrInvalid, "refused the request with %d %.300q", status, reason)
}

// reason returns the forge's own words, without the token.
func (c *Client) reason(status int, body []byte) string {
	var answer struct {
		Message string
		Errors  []struct{ Message, Field, Code string }
	}
	_ = json.Unmarshal(body, &answer) // a body of another shape leaves the fields empty
	reason := answer.Message
	if reason == "" {
		return http.StatusText(status)
	}
	for _, e := range answer.Errors {
		if detail := cmp.Or(e.Message, strings.TrimSpace(e.Field+" "+e.Code)); detail != "" {
			reason += ": " + detail
		}
	}
	if c.token != "" {
		reason = strings.ReplaceAll(reason, c.token, "***")
	}
	return reason
}

// rateLimit reports whether an answer asks for a pause, and how long.
func rateLimit(resp *http.Response, reason string) (time.Duration, bool) {
	if s := resp.StatusCode; s != http.StatusForbidden && s != http.StatusTooManyRequests {
		return 0, false
	}
	h := resp.Header
	if seconds, err := strconv.ParseUint(h.Get("Retry-After"), 10, 32); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	if date, err := http.ParseTime(h.Get("Retry-After")); err == nil {
		return max(time.Until(date), time.Second), true
	}
	if reset, err := strconv.ParseInt(h.Get("X-Ratelimit-Reset"), 10, 64); err == nil && h.Get("X-Ratelimit-Remaining") == "0" {
		return max(time.Until(time.Unix(reset, 0)), time.Second), true
	}
	// GitHub asks for a minute when it names no time.
	return time.Minute, resp.StatusCode == http.StatusTooManyRequests || strings.Contains(reason, "rate limit")
}
