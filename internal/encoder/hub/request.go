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

	"github.com/loam-memory/loam/memory"
)

const (
	attempts     = 4
	stallTimeout = 30 * time.Second // of silence, before a connection is given up
)

// A transient error is one that another attempt may not meet.
type transient struct{ error }

func (r *repo) retry(ctx context.Context, attempt func() error) error {
	for n := 1; ; n++ {
		err := attempt()
		failure, ok := errors.AsType[transient](err)
		if !ok {
			return err
		}
		if n == attempts {
			return cmp.Or(ctx.Err(), failure.error)
		}
		select {
		case <-time.After(r.pause << (n - 1)):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// request asks for path from an offset, and passes a good answer to read. Failures of
// the connection, including those that body returns, are transient.
func (r *repo) request(ctx context.Context, method, path string, offset int64, read func(resp *http.Response, body io.Reader) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallTimeout, func() { cancel(errors.New("it stopped answering")) })
	defer stall.Stop()
	lost := func(err error) error {
		if failed, ok := errors.AsType[*url.Error](err); ok {
			err = failed.Err // without the URL, which may be signed
		}
		return transient{memory.Errorf(memory.ErrUnavailable, "cannot download %s from %s: %w; check the network and pull again, or use a model in a local folder",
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
		return lost(err)
	}
	defer resp.Body.Close()
	if err := r.refusal(resp); err != nil {
		return err
	}
	return read(resp, readFunc(func(p []byte) (int, error) {
		stall.Reset(stallTimeout)
		n, err := resp.Body.Read(p)
		if err != nil && !errors.Is(err, io.EOF) {
			err = lost(err)
		}
		return n, err
	}))
}

type readFunc func([]byte) (int, error)

func (f readFunc) Read(p []byte) (int, error) { return f(p) }

// refusal returns the error that an answer amounts to, if any. It does not quote the
// body, which could echo the token.
func (r *repo) refusal(resp *http.Response) error {
	status, code, host := resp.StatusCode, resp.Header.Get("X-Error-Code"), resp.Request.URL.Host
	switch {
	case status < 300 || status < 400 && resp.Request.Method == http.MethodHead:
		return nil
	case code == "GatedRepo":
		return memory.Errorf(memory.ErrForbidden, "%s is gated; accept its terms on %s, and set HF_TOKEN to a token of that account", r.name, host)
	// The Hub does not tell a stranger whether a model is missing or private.
	case status == http.StatusNotFound || code == "RepoNotFound" || status == http.StatusUnauthorized && r.token == "":
		return memory.Errorf(memory.ErrNotFound, "%s was not found on %s; check the name, or set HF_TOKEN if it is private", r.name, host)
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return memory.Errorf(memory.ErrForbidden, "%s refused access to %s (%d); check the name, and that HF_TOKEN may read it", host, r.name, status)
	case status >= 500 || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout:
		return transient{memory.Errorf(memory.ErrUnavailable, "%s answered %d %s; pull again later", host, status, http.StatusText(status))}
	}
	return r.notHub()
}
