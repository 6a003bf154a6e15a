// Package server serves an engine over HTTP: a REST API under /v1, MCP at /mcp, and the web page.
// A node keeps nothing but caches, so any number can share a store.
package server

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/conversation"
	"github.com/loam-memory/loam/internal/coding/anchor"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/serve/keys"
	"github.com/loam-memory/loam/internal/serve/mcp"
	"github.com/loam-memory/loam/internal/serve/signin"
	"github.com/loam-memory/loam/internal/serve/web"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
	"github.com/loam-memory/loam/promote"
	"github.com/loam-memory/loam/store"
)

// Config is what a server needs.
type Config struct {
	Store, Addr string
	// Engine configures the engine. Its Logger is required, and the server logs there too.
	Engine loam.Options
	// Summariser is for conversations.
	Summariser conversation.Summariser
	// Certificate and PrivateKey are PEM files. With them the server speaks TLS.
	Certificate, PrivateKey string
	// Local is the caller of every request until the first key is made, unless headers say otherwise.
	Local memory.Caller
	// Issuer, if set, is the identity provider whose access tokens are taken as keys are. Local is then nobody's caller.
	Issuer *signin.Issuer
	// Rate is the requests a second that this node allows each key or person, or 0 for any number.
	Rate float64
	// Retention returns the rules as they stand at the time.
	Retention func() (policy.Retention, error)
	// Lint, if set, returns the current options for promotion, which runs on LintSchedule, a cron expression.
	Lint         func() (promote.Options, error)
	LintSchedule string
	Version      string
}

// A Server is one node.
type Server struct {
	Config
	engine        *loam.Engine
	conversations *conversation.Memory
	store         store.Store
	keys          *keys.Ring
	log           *slog.Logger
	metrics       *metrics
	jobs          []scheduledJob
	listener      net.Listener
	url           string
	loopback      bool
	capacity      *capacity
	limiters      sync.Map // of *rate.Limiter, by key id
}

// Listen opens the store and the address. With no keys and no issuer, that must be on loopback.
func Listen(ctx context.Context, cfg Config) (_ *Server, err error) {
	s := &Server{Config: cfg, log: cfg.Engine.Logger, metrics: newMetrics(), capacity: newCapacity()}
	s.metrics.registry.MustRegister(&trend{server: s})
	if !s.capacity.disk.isWritable {
		s.log.Warn("cannot make temporary files, so a slow client can keep others waiting; set TMPDIR to a folder that can be written")
	}
	s.jobs = []scheduledJob{s.retention()}
	if cfg.Lint != nil {
		linting, err := s.linting()
		if err != nil {
			return nil, err
		}
		s.jobs = append(s.jobs, linting)
	}
	if s.store, err = store.Open(ctx, cfg.Store); err != nil {
		return nil, err
	}
	s.engine = loam.New(s.store, cfg.Engine)
	core.Of(s.engine).CheckCode = anchor.CheckAt
	s.keys = keys.New(s.store)
	s.conversations, err = conversation.New(s.engine, conversation.Options{Summariser: cfg.Summariser})
	if err == nil {
		err = s.listen(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, s.engine.Close())
	}
	return s, nil
}

func (s *Server) listen(ctx context.Context) error {
	addr, err := net.ResolveTCPAddr("tcp", s.Addr)
	if err != nil {
		return memory.Errorf(memory.ErrInvalid, "%w; the form is host:port", err)
	}
	s.loopback = addr.IP.IsLoopback()
	locked, err := s.keys.Locked(ctx)
	if err != nil {
		return err
	}
	if !locked && s.Issuer == nil && !s.loopback {
		return memory.Errorf(memory.ErrForbidden,
			"with no API keys, the server listens on loopback only, not on %s; make one first with 'loam keys create'", s.Addr)
	}
	var certificates []tls.Certificate
	if s.Certificate != "" {
		certificate, err := tls.LoadX509KeyPair(s.Certificate, s.PrivateKey)
		if err != nil {
			return fmt.Errorf("cannot load the TLS certificate: %w", err)
		}
		certificates = append(certificates, certificate)
	}
	if s.listener, err = net.ListenTCP("tcp", addr); err != nil {
		return err
	}
	s.url = "http://" + s.listener.Addr().String()
	if certificates != nil {
		s.url = "https://" + s.listener.Addr().String()
		s.listener = tls.NewListener(s.listener, &tls.Config{Certificates: certificates})
	} else if !s.loopback {
		s.log.Warn("keys and memories cross the network in the clear, unless a proxy adds TLS")
	}
	return nil
}

