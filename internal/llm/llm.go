// Package llm calls services that speak OpenAI's API, such as Ollama, LiteLLM and llama.cpp.
//
// An error of kind [memory.ErrInvalid] from a call says that the input itself was refused.
// A refused key is [memory.ErrForbidden], and any other failure [memory.ErrUnavailable].
// Errors are safe to log: they hold no key, no input, and of the URL only its host.
package llm

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/loam-memory/loam/memory"
)

const (
	attempts   = 4
	firstPause = 500 * time.Millisecond
	maxAnswer  = 64 << 20
)

// Options configure a client. The zero value works with a service that has one model and no keys.
type Options struct {
	Model  string
	APIKey string
	// Timeout bounds each attempt; the default is a minute. Bound a whole call with its context.
	Timeout time.Duration
	// HTTPClient defaults to [http.DefaultClient]. Redirects are never followed.
	HTTPClient *http.Client
}

// A Client calls one model of one service. It is safe for concurrent use.
type Client struct {
	base *url.URL
	opts Options
	http http.Client
	hold hold

	renamedLimit atomic.Bool // the service wants max_completion_tokens
}

// New returns a client of the service at a URL such as "https://api.openai.com/v1". The
// URL may end in /embeddings or /chat/completions, and a bare host means its /v1. New
// makes no request.
func New(address string, opts Options) (*Client, error) {
	base, err := url.Parse(address)
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Host == "" {
		return nil, memory.Errorf(memory.ErrInvalid, "the model service's address is not valid; the form is https://host/v1")
	}
	base.Path = cmp.Or(strings.TrimRight(base.Path, "/"), "/v1")
	base.Path = strings.TrimSuffix(strings.TrimSuffix(base.Path, "/embeddings"), "/chat/completions")
	opts.APIKey = strings.TrimSpace(opts.APIKey)
	if strings.ContainsFunc(opts.APIKey, func(r rune) bool { return r < ' ' || r == 0x7f }) {
		return nil, memory.Errorf(memory.ErrInvalid, "the API key has a line break or another control character")
	}
	if opts.Timeout < 0 {
		return nil, memory.Errorf(memory.ErrInvalid, "the time-out is negative; leave it zero for the default")
	}
	opts.Timeout = cmp.Or(opts.Timeout, time.Minute)
	c := &Client{base: base, opts: opts, http: *cmp.Or(opts.HTTPClient, http.DefaultClient)}
	// A redirect would turn a POST into a GET, or take the key and the text elsewhere.
	c.http.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return c, nil
}

// Service is the host and base path, which are the same however the URL was written.
func (c *Client) Service() string { return strings.ToLower(c.base.Host) + c.base.Path }

// post sends request to path until it succeeds or is not worth repeating, and decodes the answer.
func (c *Client) post(ctx context.Context, path string, request, answer any) error {
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	var pause time.Duration
	for n := 1; ; n++ {
		if err := c.hold.wait(ctx, c.base.Host, pause); err != nil {
			return err
		}
		again, err := c.attempt(ctx, path, body, answer)
		if err != nil && ctx.Err() != nil {
			return ctx.Err()
		}
		pause = firstPause << (n - 1)
		pause = pause/2 + rand.N(pause/2)
		if !again || n == attempts || !hasTime(ctx, pause) {
			return err
		}
	}
}

// attempt makes one request, and reports whether its failure may pass.
func (c *Client) attempt(ctx context.Context, path string, body []byte, answer any) (again bool, err error) {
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
	data, err := io.ReadAll(io.LimitReader(resp.Body, maxAnswer+1))
	switch {
	case resp.StatusCode != http.StatusOK:
		again, err := c.refusal(resp.StatusCode, data)
		if again {
			c.hold.extend(resp.Header.Get("Retry-After"), resp.StatusCode)
		}
		return again, err
	case err != nil:
		return true, c.unreachable(ctx, err)
	case len(data) > maxAnswer:
		return false, c.unavailable("sent an answer of over 64 MiB; check the URL, or use smaller batches")
	}
	if err := json.Unmarshal(data, answer); errors.Is(err, errNotFinite) {
		return false, c.unavailable("sent a vector that is not all finite numbers; check the model")
	} else if err != nil {
		return false, c.unavailable("does not answer as OpenAI's API does; check the URL, which usually ends in /v1")
	}
	return false, nil
}

// unreachable quotes only the errors that cannot hold the URL or bytes from the service.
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

func (c *Client) unavailable(format string, args ...any) error {
	return c.errorf(memory.ErrUnavailable, format, args...)
}

func (c *Client) errorf(kind error, format string, args ...any) error {
	return memory.Errorf(kind, "the model service at %s "+format, append([]any{c.base.Host}, args...)...)
}
