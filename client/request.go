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

	"github.com/loam-memory/loam/internal/serve/api"
	"github.com/loam-memory/loam/memory"
)

// A request is a GET, or with a body, a POST. A body of bytes is sent as it is.
type request struct {
	path  string
	query url.Values
	body  any
}

// call makes a request and decodes its answer.
func call[T any](ctx context.Context, c *Client, caller memory.Caller, r request) (answer T, err error) {
	err = c.send(ctx, caller, r, func(body io.Reader) error {
		if err := json.NewDecoder(body).Decode(&answer); err != nil {
			return memory.Errorf(memory.ErrUnavailable, "the answer from %s is cut short, or is not Loam's: %w", c.base.Host, err)
		}
		return nil
	})
	return answer, err
}

// send makes a request, again if the server is unavailable, and gives a successful answer to read.
func (c *Client) send(ctx context.Context, caller memory.Caller, r request, read func(io.Reader) error) error {
	body, err := encode(r.body)
	if err != nil {
		return err
	}
	caller.RequestID = cmp.Or(caller.RequestID, rand.Text())
	deadline := time.Now().Add(c.opts.RetryFor)
	for pause := 25 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		req, err := c.newRequest(ctx, caller, r, body)
		if err != nil {
			return err
		}
		resp, err := c.http.Do(req)
		if err == nil && resp.StatusCode == http.StatusOK {
			defer resp.Body.Close()
			return read(resp.Body)
		}
		wait, err := c.failure(resp, err)
		wait = max(wait, pause)
		if !errors.Is(err, memory.ErrUnavailable) || time.Now().Add(wait).After(deadline) {
			return cmp.Or(ctx.Err(), err)
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func encode(body any) (data []byte, err error) {
	switch body := body.(type) {
	case nil:
	case []byte:
		data = body
	default:
		if data, err = json.Marshal(body); err != nil {
			return nil, memory.Errorf(memory.ErrInvalid, "%w", err)
		}
		// The encoder writes this escape only in place of bytes that are not UTF-8.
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
		"Content-Type": contentType, api.HeaderRequestID: caller.RequestID, api.HeaderWithin: caller.Within,
		api.HeaderTenant: caller.Tenant, api.HeaderUser: caller.User, api.HeaderAgent: caller.Agent, api.HeaderSession: caller.Session,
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

// failure returns the error of a request that did not succeed, and how long the
// server asks the client to wait.
func (c *Client) failure(resp *http.Response, err error) (time.Duration, error) {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return 0, memory.Errorf(memory.ErrUnavailable, "cannot reach the server at %s: %w", c.base.Host, failed.Err)
	}
	defer resp.Body.Close()
	seconds, _ := strconv.Atoi(resp.Header.Get("Retry-After"))
	var p api.Problem
	if json.NewDecoder(io.LimitReader(resp.Body, 1<<20)).Decode(&p) == nil && p.Detail != "" {
		return time.Duration(seconds) * time.Second, &p
	}
	kind := memory.ErrInvalid
	if resp.StatusCode >= http.StatusInternalServerError || resp.StatusCode == http.StatusTooManyRequests {
		kind = memory.ErrUnavailable // a proxy, whose node is down
	}
	return time.Duration(seconds) * time.Second, memory.Errorf(kind, "%s answered %s, and not as a Loam server does; check its address, and whether it takes https", c.base.Host, resp.Status)
}

// parameters returns the JSON fields of a value, and more, as a URL's parameters.
func parameters(v any, more map[string]any) url.Values {
	fields := map[string]any{}
	data, _ := json.Marshal(v) // strings, numbers and booleans cannot fail
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	_ = dec.Decode(&fields)
	values := url.Values{}
	for _, set := range []map[string]any{fields, more} {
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
