package web

import (
	"cmp"
	"net/http"
	"net/url"
)

const (
	keyCookie    = "loam_key"
	tokenCookie  = "loam_token"
	noticeCookie = "loam_notice"
)

// KeyOf returns the key that a browser has signed in with, or "".
func KeyOf(r *http.Request) string { return cookie(r, keyCookie) }

// cookie returns the value of one of this server's cookies, or "". The name without a port is the
// one that the first release set.
func cookie(r *http.Request, name string) string {
	for _, name := range []string{withPort(r, name), name} {
		if c, err := r.Cookie(name); err == nil {
			return c.Value
		}
	}
	return ""
}

// setCookie sets a cookie that ends with the browser's session. An empty value deletes the cookie.
func (v *visit) setCookie(name, value string) {
	set := func(name, value string) {
		c := &http.Cookie{Name: name, Value: value, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: isOverTLS(v.r)}
		if value == "" {
			c.MaxAge = -1
		}
		http.SetCookie(v.w, c)
	}
	set(withPort(v.r, name), value)
	if _, err := v.r.Cookie(name); err == nil {
		set(name, "")
	}
}

// withPort adds to a cookie's name the port that the browser asked for. A browser has one set of
// cookies for all the ports of a host, so two servers there would otherwise overwrite each other's.
func withPort(r *http.Request, name string) string {
	usual := "80"
	if isOverTLS(r) {
		usual = "443"
	}
	address := url.URL{Host: r.Host}
	return name + "_" + cmp.Or(address.Port(), usual)
}

// isOverTLS reports whether the browser uses TLS, to this server or to a proxy in front of it.
func isOverTLS(r *http.Request) bool {
	return r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https"
}
