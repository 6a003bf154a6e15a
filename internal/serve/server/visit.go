package server

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"strconv"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/meter"
	"github.com/loam-memory/loam/internal/serve/api"
	"github.com/loam-memory/loam/memory"
)

// A visit is one request: who makes it, and how it goes.
type visit struct {
	http.ResponseWriter
	status  int
	failure error // an error that is the server's fault, to be logged

	room      *room
	answering bool   // the handler has begun to write
	answer    *spool // nil if the answer goes straight to the client
	answerErr error

	keyID  string
	caller memory.Caller
	home   core.Home // for what names no scope
}

type visitKey struct{}

func visitOf(ctx context.Context) *visit { return ctx.Value(visitKey{}).(*visit) }

// observe logs and counts each request. It logs neither the URL nor an error that
// the caller caused, since either could hold a memory's text.
func (s *Server) observe(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		began := time.Now()
		v := &visit{ResponseWriter: w, status: http.StatusOK, room: &room{capacity: s.capacity}}
		defer v.release()
		r = r.WithContext(meter.With(context.WithValue(r.Context(), visitKey{}, v), v.room))
		defer func() {
			took := time.Since(began)
			s.metrics.requests.WithLabelValues(r.Pattern, strconv.Itoa(v.status)).Inc()
			s.metrics.seconds.WithLabelValues(r.Pattern).Observe(took.Seconds())
			level := slog.LevelInfo
			attrs := []any{"route", r.Pattern, "status", v.status, "ms", took.Seconds() * 1000, "key_id", v.keyID}
			if v.failure != nil && r.Context().Err() == nil {
				level = slog.LevelError
				attrs = append(attrs, "error", v.failure)
			}
			s.log.Log(r.Context(), level, "request", attrs...)
		}()
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		next.ServeHTTP(v, r)
		v.sendAnswer()
	})
}

// fail returns err as a problem, and keeps it for the log if it is the server's own.
func (v *visit) fail(err error) *api.Problem {
	p := api.ProblemOf(err)
	if p.Status >= http.StatusInternalServerError {
		v.failure = err
	}
	if errors.Is(err, memory.ErrIdentityRequired) {
		p.Detail += "; Loam-Session names the session, and the user is the key's (loam keys create --user) or Loam-User"
	}
	return p
}

// placed returns the draft with its scope and privacy decided by the visit's home.
func (v *visit) placed(d loam.Draft) loam.Draft {
	d.Scope, d.Private = v.home.Place(d.Scope, d.Private)
	return d
}
