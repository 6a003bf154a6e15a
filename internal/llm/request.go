package llm

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	maxAttempts    = 4
	maxAnswerBytes = 64 << 20
)

// post sends request to path as JSON, and decodes the response into answer. It tries again
// after a temporary failure, and obeys the service's Retry-After header.
func (c *Client) post(ctx context.Context, path string, request, answer any) error {
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	try := func() (struct{}, error) { return struct{}{}, c.attemptAfterHold(ctx, path, body, answer) }
	// The first pause is between 250 and 500 ms, and each later one is twice as long.
	pauses := &backoff.ExponentialBackOff{
		InitialInterval:     375 * time.Millisecond,
		RandomizationFactor: 1.0 / 3,
		Multiplier:          2,
		MaxInterval:         maxWait,
	}
	// A pause that would pass the deadline is not taken, so that the caller learns why the service failed.
	_, err = backoff.Retry(ctx, try,
		backoff.WithBackOff(pauses), backoff.WithMaxTries(maxAttempts), backoff.WithMaxElapsedTime(timeLeft(ctx)))
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// attemptAfterHold waits until the service allows calls, and then makes one request.
// It marks an error that is not worth another attempt with [backoff.Permanent].
func (c *Client) attemptAfterHold(ctx context.Context, path string, body []byte, answer any) error {
	if err := c.hold.wait(ctx); err != nil {
		return backoff.Permanent(err)
	}
	temporary, err := c.attempt(ctx, path, body, answer)
	if !temporary {
		return backoff.Permanent(err)
	}
	if _, err := c.hold.remaining(ctx); err != nil {
		return backoff.Permanent(err)
	}
	return err
}

// attempt makes one request. If that fails, it also reports whether the failure may be temporary.
func (c *Client) attempt(ctx context.Context, path string, body []byte, answer any) (temporary bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, c.opts.Timeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.base.JoinPath(path).String(), bytes.NewReader(body))
	if err != nil {
		return false, c.unavailable("has an address that is not valid")
	}
	req.Header.Set("Content-Type", "application/json")
	if c.opts.APIKey != "" {
		req.Header.Set("Authorization", "Bearer "+c.opts.APIKey)
	}
	resp, err := c.http.Do(req)
	if err != nil {
		return true, c.unreachable(ctx, err)
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(io.LimitReader(resp.Body, maxAnswerBytes+1))
	switch {
	case resp.StatusCode != http.StatusOK:
		temporary, err := c.refusal(resp.StatusCode, data)
		if temporary {
			c.hold.extend(resp.Header.Get("Retry-After"), resp.StatusCode)
		}
		return temporary, err
	case err != nil:
		return true, c.unreachable(ctx, err)
	case len(data) > maxAnswerBytes:
		return false, c.unavailable("sent an answer of over 64 MiB; check the URL, or use smaller batches")
	}
	err = json.Unmarshal(data, answer)
	if errors.Is(err, errNotFinite) {
		return false, c.unavailable("sent a vector that is not all finite numbers; check the model")
	}
	if err != nil {
		return false, c.unavailable("does not answer as OpenAI's API does; check the URL, which usually ends in /v1")
	}
	return false, nil
}

// unreachable explains a failed connection. It quotes err only if that cannot contain the URL
// or anything that the service sent.
func (c *Client) unreachable(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return c.unavailable("did not answer in %v; check that it is running, or allow it longer", c.opts.Timeout)
	}
	if cause, ok := errors.AsType[*net.OpError](err); ok {
		return c.unavailable("cannot be reached: %w; check the URL, and that it is running", cause)
	}
	if cause, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return c.unavailable("is not trusted: %w", cause)
	}
	return c.unavailable("gave no whole answer over %s; check the URL, and that it is running", c.base.Scheme)
}
