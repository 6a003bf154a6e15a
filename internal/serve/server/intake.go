package server

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/loam-memory/loam/internal/meter"
	"github.com/loam-memory/loam/internal/serve/api"
	"github.com/loam-memory/loam/internal/serve/mcp"
	"github.com/loam-memory/loam/internal/serve/web"
)

// bytesPerValue is about what a JSON value takes once it has been decoded and validated.
const bytesPerValue = 256

// takeIn gets a request that has been admitted ready for its handler. It checks the role, waits for
// room, and reads the body and checks its size, all before anything is decoded.
func (s *Server) takeIn(r *http.Request, needs demand) error {
	ctx := r.Context()
	v := visitOf(ctx)
	if err := needs.checkRole(v.caller.Role); err != nil {
		return err
	}
	if err := v.room.enter(ctx, v.caller.Tenant); err != nil {
		return err
	}
	limit := api.MaxBodyBytes
	if r.Pattern == mcpRoute {
		limit = mcp.MaxMessageBytes
	}
	data, err := v.readBody(r, limit)
	if err != nil {
		return err
	}
	r.Body = io.NopCloser(bytes.NewReader(data))

	values := 0
	if r.Pattern != importRoute { // a file, which is read a row at a time
		if values, err = api.CountValues(data, cmp.Or(needs.maxItems, api.MaxListItems)); err != nil {
			return err
		}
	}
	if needs.large || values*bytesPerValue > meter.SmallBytes {
		if err := v.room.grow(ctx); err != nil {
			return err
		}
	}
	if r.Pattern == mcpRoute {
		return s.takeInMessages(v, data)
	}
	return nil
}

// readBody returns a request's body. It waits for room before it reads more than a small request may hold.
func (v *visit) readBody(r *http.Request, limit int) ([]byte, error) {
	if r.ContentLength == 0 {
		return nil, nil
	}
	if r.ContentLength > int64(limit) {
		return nil, bodyTooLarge(limit)
	}
	var body bytes.Buffer
	if r.ContentLength <= meter.SmallBytes { // or unknown
		if err := v.readUpTo(&body, r, meter.SmallBytes+1); err != nil {
			return nil, err
		}
		if body.Len() <= meter.SmallBytes {
			return body.Bytes(), nil
		}
	}
	if err := v.room.grow(r.Context()); err != nil {
		return nil, err
	}
	if err := v.readUpTo(&body, r, limit+1); err != nil {
		return nil, err
	}
	if body.Len() > limit {
		return nil, bodyTooLarge(limit)
	}
	return body.Bytes(), nil
}

// readUpTo reads until the request's body ends or the buffer holds size bytes.
func (v *visit) readUpTo(body *bytes.Buffer, r *http.Request, size int) error {
	v.allowTimeToSend()
	body.Grow(int(r.ContentLength) + bytes.MinRead)
	_, err := body.ReadFrom(io.LimitReader(r.Body, int64(size-body.Len())))
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return api.NewProblem(http.StatusRequestTimeout, "the request's body took too long to arrive")
	}
	if err != nil {
		return api.NewProblem(http.StatusBadRequest, "the request's body is cut short")
	}
	return nil
}

// allowTimeToSend starts the client's time for its body, so that waiting for a place takes none of it.
func (v *visit) allowTimeToSend() {
	deadline := time.Now().Add(v.room.capacity.transferTime)
	_ = http.NewResponseController(v).SetReadDeadline(deadline) // if the connection has gone, so will the read
}

func bodyTooLarge(limit int) *api.Problem {
	return api.NewProblem(http.StatusRequestEntityTooLarge, fmt.Sprintf("the request is over the limit of %d MiB; split it up", limit>>20))
}

// takeInMessages counts each message of an MCP batch against the key's rate.
func (s *Server) takeInMessages(v *visit, data []byte) error {
	messages, err := mcp.Split(data)
	if err != nil {
		return err
	}
	if len(messages) > 1 {
		return s.throttle(v, len(messages)-1) // one was counted when the request was admitted
	}
	if mcp.OnlyListens(data) { // it holds next to nothing, for as long as its client runs
		v.room.leave()
	}
	return nil
}

// limitForms makes a long form of the web page wait for a place, since the page reads a form before
// it admits the sender. Senders without a valid key all have one share.
func (s *Server) limitForms(next http.Handler) http.Handler {
	const shortForm = 64 << 10
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		isGuarded := r.URL.Path == mcpRoute || strings.HasPrefix(r.URL.Path, "/v1/")
		isLong := r.ContentLength < 0 || r.ContentLength > shortForm
		if isLong && !isGuarded {
			tenant := s.tenantOfBrowser(r)
			if !s.capacity.forms.take(r.Context(), tenant) {
				refuse(w, errNoPlace)
				return
			}
			defer s.capacity.forms.release(tenant)
			visitOf(r.Context()).allowTimeToSend()
		}
		next.ServeHTTP(w, r)
	})
}

// tenantOfBrowser returns the tenant of the key that a browser has signed in with, or "".
func (s *Server) tenantOfBrowser(r *http.Request) string {
	cookie, err := r.Cookie(web.KeyCookie)
	if err != nil {
		return ""
	}
	key, err := s.keys.Check(r.Context(), cookie.Value)
	if err != nil {
		return ""
	}
	return key.Tenant
}