// URL returns the address that the server listens on.
func (s *Server) URL() string { return s.url }

// Serve serves until ctx is done, gives the requests under way 30 seconds to finish,
// and closes the store.
func (s *Server) Serve(ctx context.Context) error {
	srv := &http.Server{
		Handler: s.handler(), ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelDebug), MaxHeaderBytes: maxHeaderBytes,
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: longestTransfer, WriteTimeout: 10 * time.Minute, IdleTimeout: 2 * time.Minute,
	}
	ctx, stop := context.WithCancel(ctx)
	jobs := s.startJobs()
	var wg sync.WaitGroup
	if s.Issuer != nil {
		wg.Go(func() { s.probeIssuer(ctx) })
	}
	wg.Go(func() {
		<-ctx.Done()
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 30*time.Second)
		defer cancel()
		if srv.Shutdown(grace) != nil {
			srv.Close()
		}
	})
	err := srv.Serve(s.listener)
	stop()
	jobs.Close()
	wg.Wait()
	if errors.Is(err, http.ErrServerClosed) {
		err = nil
	}
	return cmp.Or(err, s.conversations.Close(), s.engine.Close())
}

const (
	mcpPath        = "/mcp"
	maxHeaderBytes = 64 << 10
)

func (s *Server) handler() http.Handler {
	mux := http.NewServeMux()
	s.routes(mux)
	mcpRoute := route{pattern: mcpPath}
	mux.Handle(mcpPath, s.guard(mcpRoute, mcp.Handler(func(r *http.Request) (mcp.Config, core.Home) {
		v := visitOf(r.Context())
		caller := v.caller
		caller.RequestID = "" // one request can hold several calls
		gate := mcp.RequestGate(r.Context(), v.room.run)
		return mcp.Config{Engine: s.engine, Caller: caller, Version: s.Version, Gate: gate}, v.home
	})))
	web.Mount(mux, web.Config{
		Engine: s.engine, Admit: s.admitBrowser, Issuer: s.Issuer, Lint: s.lintOptions,
		Run: func(ctx context.Context, work func(context.Context) error) error {
			return visitOf(ctx).room.run(ctx, work)
		},
		Failed: func(r *http.Request, err error) { visitOf(r.Context()).failure = err },
	})
	if s.Issuer != nil {
		s.Issuer.Publish(mux, "")
		s.Issuer.Publish(mux, mcpPath)
	}
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET /readyz", s.ready)
	mux.Handle("GET /metrics", s.metrics.handler())
	mux.Handle("/", unrouted(mux))
	return s.observe(s.limitForms(mux))
}

func (s *Server) ready(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), 2*time.Second)
	defer cancel()
	if _, err := s.keys.Locked(ctx); err != nil {
		visitOf(ctx).failure = err
		refuse(w, errStoreDown)
		return
	}
	damaged, err := core.Of(s.engine).HasDamage(ctx)
	switch {
	case err != nil:
		visitOf(ctx).failure = err
		refuse(w, errStoreDown)
	case damaged: // still a 200, or one bad row would take every node away from every tenant
		fmt.Fprintln(w, "degraded: part of the store is damaged, and the rest is served; run 'loam doctor'")
	default:
		fmt.Fprintln(w, "ok")
	}
}
