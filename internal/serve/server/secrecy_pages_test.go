package server

import (
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/loam-memory/loam/internal/serve/keys"
	"github.com/loam-memory/loam/internal/serve/signin"
	"github.com/loam-memory/loam/internal/serve/web"
	"github.com/loam-memory/loam/memory"
)

// pages has what to send to each page: an address's query, or a form. A page with nothing reads no memory.
var pages = map[string][]string{
	"GET /{$}":       {"", "q=hush+request+timeout"},
	"GET /m/{id}":    {""},
	"GET /review":    {""},
	"GET /promotion": {""},
	"GET /changes":   {""},
	"GET /profile":   {"scope=api"},
	"GET /briefing":  {"scope=api"},
	"GET /overview":  {""},
	"GET /scopes":    {""},
	"GET /new":       {""},
	"GET /merge":     {"id={id}&id={other}"},
	"POST /m/{id}":   {"action=supersede&text=x", "action=contest&by={other}", "action=retract", "action=resolve", "action=restore"},
	"POST /review":   {"chosen=accept&item={id}-{other}", "accept={id}-{other}"},
	"POST /new":      {"scope=api&text=hush+twice"},
	"POST /merge":    {"id={id}&id={other}&text=x"},

	"GET /static/{file}":         nil,
	"GET /sign-in":               nil,
	"POST /sign-in":              nil,
	"POST /sign-out":             nil,
	"GET /sign-in/start":         nil,
	"GET " + signin.CallbackPath: nil,
}

type patterns []string

func (p *patterns) Handle(pattern string, _ http.Handler) { *p = append(*p, pattern) }

func TestEveryPageIsInTheTable(t *testing.T) {
	here := start(t).URL() // it is never asked
	rules := []signin.Rule{{Everyone: true, Role: memory.Reader}}
	var mounted patterns
	web.Mount(&mounted, web.Config{Issuer: must(signin.New(signin.Config{Issuer: here, URL: here, ClientID: "page", Rules: rules}, "acme"))})
	node{T: t}.equal(slices.Sorted(maps.Keys(pages)), slices.Sorted(slices.Values(mounted)))
}

// formField matches the places where a template has a field, and where the pages' code reads one.
var formField = regexp.MustCompile(`(?:<(?:input|select|textarea|button)\b[^>]*?\sname=|Form(?:Value)?[ (\[]|Query\(\)\[|page\(v, |Page\(|pageNumber\()"(\w+)"`)

// formFields returns the name of every field and parameter of the pages.
func formFields() (names []string) {
	for _, file := range slices.Concat(must(filepath.Glob("../web/*.go")), must(filepath.Glob("../web/templates/*.html"))) {
		for _, match := range formField.FindAllStringSubmatch(string(must(os.ReadFile(file))), -1) {
			names = append(names, match[1])
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// pageRequest returns a browser's request for a page about an open fact, with some fields set.
func pageRequest(page, base string, fields url.Values) request {
	form := must(url.ParseQuery(openIDs.Replace(base)))
	r := request{route: openIDs.Replace(strings.TrimSuffix(page, "{$}")), headers: []string{"Cookie", "loam_token=t"}}
	if strings.HasPrefix(page, "GET") {
		maps.Copy(form, fields)
		r.route += "?" + form.Encode()
		return r
	}
	form.Set("token", "t")
	form.Set("reason", "x")
	maps.Copy(form, fields)
	r.body = bracesOfQuery.Replace(form.Encode())
	r.headers = append(r.headers, "Content-Type", "application/x-www-form-urlencoded")
	return r
}

func TestNoPageOrFormRevealsASecret(t *testing.T) { probePages(t, false) }

func probePages(t *testing.T, thorough bool) {
	fields := formFields()
	for name, h := range hidings {
		t.Run(name, func(t *testing.T) {
			w := startTwins(t, h)
			w.thorough = thorough
			for _, page := range slices.Sorted(maps.Keys(pages)) {
				for _, base := range pages[page] {
					w.probePage(page, base, fields)
				}
			}
		})
	}
}

func (w *twins) probePage(page, base string, fields []string) {
	try := func(page string, set url.Values) int {
		status := w.compare(pageRequest(page, base, set))
		if status == 200 && strings.HasPrefix(page, "POST") {
			w.renew()
		}
		return status
	}
	if status := try(page, nil); status != 200 && status != 409 { // there is nothing to resolve or restore
		w.with.Errorf("%s %s: got %d, so it was not put to the test", page, base, status)
	}
	if strings.Contains(page, "{id}") {
		for _, id := range []string{"{secret}", "{erased}", "{marked}"} {
			try(strings.Replace(page, "{id}", id, 1), nil)
		}
	}
	for _, name := range fields {
		field := argument{Name: name}
		// Most fields mean nothing to most pages, and sending a form is slow.
		mayBeRead := strings.HasPrefix(page, "GET") && name == "scope" || strings.Contains(base, name+"=")
		for _, value := range field.values(w.with.T) {
			if w.thorough || mayBeRead && field.pointsAtSecret(value) {
				try(page, url.Values{name: asParameter(value)})
			}
		}
	}
}

func TestEveryPageNeedsAKeyAndEveryFormAWriter(t *testing.T) {
	w := startTwins(t, hidings["private"])
	reader := w.with.key(keys.Key{Tenant: w.ana.Tenant, User: "ana", Role: memory.Reader})
	for page, bases := range pages {
		for _, base := range bases {
			r := pageRequest(page, base, nil)
			if status, _ := w.ask(w.with, "", r); status != 401 {
				t.Errorf("%s with no key: got %d", page, status)
			}
			if status, _ := w.ask(w.with, reader, r); strings.HasPrefix(page, "POST") && status != 403 {
				t.Errorf("%s %s as a reader: got %d", page, base, status)
			}
		}
	}
}
