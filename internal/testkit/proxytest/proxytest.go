// Package proxytest makes a reverse proxy fit to stand between a test's client and its server.
package proxytest

import (
	"net/http"
	"net/http/httputil"
)

// Duplex returns a handler that lets a proxy answer while the request's body is still open. Without that, net/http
// closes the body at the answer's first bytes. If the proxy has yet to see the body's end, it cuts the answer short.
func Duplex(proxy *httputil.ReverseProxy) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).EnableFullDuplex() // a writer that cannot does not close the body either
		proxy.ServeHTTP(w, r)
	})
}
