package forge

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/loam-memory/loam/memory"
)

const (
	attempts  = 4
	maxWait   = time.Minute // a call fails sooner than sleep for longer
	maxAnswer = 64 << 20
)

// passing marks a failure that is worth another attempt.
type passing struct {
	error
	limited bool // by a rate limit, which ends after wait
	wait    time.Duration
}

// retry repeats try while its error is [passing], and returns the last one without that mark.
func (c *Client) retry(ctx context.Context, try func() error) error {
	for n := 1; ; n++ {
		err := try()
		if err != nil && ctx.Err() != nil {
			return ctx.Err()
		}
		p, ok := errors.AsType[*passing](err)
		if !ok {
			return err
		}
		if !p.limited {
			p.wait = c.firstPause << (n - 1)
		}
		if deadline, ok := ctx.Deadline(); n == attempts || p.wait > maxWait || ok && time.Until(deadline) < p.wait {
			return p.error
		}
		select {
		case <-time.After(p.wait):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// call makes a request that is safe to repeat.
func (c *Client) call(ctx context.Context, method string, u *url.URL, fields map[string]string, answer any) (header http.Header, err error) {
	err = c.retry(ctx, func() (err error) {
		header, err = c.attempt(ctx, method, u, fields, answer)
		return err
	})
	return header, err
}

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
	data, err := io.ReadAll(io.LimitReader(resp.Body, maxAnswer))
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

// unreachable quotes only the errors that cannot hold bytes from the forge.
func (c *Client) unreachable(err error) error {
	if cause, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return c.errorf(memory.ErrUnavailable, "is not trusted: %w", cause)
	}
	if cause, ok := errors.AsType[*net.OpError](err); ok {
		return &passing{error: c.errorf(memory.ErrUnavailable, "cannot be reached: %w; check the address, and that it is running", cause)}
	}
	return &passing{error: c.errorf(memory.ErrUnavailable, "gave no whole answer over %s within %v; try again later", c.pulls.Scheme, c.http.Timeout)}
}

func (c *Client) errorf(kind error, format string, args ...any) error {
	return memory.Errorf(kind, "the forge at %s "+format, append([]any{c.pulls.Host}, args...)...)
}
