package main

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/chromedp"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/testkit/proxytest"
)

// newProxy ends TLS in front of a server. It holds back the answer to the first memory that is added until
// the browser gives up on it.
func newProxy(t *testing.T, server string) *httptest.Server {
	target, err := url.Parse(server)
	equal(t, err, nil)
	var hasHeld atomic.Bool
	proxy := httptest.NewTLSServer(proxytest.Duplex(&httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(target)
			r.SetXForwarded()
			r.Out.Host = r.In.Host
		},
		ModifyResponse: func(resp *http.Response) error {
			added := resp.Request.URL.Path == "/new" && resp.StatusCode == http.StatusSeeOther
			if added && !hasHeld.Swap(true) {
				select {
				case <-resp.Request.Context().Done():
				case <-time.After(5 * time.Second): // the second click overtook the first, so this is the answer that is awaited
				}
			}
			return nil
		},
	}))
	t.Cleanup(proxy.Close)
	return proxy
}

// serveTLS starts a server that speaks TLS itself, with the certificate of a test server.
func serveTLS(t *testing.T, home string, like *httptest.Server) *node {
	certificate := like.TLS.Certificates[0]
	privateKey, err := x509.MarshalPKCS8PrivateKey(certificate.PrivateKey)
	equal(t, err, nil)
	write(t, home, "cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[0]})))
	write(t, home, "key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: privateKey})))
	n, err := launch(home, "--tls-cert", "cert.pem", "--tls-key", "key.pem")
	equal(t, err, nil)
	t.Cleanup(n.kill)
	return n
}

// cookieFlags describes the cookies that the browser holds for a server.
func (b tab) cookieFlags(server string) (flags []string) {
	address, _ := url.Parse(server)
	held, err := chromedp.CallBrowser(b.ctx, storage.GetCookies, storage.GetCookiesParams{})
	equal(b.T, err, nil)
	for _, c := range held.Cookies {
		for _, name := range []string{"loam_key", "loam_token"} {
			if c.Name == name+"_"+address.Port() {
				flags = append(flags, fmt.Sprintf("%s secure=%t httponly=%t %s", name, c.Secure, c.HTTPOnly, c.SameSite))
			}
		}
	}
	slices.Sort(flags)
	return flags
}

func TestSigningInToServersOnOneHost(t *testing.T) {
	b, home, otherHome := openTab(t), t.TempDir(), t.TempDir()
	ana, bo := newKey(t, home, "--user", "ana", "--tenant", "acme"), newKey(t, otherHome, "--user", "bo", "--tenant", "rival")
	plain := serve(t, filepath.Join(home, "loam", "loam.db"))
	proxy := newProxy(t, plain.URL)
	sites := []struct {
		url, key, user, tenant string
		secure                 bool
	}{
		{plain.URL, ana, "ana", "acme", false},
		{serveTLS(t, otherHome, proxy).URL, bo, "bo", "rival", true},
		{proxy.URL, ana, "ana", "acme", true},
	}
	for _, site := range sites {
		b.do(chromedp.Navigate(site.url + "/sign-in"))
		b.fill("[name=key]", site.key+"\r")
		b.shows(".caller > *", site.user, site.tenant)
	}
	for _, site := range sites {
		b.do(chromedp.Navigate(site.url + "/new"))
		b.shows(".caller > *", site.user, site.tenant)
		flags := fmt.Sprintf(" secure=%t httponly=true Lax", site.secure)
		equal(t, b.cookieFlags(site.url), []string{"loam_key" + flags, "loam_token" + flags})
	}

	// Behind the proxy, another tab signs out while a form is being filled in. The next key is mistyped.
	const typed = "Line one\n<b>\"two\"</b>"
	b.do(chromedp.Evaluate[chromedp.Void](fmt.Sprintf(`document.querySelector("[name=text]").value = %q;
		void fetch("/sign-out", {method: "POST", body: new URLSearchParams(new FormData(document.forms[0]))})
			.then(() => { window.signedOut = true })`, typed)))
	b.until("window.signedOut", "true")
	b.fill("[name=tags]", "ops")
	b.fill("[name=reason]", "why\r")
	b.shows("h1, .unsent textarea", "Sign in", typed)
	b.fill("[name=key]", "mistyped\r")
	b.shows(".alert, .unsent textarea", "the API key is unknown or revoked", typed)
	b.fill("[name=key]", ana+"\r")
	b.shows("h1, main form b", "Send it again?", "ana, in the tenant acme")

	// The second click comes while the answer to the first is held back.
	b.do(chromedp.Evaluate[chromedp.Void](`{
		const button = document.querySelector("main button");
		button.click();
		setTimeout(() => button.click(), 300);
	}`))
	b.shows("article h1, .notice, .alert", typed)
	stored := run[loam.Page](t, home, "list", "--tenant", "acme", "--user", "ana").Memories
	equal(t, []any{len(stored), stored[0].Text, stored[0].Tags}, []any{1, typed, []string{"ops"}})

	b.do(chromedp.Navigate(sites[1].url + "/"))
	b.shows(".caller b", "bo")
	b.do(chromedp.EmulateViewport(390, 800))
	b.until("document.documentElement.scrollWidth <= innerWidth", "true")
}
