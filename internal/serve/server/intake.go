package server

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"time"

	"github.com/loam-memory/loam/internal/meter"
	"github.com/loam-memory/loam/internal/serve/api"
	"github.com/loam-memory/loam/internal/serve/mcp"
	"github.com/loam-memory/loam/internal/serve/web"
)

// bytesPerValue is about what a JSON value takes once it has been decoded and validated.
const bytesPerValue = 256

var errCannotSpool = api.NewProblem(http.StatusServiceUnavailable, "the server cannot write its temporary files; try again")

// takeIn gets a request that has been admitted ready for its handler. It checks the role, receives
// the body, waits for room and checks the body's size, all before anything is decoded.
func (s *Server) takeIn(r *http.Request, rt route) error {
	ctx := r.Context()
	v := visitOf(ctx)
	if err := rt.checkRole(v.caller.Role); err != nil {
		return err
	}
	const limit = api.MaxBodyBytes // admit has refused a longer Content-Length
	data, err := v.receive(r, v.caller.Tenant, limit, func(size int) error {
		if err := v.room.enter(ctx, v.caller.Tenant); err != nil {
			return err
		}
		if size > meter.SmallBytes {
			return v.room.grow(ctx)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if len(data) > limit {
		return bodyTooLarge(limit)
	}
	r.Body = io.NopCloser(bytes.NewReader(data))

	values := 0
	if !rt.takesFile {
		values, err = api.CountValues(data, cmp.Or(rt.maxItems, api.MaxListItems))
		if err != nil {
			return err
		}
	}
	if rt.large || values*bytesPerValue > meter.SmallBytes {
		if err := v.room.grow(ctx); err != nil {
			return err
		}
	}
	if rt.pattern == mcpPath {
		return s.takeInMessages(v, data)
	}
	return nil
}

// receive returns a request's body, or its first limit+1 bytes if it is longer. It spools the body, and only
// then calls makeRoom, which waits for the places that so many bytes of memory need.
func (v *visit) receive(r *http.Request, tenant string, limit int, makeRoom func(size int) error) ([]byte, error) {
	if r.ContentLength == 0 {
		return nil, makeRoom(0)
	}
	if !v.room.capacity.disk.isWritable { // the body goes straight to memory, so the room must come first
		expected := int(r.ContentLength)
		if expected < 0 {
			expected = limit
		}
		if err := makeRoom(expected); err != nil {
			return nil, err
		}
	}
	body := v.newSpool(tenant, v.controller().SetReadDeadline)
	data, err := v.receiveThrough(body, io.LimitReader(r.Body, int64(limit)+1), makeRoom)
	if wasDropped := body.close(); wasDropped {
		v.Header().Set("Connection", "close") // an interrupted connection cannot serve another request
		return nil, errNoPlace
	}
	return data, err
}

func (v *visit) receiveThrough(body *spool, from io.Reader, makeRoom func(size int) error) ([]byte, error) {
	deadline := time.Now().Add(v.room.capacity.transferTime)
	_ = v.controller().SetReadDeadline(deadline) // if the connection has gone, the read fails too
	if _, err := io.CopyBuffer(body, from, make([]byte, 8<<10)); err != nil {
		return nil, v.receiveProblem(err)
	}
	if err := makeRoom(body.size); err != nil {
		return nil, err
	}
	data := make([]byte, body.size)
	if _, err := io.ReadFull(body.reader(), data); err != nil {
		return nil, v.receiveProblem(err)
	}
	return data, nil
}

func (v *visit) receiveProblem(err error) *api.Problem {
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return api.NewProblem(http.StatusRequestTimeout, "the request's body took too long to arrive")
	}
	if errors.Is(err, fs.ErrClosed) { // the spool was dropped
		return errNoPlace
	}
	if _, fromFile := errors.AsType[*fs.PathError](err); fromFile {
		v.failure = err
		return errCannotSpool
	}
	return api.NewProblem(http.StatusBadRequest, "the request's body is cut short")
}

func bodyTooLarge(limit int) *api.Problem {
	detail := fmt.Sprintf("the request is over the limit of %d MiB (%d bytes); split it up", limit>>20, limit)
	return api.NewProblem(http.StatusRequestEntityTooLarge, detail)
}

// takeInMessages counts each message of an MCP batch against the key's rate. A request for a
// stream of notifications gives back its place, since it lasts for as long as its client runs.
func (s *Server) takeInMessages(v *visit, data []byte) error {
	messages, err := mcp.Split(data)
	if err != nil {
		return err
	}
	listens, err := mcp.Listens(messages)
	if err != nil {
		return err
	}
	if listens {
		v.room.leave()
	}
	if len(messages) > 1 {
		return s.throttle(v, len(messages)-1) // one was counted when the request was admitted
	}
	return nil
}

// limitForms makes a long form of the web page wait for a place, since the page reads a form before
// it admits the sender. Senders without a valid key all have one share.
func (s *Server) limitForms(next http.Handler) http.Handler {
	const shortForm = 64 << 10
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		isLong := r.ContentLength < 0 || r.ContentLength > shortForm
		if isForAPI(r) || !isLong {
			next.ServeHTTP(w, r)
			return
		}
		v := visitOf(r.Context())
		tenant := s.tenantOfBrowser(r)
		data, err := v.receive(r, tenant, web.MaxFormBytes, func(int) error { return v.room.enterWithForm(r.Context(), tenant) })
		if err != nil {
			refuseAnyone(w, r, api.ProblemOf(err))
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(data))
		next.ServeHTTP(w, r)
		// The request lives on while its answer is sent, when it has no place for the form.
		r.Body = http.NoBody
		r.Form, r.PostForm = nil, nil
	})
}

// tenantOfBrowser returns the tenant of the key that a browser has signed in with, or "".
func (s *Server) tenantOfBrowser(r *http.Request) string {
	token := web.KeyOf(r)
	if token == "" {
		return ""
	}
	key, err := s.keyOf(r.Context(), token)
	if err != nil {
		return ""
	}
	return key.Tenant
}
