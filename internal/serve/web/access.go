package web

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/loam-memory/loam/memory"
)

// KeyCookie holds the key that a browser has signed in with.
const KeyCookie = "loam_key"

const tokenCookie = "loam_token"

// checkToken gives the browser a token if it has none, and refuses a form that does not bring it back.
func (v *visit) checkToken() error {
	sent := v.cookie(tokenCookie)
	v.Token = sent
	if sent == "" {
		v.renewToken()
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

// setKey signs the browser in, or out if the key is empty. Its open forms become out of date, so that
// one that was filled in as one tenant or user cannot be sent as another.
func (v *visit) setKey(key string) {
	v.setCookie(KeyCookie, key)
	v.renewToken()
}

func (v *visit) renewToken() {
	v.Token = rand.Text()
	v.setCookie(tokenCookie, v.Token)
}

func (v *visit) cookie(name string) string {
	if c, err := v.r.Cookie(name); err == nil {
		return c.Value
	}
	return ""
}

// setCookie sets a cookie that ends with the browser's session. An empty value deletes the cookie.
func (v *visit) setCookie(name, value string) {
	overTLS := v.r.TLS != nil || v.r.Header.Get("X-Forwarded-Proto") == "https"
	c := &http.Cookie{Name: name, Value: value, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: overTLS}
	if value == "" {
		c.MaxAge = -1
	}
	http.SetCookie(v.w, c)
}

// admitted shows a page to a caller that the server admits, and otherwise the form to sign in.
func (v *visit) admitted(page func(*visit) error) error {
	key := v.cookie(KeyCookie)
	caller, err := v.Admit(v.w, v.r, key)
	if errors.Is(err, memory.ErrIdentityRequired) {
		v.status = http.StatusUnauthorized
		if key != "" {
			v.setKey("")
			v.refuse(err)
		}
		return v.render("sign-in", "Sign in", v.r.URL.RequestURI())
	}
	if err != nil {
		return err
	}
	v.Caller, v.SignedIn = caller, key != ""
	if caller.Agent == "http" {
		v.Caller.Agent = "web"
	}
	return v.Run(v.r.Context(), func(context.Context) error { return page(v) })
}

// maxAddressBytes is the longest address that a browser is sent back to once it has signed in.
const maxAddressBytes = 64 << 10

func (v *visit) signIn() error {
	key, next := v.Form("key"), v.Form("next")
	if len(next) > maxAddressBytes {
		next = "/"
	}
	if _, err := v.Admit(v.w, v.r, cmp.Or(key, "blank")); err != nil { // an empty key must be refused too
		v.refuse(err)
		return v.render("sign-in", "Sign in", next)
	}
	v.setKey(key)
	if !isLocalAddress(next) {
		next = "/"
	}
	return v.redirect(next)
}

// isLocalAddress reports whether a browser that is sent to the address stays on this site.
func isLocalAddress(address string) bool {
	u, err := url.Parse(address)
	if err != nil || u.Host != "" {
		return false
	}
	return strings.HasPrefix(address, "/") && !strings.HasPrefix(address, "//") && !strings.Contains(address, `\`)
}

func (v *visit) signOut() error {
	v.setKey("")
	return v.redirect("/")
}
