package client

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/loam-memory/loam/internal/serve/api"
	"github.com/loam-memory/loam/memory"
)

// A request is a GET, or if it has a body, a POST. A body of bytes is sent as it is, and any other as JSON.
type request struct {
	path  string
	query url.Values
	body  any
}

// call makes a request and decodes its answer.
func call[T any](ctx context.Context, c *Client, caller memory.Caller, r request) (T, error) {
	var answer T
	err := c.callInto(ctx, caller, r, &answer)
	return answer, err
}

// post is the client's [api.Post].
func (c *Client) post(ctx context.Context, caller memory.Caller, route string, body, answer any) error {
	return c.callInto(ctx, caller, request{path: route, body: body}, answer)
}

func (c *Client) callInto(ctx context.Context, caller memory.Caller, r request, answer any) error {
	body, err := c.send(ctx, caller, r)
	if err != nil {
		return err
	}
	defer body.Close()
	if err := json.NewDecoder(body).Decode(answer); err != nil {
		return memory.Errorf(memory.ErrUnavailable, "the answer from %s is cut short, or is not Loam's: %w", c.base.Host, err)
	}
	return nil
}

// send makes a request, and retries it while the server is unavailable. It returns the body of a successful answer.
func (c *Client) send(ctx context.Context, caller memory.Caller, r request) (io.ReadCloser, error) {
	body, err := encode(r.body)
	if err != nil {
		return nil, err
	}
	caller.RequestID = cmp.Or(caller.RequestID, rand.Text())

	var lastErr error // as the server gave it, since the error that Retry returns may only ask for a pause
	attempt := func() (io.ReadCloser, error) {
		req, err := c.newRequest(ctx, caller, r, body)
		if err != nil {
			lastErr = err
			return nil, backoff.Permanent(err)
		}
		resp, err := c.http.Do(req)
		if err != nil {
			lastErr = c.unreachable(err)
			return nil, lastErr
		}
		if resp.StatusCode == http.StatusOK {
			return resp.Body, nil
		}
		defer resp.Body.Close()
		lastErr = c.errorOf(resp)
		if !errors.Is(lastErr, memory.ErrUnavailable) {
			return nil, backoff.Permanent(lastErr)
		}
		if seconds, _ := strconv.Atoi(resp.Header.Get("Retry-After")); seconds > 0 {
			return nil, backoff.RetryAfter(seconds)
		}
		return nil, lastErr
	}
	answer, err := backoff.Retry(ctx, attempt, c.retryOptions()...)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), lastErr)
	}
	return answer, nil
}

func (c *Client) retryOptions() []backoff.RetryOption {
	if c.opts.RetryFor < 0 {
		return []backoff.RetryOption{backoff.WithMaxTries(1)}
	}
	pauses := &backoff.ExponentialBackOff{InitialInterval: 25 * time.Millisecond, Multiplier: 2, MaxInterval: time.Second}
	return []backoff.RetryOption{backoff.WithBackOff(pauses), backoff.WithMaxElapsedTime(c.opts.RetryFor)}
}

func encode(body any) (data []byte, err error) {
	switch body := body.(type) {
	case nil:
	case []byte:
		data = body
	default:
		data, err = json.Marshal(body)
		if err != nil {
			return nil, memory.Errorf(memory.ErrInvalid, "%w", err)
		}
		// The encoder writes the escape \ufffd only in place of bytes that are not UTF-8.
		// Escaped backslashes are dropped first, so that a text which spells out the escape does not match.
		if bytes.Contains(bytes.ReplaceAll(data, []byte(`\\`), nil), []byte(`\ufffd`)) {
			return nil, memory.Errorf(memory.ErrInvalid, "the text is not valid UTF-8; convert it first")
		}
	}
	if len(data) > api.MaxBodyBytes {
		return nil, memory.Errorf(memory.ErrTooLarge, "the request is over a server's limit of 32 MiB; split it up")
	}
	return data, nil
}

func (c *Client) newRequest(ctx context.Context, caller memory.Caller, r request, body []byte) (*http.Request, error) {
	method, contentType := http.MethodPost, "application/json"
	switch r.body.(type) {
	case nil:
		method, contentType = http.MethodGet, ""
	case []byte:
		contentType = "application/octet-stream"
	}
	address := strings.TrimSuffix(c.base.String(), "/") + "/v1/" + r.path + "?" + r.query.Encode()
	req, err := http.NewRequestWithContext(ctx, method, strings.TrimSuffix(address, "?"), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	headers := map[string]string{
		"Content-Type":      contentType,
		api.HeaderRequestID: caller.RequestID,
		api.HeaderWithin:    caller.Within,
		api.HeaderTenant:    caller.Tenant,
		api.HeaderUser:      caller.User,
		api.HeaderAgent:     caller.Agent,
		api.HeaderSession:   caller.Session,
		api.HeaderTimeZone:  api.FormatZone(caller.Zone, time.Now()),
	}
	if c.opts.APIKey != "" {
		headers["Authorization"] = "Bearer " + c.opts.APIKey
	}
	if c.opts.Shared || caller.PrivateOnly {
		headers[api.HeaderShared] = strconv.FormatBool(!caller.PrivateOnly)
	}
	for name, value := range headers {
		if strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r == 0x7f }) {
			return nil, memory.Errorf(memory.ErrInvalid, "the header %s has a line break or another control character", name)
		}
		if value != "" {
			req.Header.Set(name, value)
		}
	}
	return req, nil
}

// unreachable describes an error of the HTTP client, without the URL that it adds.
func (c *Client) unreachable(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	return memory.Errorf(memory.ErrUnavailable, "cannot reach the server at %s: %w", c.base.Host, err)
}

// errorOf returns the error in an answer that is not a success.
func (c *Client) errorOf(resp *http.Response) error {
	var problem api.Problem
	if json.NewDecoder(io.LimitReader(resp.Body, 1<<20)).Decode(&problem) == nil && problem.Detail != "" {
		return &problem
	}
	kind := memory.ErrInvalid
	if resp.StatusCode >= http.StatusInternalServerError || resp.StatusCode == http.StatusTooManyRequests {
		kind = memory.ErrUnavailable // probably from a proxy whose server is down
	}
	return memory.Errorf(kind, "%s answered %s, and not as a Loam server does; check its address, and whether it takes https",
		c.base.Host, resp.Status)
}

// parameters returns the JSON fields of v, and the extra ones, as a URL's parameters. It leaves out empty strings.
func parameters(v any, extra map[string]any) url.Values {
	fields := map[string]any{}
	data, _ := json.Marshal(v) // strings, numbers and booleans cannot fail
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	_ = dec.Decode(&fields)
	values := url.Values{}
	for _, set := range []map[string]any{fields, extra} {
		for name, value := range set {
			list, ok := value.([]any)
			if !ok {
				list = []any{value}
			}
			for _, item := range list {
				if item != "" {
					values.Add(name, fmt.Sprint(item))
				}
			}
		}
	}
	return values
}
