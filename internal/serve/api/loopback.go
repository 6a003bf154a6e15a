package api

import (
	"net"
	"net/url"
	"strings"
)

// IsLoopback reports whether a host, which may have a port, is localhost or a loopback address. It looks up no name.
func IsLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	return strings.EqualFold(name, "localhost") || net.ParseIP(name).IsLoopback()
}
