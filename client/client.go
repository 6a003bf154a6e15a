// Package client is the operations of a [loam.Engine], carried out by a Loam server.
// Start one with "loam serve", make a key with "loam keys create", and give both to [New].
//
// The methods have the engine's signatures, and return errors of the same kinds. The
// API key decides the tenant, agent, role and confinement, so a caller need give only
// a session, and with a service key, a user. A tenant or user that the key does not
// allow is [memory.ErrForbidden]. Within and PrivateOnly can narrow what the key allows.
//
// Each write carries a request id, so it is retried safely when the server cannot be
// reached, has lost its store, or asks the client to slow down.
package client

import (
	"cmp"
	"net/http"
	"net/url"
	"time"

	"github.com/loam-memory/loam/internal/serve/api"
	"github.com/loam-memory/loam/memory"
)

// Options configure a client. The zero value works with a server that has no keys.
type Options struct {
	// APIKey is from "loam keys create".
	APIKey string
	// Shared lets the users of a service key write shared memories. By default all
	// that they write is private.
	Shared bool
	// RetryFor is how long to keep trying a request; the default is 3 seconds, and a
	// negative one means once. Bound a whole call with its context.
	RetryFor time.Duration
	// HTTPClient defaults to one with connections of its own. Redirects are never followed.
	HTTPClient *http.Client
}

// A Client calls one server. It is safe for concurrent use.
type Client struct {
	bridge
	base *url.URL
	opts Options
	http http.Client
}

// bridge is embedded under this name so that it adds nothing to the public API.
type bridge = api.Bridge

var _ api.Engine = (*Client)(nil)

// New returns a client of the server at a URL such as "https://loam.example". It
// makes no request.
func New(server string, opts Options) (*Client, error) {
	base, err := url.Parse(server)
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Host == "" || base.User != nil {
		return nil, memory.Errorf(memory.ErrInvalid, "the server's address is not valid; the form is https://host:port")
	}
	opts.RetryFor = cmp.Or(opts.RetryFor, 3*time.Second)
	c := &Client{base: base, opts: opts}
	c.bridge = api.NewBridge(c.post)
	if opts.HTTPClient != nil {
		c.http = *opts.HTTPClient
	} else if standard, ok := http.DefaultTransport.(*http.Transport); ok {
		own := standard.Clone()
		own.MaxIdleConnsPerHost = own.MaxIdleConns
		c.http.Transport = own
	}
	// A redirect would turn a write into a GET, or take the key elsewhere.
	c.http.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return c, nil
}

// Close closes the client's idle connections.
func (c *Client) Close() error {
	c.http.CloseIdleConnections()
	return nil
}
