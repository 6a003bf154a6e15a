// Package web is the server's web page: what the agents know, why, and how it changed. It is
// rendered here, and works without its script.
package web

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"crypto/subtle"
	"embed"
	"errors"
	"html/template"
	"net/http"
	"net/url"
	"strings"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/api"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/promote"
)

//go:embed templates static
var files embed.FS

// Config is what the pages need of their server.
type Config struct {
	Engine *loam.Engine
	// Admit applies the API's rules to a request that comes with a key, or without.
	Admit func(w http.ResponseWriter, r *http.Request, key string) (memory.Caller, error)
	// Lint returns a tenant's rules for promotion.
	Lint func(tenant string) (promote.Options, error)
	// Failed is told of a failure that is the server's own.
	Failed func(*http.Request, error)
}

const (
	keyCookie, tokenCookie = "loam_key", "loam_token"

	contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

// Mount adds the pages to a mux.
func Mount(mux *http.ServeMux, cfg Config) {
	s := &site{Config: cfg, templates: template.Must(template.New("").Funcs(functions).ParseFS(files, "templates/*.html"))}
	mux.Handle("GET /static/{file}", http.FileServerFS(files))
	for route, page := range map[string]func(*visit) error{
		"GET /{$}": (*visit).search, "GET /m/{id}": (*visit).memory, "GET /review": (*visit).review, "GET /overview": (*visit).overview,
		"GET /new": (*visit).addForm, "POST /new": (*visit).add, "GET /merge": (*visit).mergeForm, "POST /merge": (*visit).merge,
		"POST /m/{id}": (*visit).revise,
	} {
		mux.Handle(route, s.serve(func(v *visit) error { return v.admitted(page) }))
	}
	mux.Handle("POST /sign-in", s.serve((*visit).signIn))
	mux.Handle("POST /sign-out", s.serve((*visit).signOut))
}

type site struct {
	Config
	templates *template.Template
}

// A visit is one request. Its exported fields and methods are what every template may use.
type visit struct {
	*site
	w      http.ResponseWriter
	r      *http.Request
	status int

	Caller   memory.Caller
	SignedIn bool
	// Token must come back with each form, beside its cookie. Another site cannot read it.
	Token   string
	Title   string
	Problem string
	Data    any
}

func (s *site) serve(page func(*visit) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", contentPolicy)
		w.Header().Set("Referrer-Policy", "same-origin")
		r.Body = http.MaxBytesReader(w, r.Body, 4*memory.MaxTextBytes)
		v := &visit{site: s, w: w, r: r, status: http.StatusOK}
		err := v.checkToken()
		if err == nil {
			err = page(v)
		}
		if err != nil {
			v.refuse(err)
			if err := v.render("problem", http.StatusText(v.status), nil); err != nil {
				http.Error(w, "the page cannot be shown", http.StatusInternalServerError)
			}
		}
	})
}

func (v *visit) checkToken() error {
	sent := v.cookie(tokenCookie)
	if v.Token = sent; sent == "" {
		v.Token = rand.Text()
		v.setCookie(tokenCookie, v.Token)
	}
	if err := v.r.ParseForm(); err != nil {
		return memory.Errorf(memory.ErrInvalid, "the form cannot be read, or is too large")
	}
	forged := sent == "" || subtle.ConstantTimeCompare([]byte(sent), []byte(v.r.PostFormValue("token"))) != 1
	if v.r.Method == http.MethodPost && (forged || new(http.CrossOriginProtection).Check(v.r) != nil) {
		return memory.Errorf(memory.ErrForbidden, "this form is not from this page, or is out of date; go back, reload, and send it again")
	}
	return nil
}

func (v *visit) cookie(name string) string {
	if c, err := v.r.Cookie(name); err == nil {
		return c.Value
	}
	return ""
}

// setCookie sets one that ends with the browser's session, or with no value, deletes it.
func (v *visit) setCookie(name, value string) {
	c := &http.Cookie{Name: name, Value: value, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: v.r.TLS != nil || v.r.Header.Get("X-Forwarded-Proto") == "https"}
	if value == "" {
		c.MaxAge = -1
	}
	http.SetCookie(v.w, c)
}

func (v *visit) admitted(page func(*visit) error) error {
	key := v.cookie(keyCookie)
	caller, err := v.Admit(v.w, v.r, key)
	if errors.Is(err, memory.ErrIdentityRequired) {
		if v.status = http.StatusUnauthorized; key != "" {
			v.setCookie(keyCookie, "")
			v.refuse(err)
		}
		return v.render("sign-in", "Sign in", v.r.URL.RequestURI())
	}
	if err != nil {
		return err
	}
	if v.Caller, v.SignedIn = caller, key != ""; caller.Agent == "http" {
		v.Caller.Agent = "web"
	}
	return page(v)
}

func (v *visit) signIn() error {
	key, next := v.Form("key"), v.Form("next")
	if _, err := v.Admit(v.w, v.r, cmp.Or(key, "blank")); err != nil {
		v.refuse(err)
		return v.render("sign-in", "Sign in", next)
	}
	v.setCookie(keyCookie, key)
	if u, err := url.Parse(next); err != nil || u.Host != "" || !strings.HasPrefix(next, "/") || strings.HasPrefix(next, "//") || strings.Contains(next, `\`) {
		next = "/"
	}
	return v.redirect(next)
}

func (v *visit) signOut() error {
	v.setCookie(keyCookie, "")
	return v.redirect("/")
}

// Form returns what was sent for a field, so that a form that was refused loses nothing.
func (v *visit) Form(name string) string {
	return strings.TrimSpace(strings.ReplaceAll(v.r.FormValue(name), "\r\n", "\n"))
}

// At reports whether this is the page at a path.
func (v *visit) At(path string) bool { return v.r.URL.Path == path }

// Writes reports whether the caller may change anything.
func (v *visit) Writes() bool { return v.Caller.Tenant != "" && v.Caller.Role != memory.Reader }

// refuse has the page that is rendered next show an error.
func (v *visit) refuse(err error) {
	p := api.ProblemOf(err)
	if v.status, v.Problem = p.Status, p.Detail; p.Status >= http.StatusInternalServerError {
		v.Failed(v.r, err)
	}
}

func (v *visit) redirect(to string) error {
	http.Redirect(v.w, v.r, to, http.StatusSeeOther)
	return nil
}

func (v *visit) render(name, title string, data any) error {
	var page bytes.Buffer
	v.Title, v.Data = title, data
	if err := v.templates.ExecuteTemplate(&page, name+".html", v); err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(v.status)
	_, _ = page.WriteTo(v.w) // the browser has gone
	return nil
}

// link returns this page's address with one parameter changed.
func (v *visit) link(name, value string) string {
	query := v.r.URL.Query()
	query.Set(name, value)
	return v.r.URL.Path + "?" + query.Encode()
}
