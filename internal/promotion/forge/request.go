package forge

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/loam-memory/loam/memory"
)

const (
	maxAttempts = 4
	// maxWait is the longest that a call sleeps. If it would have to wait longer, it fails.
	maxWait        = time.Minute
	maxAnswerBytes = 64 << 20
)

// A temporaryError is a failure that is worth another attempt.
type temporaryError struct {
	error
	// rateLimit is set if the forge refused the request and said how long to wait.
	rateLimit *backoff.RetryAfterError
}

// retry repeats try while it fails with a [temporaryError]. The error that retry returns
// is never one, so an enclosing retry does not repeat the attempts.
func (c *Client) retry(ctx context.Context, try func() error) error {
	var last error // of try, without the mark of being temporary
	operation := func() (struct{}, error) {
		last = try()
		temporary, ok := errors.AsType[*temporaryError](last)
		if !ok {
			return struct{}{}, backoff.Permanent(last)
		}
		last = temporary.error
		switch limit := temporary.rateLimit; {
		case limit == nil:
			return struct{}{}, last
		case limit.Duration > maxWait:
			return struct{}{}, backoff.Permanent(last)
		default:
			return struct{}{}, limit
		}
	}
	// A pause that would pass the deadline is not taken, so that the caller learns why the forge failed.
	var timeLeft time.Duration // zero means no limit
	if deadline, ok := ctx.Deadline(); ok {
		timeLeft = time.Until(deadline)
	}
	pauses := &backoff.ExponentialBackOff{InitialInterval: c.firstPause, Multiplier: 2, MaxInterval: maxWait}
	_, err := backoff.Retry(ctx, operation,
		backoff.WithBackOff(pauses), backoff.WithMaxTries(maxAttempts), backoff.WithMaxElapsedTime(timeLeft))
	if err == nil {
		return nil
	}
	return cmp.Or(ctx.Err(), last)
}

// call makes a request, and repeats it after a temporary failure. The request must be safe to repeat.
func (c *Client) call(ctx context.Context, method string, u *url.URL, fields map[string]string, answer any) (http.Header, error) {
	var header http.Header
	err := c.retry(ctx, func() (err error) {
		header, err = c.attempt(ctx, method, u, fields, answer)
		return err
	})
	return header, err
}

// attempt sends fields as JSON once, and decodes the response into answer.
func (c *Client) attempt(ctx context.Context, method string, u *url.URL, fields map[string]string, answer any) (http.Header, error) {
	var body []byte
	if fields != nil {
		body, _ = json.Marshal(fields) // strings always encode
	}
	req, err := http.NewRequestWithContext(ctx, method, u.String(), bytes.NewReader(body))
	if err != nil {
		return nil, c.errorf(memory.ErrInvalid, "has an address that is not valid")
	}
	req.Header.Set("User-Agent", "loam")
	req.Header.Set("Content-Type", "application/json")
	if c.github {
		req.Header.Set("Accept", "application/vnd.github+json")
	}
	if c.token != "" {
		req.Header.Set("Authorization", "Bearer "+c.token)
	}
	resp, err := c.http.Do(req)
	if err != nil {
		return nil, c.unreachable(err)
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(io.LimitReader(resp.Body, maxAnswerBytes))
	switch {
	case resp.StatusCode/100 != 2:
		return nil, c.refusal(resp, data)
	case err != nil:
		return nil, c.unreachable(err)
	case json.Unmarshal(data, answer) != nil:
		return nil, c.errorf(memory.ErrUnavailable, "does not answer as its API should; check the API's address, and the kind of forge")
	}
	return resp.Header, nil
}

// unreachable explains a failed connection. It quotes err only if that cannot contain anything that the forge sent.
func (c *Client) unreachable(err error) error {
	if cause, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return c.errorf(memory.ErrUnavailable, "is not trusted: %w", cause)
	}
	if cause, ok := errors.AsType[*net.OpError](err); ok {
		return c.temporaryf("cannot be reached: %w; check the address, and that it is running", cause)
	}
	return c.temporaryf("gave no whole answer over %s within %v; try again later", c.pulls.Scheme, c.http.Timeout)
}

func (c *Client) temporaryf(format string, args ...any) *temporaryError {
	return &temporaryError{error: c.errorf(memory.ErrUnavailable, format, args...)}
}

func (c *Client) errorf(kind error, format string, args ...any) error {
	return memory.Errorf(kind, "the forge at %s "+format, append([]any{c.pulls.Host}, args...)...)
}
