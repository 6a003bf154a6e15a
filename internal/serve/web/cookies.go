package web

import (
	"cmp"
	"net/http"
	"net/url"
	"strconv"
	"strings"
)

const (
	keyCookie    = "loam_key"
	tokenCookie  = "loam_token"
	noticeCookie = "loam_notice"
	// attemptCookie begins the name of a cookie for a sign-in that is under way at the issuer.
	attemptCookie = "loam_attempt_"
)

// A browser drops a cookie of more than 4,096 bytes, name included. An access token can be longer, so it is kept in parts.
const (
	maxCookieBytes = 4000
	maxKeyParts    = 4
	maxKeyBytes    = maxKeyParts * maxCookieBytes
)

// KeyOf returns the key or access token that a browser has signed in with, or "".
func KeyOf(r *http.Request) string {
	var key strings.Builder
	for part := range maxKeyParts {
		key.WriteString(cookie(r, keyPartCookie(part)))
	}
	return key.String()
}

// setKeyCookies keeps a key of at most maxKeyBytes, and deletes what is left of a longer one.
func (v *visit) setKeyCookies(key string) {
	for part := range maxKeyParts {
		name, size := keyPartCookie(part), min(len(key), maxCookieBytes)
		if part == 0 || size > 0 || cookie(v.r, name) != "" {
			v.setCookie(name, key[:size])
		}
		key = key[size:]
	}
}

func keyPartCookie(part int) string {
	if part == 0 {
		return keyCookie
	}
	return keyCookie + strconv.Itoa(part+1)
}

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
	http.SetCookie(v.w, v.newCookie(withPort(v.r, name), value))
	if _, err := v.r.Cookie(name); err == nil {
		http.SetCookie(v.w, v.newCookie(name, ""))
	}
}

func (v *visit) newCookie(name, value string) *http.Cookie {
	c := &http.Cookie{Name: name, Value: value, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: isOverTLS(v.r)}
	if value == "" {
		c.MaxAge = -1
	}
	return c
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
