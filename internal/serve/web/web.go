// Package web is the server's web page: what the agents know, why, and how it changed. It is
// rendered here, and works without its script.
package web

import (
	"bytes"
	"context"
	"embed"
	"html/template"
	"net/http"
	"strings"
	"sync"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/meter"
	"github.com/loam-memory/loam/internal/serve/signin"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/promote"
)

//go:embed templates static
var files embed.FS

// Config is what the pages need of their server.
type Config struct {
	Engine *loam.Engine
	// Admit applies the API's rules to a request, and returns its caller. The key may be empty.
	Admit func(w http.ResponseWriter, r *http.Request, key string) (memory.Caller, error)
	// Issuer is the server's identity provider, or nil. Admit takes its access tokens as keys.
	Issuer *signin.Issuer
	// Run does a page's work. If that returns [meter.ErrBusy], Run waits for room and does it again.
	Run func(ctx context.Context, work func(context.Context) error) error
	// Lint returns a tenant's rules for promotion.
	Lint func(tenant string) (promote.Options, error)
	// Failed is told of a failure that is the server's own.
	Failed func(*http.Request, error)
}

// MaxFormBytes is the limit on a form.
const MaxFormBytes = 4 * memory.MaxTextBytes

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(functions).ParseFS(files, "templates/*.html"))
})

// A Mux takes routes as an [http.ServeMux] does.
type Mux interface {
	Handle(pattern string, handler http.Handler)
}

// Mount adds the pages to a mux.
func Mount(mux Mux, cfg Config) {
	s := &site{Config: cfg}
	mux.Handle("GET /static/{file}", http.FileServerFS(files))
	for route, page := range map[string]func(*visit) error{
		"GET /{$}":       (*visit).search,
		"GET /m/{id}":    (*visit).memory,
		"POST /m/{id}":   (*visit).revise,
		"GET /review":    (*visit).review,
		"POST /review":   (*visit).settle,
		"GET /promotion": (*visit).promotion,
		"GET /changes":   (*visit).changes,
		"GET /profile":   (*visit).profile,
		"GET /briefing":  (*visit).briefing,
		"GET /overview":  (*visit).overview,
		"GET /scopes":    (*visit).scopes,
		"GET /new":       (*visit).addForm,
		"POST /new":      (*visit).add,
		"GET /merge":     (*visit).mergeForm,
		"POST /merge":    (*visit).merge,
	} {
		mux.Handle(route, s.serve(func(v *visit) error { return v.admitted(page) }))
	}
	mux.Handle("GET /sign-in", s.serve(func(v *visit) error { return v.admitted((*visit).signInPage) }))
	mux.Handle("POST /sign-in", s.serve((*visit).signIn))
	mux.Handle("POST /sign-out", s.serve((*visit).signOut))
	if s.HasIssuer() {
		mux.Handle("GET "+startPath, s.serve((*visit).goToIssuer))
		mux.Handle("GET "+signin.CallbackPath, s.serve((*visit).returnFromIssuer))
	}
}

type site struct {
	Config
}

// A visit is one request. Its exported fields and methods are what every template may use.
type visit struct {
	*site
	w      http.ResponseWriter
	r      *http.Request
	status int
	// outOfDate says that a form has come without the browser's present token, and must not be carried out.
	outOfDate bool

	Caller   memory.Caller
	SignedIn bool
	// Lost says that the address has no page. Nobody has been admitted, but the other pages are offered.
	Lost bool
	// Token must come back with each form, beside its cookie. Another site cannot read it.
	Token   string
	Title   string
	Problem string
	Data    any
}

func (s *site) serve(page func(*visit) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Body = http.MaxBytesReader(w, r.Body, MaxFormBytes)
		v := s.newVisit(w, r)
		err := v.readForm()
		if err == nil {
			err = page(v)
		}
		if err != nil {
			v.refuse(err)
			v.showProblem()
		}
	})
}

func (s *site) newVisit(w http.ResponseWriter, r *http.Request) *visit {
	w.Header().Set("Content-Security-Policy", contentPolicy)
	w.Header().Set("Referrer-Policy", "same-origin")
	return &visit{site: s, w: w, r: r, status: http.StatusOK}
}

// Form returns what was sent for a field, so that a form that was refused loses nothing.
func (v *visit) Form(name string) string {
	return strings.TrimSpace(strings.ReplaceAll(v.r.FormValue(name), "\r\n", "\n"))
}

// home returns the home of the key that the browser has signed in with.
func (v *visit) home() core.Home { return core.HomeIn(v.Caller.Within) }

// At reports whether this is the page at a path.
func (v *visit) At(path string) bool { return v.r.URL.Path == path }

// Writes reports whether the caller may change anything.
func (v *visit) Writes() bool { return v.Caller.Tenant != "" && v.Caller.Role != memory.Reader }

func (v *visit) redirect(to string) error {
	http.Redirect(v.w, v.r, to, http.StatusSeeOther)
	return nil
}

func (v *visit) render(name, title string, data any) error {
	page := meteredBuffer{ctx: v.r.Context()}
	v.Title, v.Data = title, data
	if err := templates().ExecuteTemplate(&page, name+".html", v); err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(v.status)
	_, _ = page.written.WriteTo(v.w) // the browser has gone
	return nil
}

// A meteredBuffer counts a page against its request's bound, since escaping can make it five times its text.
type meteredBuffer struct {
	ctx     context.Context
	written bytes.Buffer
}

func (b *meteredBuffer) Write(data []byte) (int, error) {
	if err := meter.Hold(b.ctx, b.written.Len()+len(data)); err != nil {
		return 0, err
	}
	return b.written.Write(data)
}
