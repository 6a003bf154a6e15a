package web

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
)

func FuzzSigningInLeadsToThisSiteOnly(f *testing.F) {
	for _, next := range []string{"/m/a?b=c#d", "//example.com", `/\example.com`, "/\t/example.com", "/a/..//example.com", "/./%2fexample.com"} {
		f.Add(next)
	}
	// A browser drops tabs and line breaks from an address, and reads a backslash as a slash.
	asBrowser := strings.NewReplacer("\t", "", "\n", "", "\r", "", `\`, "/")
	f.Fuzz(func(t *testing.T, next string) {
		answer := httptest.NewRecorder()
		v := &visit{w: answer, r: httptest.NewRequest(http.MethodPost, signInPath, nil)}
		_ = v.redirect(returnAddress(next))
		if to := asBrowser.Replace(answer.Header().Get("Location")); !strings.HasPrefix(to, "/") || strings.HasPrefix(to, "//") {
			t.Errorf("the browser is sent to %q", to)
		}
	})
}

func FuzzCookiesGiveBackTheLastKey(f *testing.F) {
	f.Add("loam_a-b.c", uint16(maxKeyBytes), uint16(maxCookieBytes))
	f.Add("x", uint16(maxCookieBytes+1), uint16(0))
	bearerToken := regexp.MustCompile(`^[\w.~+/=-]+$`)
	f.Fuzz(func(t *testing.T, text string, firstLength, secondLength uint16) {
		if !bearerToken.MatchString(text) {
			return
		}
		jar := map[string]*http.Cookie{}
		request := func() *http.Request {
			r := httptest.NewRequest(http.MethodGet, "/", nil)
			for _, c := range jar {
				if c.MaxAge >= 0 {
					r.AddCookie(c)
				}
			}
			return r
		}
		for _, length := range []uint16{firstLength, secondLength} {
			key := strings.Repeat(text, maxKeyBytes/len(text)+1)[:min(length, maxKeyBytes)]
			answer := httptest.NewRecorder()
			(&visit{w: answer, r: request()}).setKeyCookies(key)
			for _, c := range answer.Result().Cookies() {
				jar[c.Name] = c
			}
			if got := KeyOf(request()); got != key {
				t.Fatalf("a key of %d bytes came back with %d", len(key), len(got))
			}
		}
	})
}
