package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/client"
	"github.com/loam-memory/loam/embedding"
	"github.com/loam-memory/loam/internal/coding/workspace"
	"github.com/loam-memory/loam/internal/core/storemark"
	"github.com/loam-memory/loam/internal/serve/api"
	"github.com/loam-memory/loam/memory"
)

// An app is one run of the command: its terminal, its settings, and what it has opened.
type app struct {
	ctx      context.Context
	stdin    io.Reader
	out, err *printer
	settings settings
	json     bool
	started  bool // the arguments were understood

	hookEvent   *atomic.Pointer[string] // its name, once a hook has read it
	longRunning bool                    // it embeds in the background, and not before it exits

	engine    api.Engine
	local     *loam.Engine // the same, unless that is a server
	embedder  embedding.Embedder
	fresh     bool // opening the store created its file
	workspace workspace.Workspace
}

// withEngine makes a command's work run with the store open.
func (a *app) withEngine(work func(args []string) error) func([]string) error {
	return func(args []string) error {
		if err := a.open(); err != nil {
			return err
		}
		return work(args)
	}
}

// open connects to the server if one is set, and else opens the store.
func (a *app) open() error {
	s := &a.settings
	if s.Server != "" {
		remote, err := client.New(s.Server, client.Options{APIKey: s.APIKey})
		if err == nil {
			a.engine = remote
		}
		return err
	}
	_, err := a.openStore()
	return err
}

func (a *app) openStore() (*loam.Engine, error) {
	a.fresh = a.storeMissing()
	opts, err := a.options()
	if err != nil {
		return nil, err
	}
	if a.local, err = loam.Open(a.ctx, a.settings.Store, opts); err == nil {
		a.engine, a.embedder = a.local, opts.Embedder
	}
	return a.local, err
}

// lookAtStoreFile notes a store that has been cut to nothing, before any command makes a new one of it.
func (a *app) lookAtStoreFile() {
	s := &a.settings
	path := s.Store
	if rest, ok := strings.CutPrefix(path, "sqlite:"); ok {
		path = strings.TrimPrefix(rest, "//")
	} else if !s.isPath() {
		return
	}
	if path, err := filepath.Abs(path); err == nil && s.home != "" {
		storemark.For(s.cacheDir(), path).BeforeOpen()
	}
}

// storeMissing reports whether the store is a file that does not exist yet.
func (a *app) storeMissing() bool {
	_, err := os.Stat(a.settings.Store)
	return a.settings.isPath() && errors.Is(err, fs.ErrNotExist)
}

// needStore keeps a mistyped path from passing for an empty store.
func (a *app) needStore(to string) error {
	if a.storeMissing() {
		return fmt.Errorf("there is no store to %s at %s", to, a.settings.Store)
	}
	return nil
}

// noteFresh is for the commands that report on the whole store.
func (a *app) noteFresh() {
	if a.fresh {
		a.notef("the store %s did not exist until now", a.settings.Store)
	}
}

func (a *app) options() (opts loam.Options, err error) {
	s := &a.settings
	opts = loam.Options{KeepSecrets: s.KeepSecrets, Logger: a.logger(), EmbedOnDemand: !a.longRunning}
	if s.Store != "inmem:" {
		opts.CacheDir = s.cacheDir()
	}
	opts.Reranker = s.newReranker()
	opts.Embedder, err = s.newEmbedder()
	return opts, err
}

// noteDamaged follows an answer that lacks n damaged memories. It is said with --json too.
func (a *app) noteDamaged(n int) {
	if n > 0 {
		a.notef("%s in the store, and left out; run 'loam doctor'", count(n, "memory here is damaged", "memories here are damaged"))
	}
}

// noteLocal is for the commands that a server does not offer.
func (a *app) noteLocal() {
	if a.settings.Server != "" {
		a.notef("this works on the store %s, not on the server", a.settings.storeName())
	}
}

func (a *app) close() error {
	if a.engine == nil {
		return nil
	}
	if _, isLocal := a.embedder.(*lazyModel); isLocal && !a.longRunning {
		a.embedOwnWrites()
	}
	return a.engine.Close()
}

func (a *app) logger() *slog.Logger {
	return slog.New(slog.NewTextHandler(a.err.w, &slog.HandlerOptions{Level: a.settings.level}))
}

func (a *app) caller() memory.Caller {
	s := &a.settings
	caller := memory.Caller{Tenant: s.Tenant, User: s.User, Agent: cmp.Or(s.Agent, "cli"), Session: s.Session}
	if s.Server != "" { // the key says who is calling; only a name that was asked for is sent, to be checked
		caller.Tenant, caller.User = s.named.Tenant, s.named.User
	}
	return caller
}

// inScope is withEngine for work that needs the workspace too.
func (a *app) inScope(work func(args []string) error) func([]string) error {
	return func(args []string) error {
		if err := a.locate(); err != nil {
			return err
		}
		return a.withEngine(work)(args)
	}
}

// locate takes the scope that was given, or else that of the current folder.
func (a *app) locate() error { return a.locateIn(".") }

func (a *app) locateIn(dir string) (err error) {
	if a.workspace.Scope = a.settings.scope; a.workspace.Scope == "" {
		a.workspace, err = workspace.Find(a.ctx, dir)
	}
	if a.workspace.Personal && a.settings.Server != "" { // the server does the same, unless the key has a scope
		a.workspace = workspace.Workspace{}
	}
	return err
}

// wrote follows a write to the workspace's scope.
func (a *app) wrote() {
	if note := a.workspace.Pin(a.ctx); note != "" {
		a.notef("%s", note)
	}
}

// notef tells the user something that is not the result.
func (a *app) notef(format string, args ...any) {
	a.err.printf("loam: %s\n", inert(fmt.Sprintf(format, args...)))
}

// print prints a command's result as JSON, or else calls forPeople.
func (a *app) print(result any, forPeople func()) error {
	if !a.json {
		forPeople()
		return nil
	}
	enc := json.NewEncoder(a.out.w)
	enc.SetEscapeHTML(false)
	if a.out.terminal {
		enc.SetIndent("", "  ")
	}
	return enc.Encode(result)
}
