package hub

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/loam-memory/loam/memory"
)

const (
	maxAttempts  = 4
	stallTimeout = 30 * time.Second // of silence, before a connection is given up
)

// A temporaryError is a failure that is worth another attempt.
type temporaryError struct{ error }

// retry repeats attempt while it fails with a [temporaryError], and returns the last error without that mark.
func (r *repo) retry(ctx context.Context, attempt func() error) error {
	operation := func() (struct{}, error) {
		err := attempt()
		temporary, ok := errors.AsType[temporaryError](err)
		if !ok {
			return struct{}{}, backoff.Permanent(err)
		}
		if limit, ok := errors.AsType[rateLimitError](temporary.error); ok {
			err = errors.Join(err, &backoff.RetryAfterError{Duration: limit.wait})
		}
		return struct{}{}, err
	}
	notify := func(err error, pause time.Duration) {
		if _, limited := errors.AsType[*backoff.RetryAfterError](err); limited && r.waiting != nil {
			r.waiting(pause)
		}
	}
	pauses := &backoff.ExponentialBackOff{InitialInterval: r.pause, Multiplier: 2, MaxInterval: time.Minute}
	// One attempt may be a long download, so only the number of attempts is limited.
	_, err := backoff.Retry(ctx, operation,
		backoff.WithBackOff(pauses), backoff.WithNotify(notify), backoff.WithMaxTries(maxAttempts), backoff.WithMaxElapsedTime(0))
	if temporary, ok := errors.AsType[temporaryError](err); ok {
		return cmp.Or(ctx.Err(), temporary.error)
	}
	return err
}

// A receiver reads a successful response. It must read the body through body, which notices a stall.
type receiver func(resp *http.Response, body io.Reader) error

// request asks for path from an offset, and passes a successful response to read. Failures of
// the connection, including those that read gets from the body, are temporary.
func (r *repo) request(ctx context.Context, method, path string, offset int64, read receiver) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallTimeout, func() { cancel(errors.New("it stopped answering")) })
	defer stall.Stop()
	connectionError := func(err error) error {
		if failed, ok := errors.AsType[*url.Error](err); ok {
			err = failed.Err // without the URL, which may be signed
		}
		return temporaryError{memory.Errorf(memory.ErrUnavailable,
			"cannot download %s from %s: %w; check the network and pull again, or use a model in a local folder",
			r.name, r.base.Host, cmp.Or(context.Cause(ctx), err))}
	}

	req, err := http.NewRequestWithContext(ctx, method, r.base.JoinPath(path).String(), nil)
	if err != nil {
		return err
	}
	req.Header.Set("Accept-Encoding", "identity") // sizes and offsets are those of the file
	if r.token != "" {
		req.Header.Set("Authorization", "Bearer "+r.token)
	}
	if offset > 0 {
		req.Header.Set("Range", "bytes="+strconv.FormatInt(offset, 10)+"-")
	}
	resp, err := r.http.Do(req)
	if err != nil {
		return connectionError(err)
	}
	defer resp.Body.Close()
	if err := r.refusal(resp); err != nil {
		return err
	}
	return read(resp, readFunc(func(p []byte) (int, error) {
		stall.Reset(stallTimeout)
		n, err := resp.Body.Read(p)
		if err != nil && !errors.Is(err, io.EOF) {
			err = connectionError(err)
		}
		return n, err
	}))
}

type readFunc func([]byte) (int, error)

func (f readFunc) Read(p []byte) (int, error) { return f(p) }

// refusal returns the error that an answer amounts to, if any. It does not quote the
// body, which could echo the token.
func (r *repo) refusal(resp *http.Response) error {
	if err := rateLimit(resp); err != nil {
		return err
	}
	status := resp.StatusCode
	code := resp.Header.Get("X-Error-Code")
	host := resp.Request.URL.Host
	switch {
	case status < 300 || status < 400 && resp.Request.Method == http.MethodHead:
		return nil
	case code == "GatedRepo":
		return memory.Errorf(memory.ErrForbidden,
			"%s is gated; accept its terms on %s, and set HF_TOKEN to a token of that account", r.name, host)
	// The Hub does not tell a stranger whether a model is missing or private.
	case status == http.StatusNotFound || code == "RepoNotFound" || status == http.StatusUnauthorized && r.token == "":
		return memory.Errorf(memory.ErrNotFound, "%s was not found on %s; check the name, or set HF_TOKEN if it is private", r.name, host)
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return memory.Errorf(memory.ErrForbidden,
			"%s refused access to %s (%d); check the name, and that HF_TOKEN or the saved token may read it", host, r.name, status)
	case status >= 500 || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout:
		return temporaryError{memory.Errorf(memory.ErrUnavailable,
			"%s answered %d %s; pull again later", host, status, http.StatusText(status))}
	}
	return r.notHub()
}
